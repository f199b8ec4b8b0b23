-- A message's key in UTF-8, and a hash of it with its publisher and topics, by which its previous message is found.
ALTER TABLE messages ADD COLUMN message_key ${bytes};
ALTER TABLE messages ADD COLUMN series BIGINT;
CREATE INDEX messages_by_series ON messages (series, id) WHERE series IS NOT NULL;

-- The previous messages that came with one over a link, since they need not have crossed themselves.
ALTER TABLE messages ADD COLUMN carried ${bytes};

ALTER TABLE feeds ADD COLUMN key_by TEXT;
