-- A message's key in UTF-8; a hash of it with its publisher and topics; and the message before it with that hash.
ALTER TABLE messages ADD COLUMN message_key ${bytes};
ALTER TABLE messages ADD COLUMN series BIGINT;
ALTER TABLE messages ADD COLUMN previous_id BIGINT;
CREATE INDEX messages_with_keys ON messages (id, series) WHERE series IS NOT NULL;

-- The previous messages that came with one over a link, since they need not have crossed themselves.
ALTER TABLE messages ADD COLUMN carried ${bytes};

-- The newest message of each series. It is complete for the messages through the counter KEYED.
CREATE TABLE series_ends (
    series     ${key} PRIMARY KEY,
    message_id BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES ('KEYED', 0);

ALTER TABLE feeds ADD COLUMN key_by TEXT;
