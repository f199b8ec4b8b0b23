-- A JSON object of the headers that go with each request for the feed.
ALTER TABLE feeds ADD COLUMN headers TEXT NOT NULL DEFAULT '{}';
