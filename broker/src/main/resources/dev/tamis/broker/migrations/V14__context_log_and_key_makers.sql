-- Contexts that have been answered for, and may not be in their subscribers' rows yet. Each line is an id, a blank and JSON.
-- A large update has several rows under its number.
CREATE TABLE context_log (
    number   BIGINT NOT NULL,
    contexts TEXT NOT NULL
);

-- A key works while the token that made it does, whose hash is in one of these columns.
-- Nothing tells who made an earlier key, so it ends with either token. The broker puts the administrator's in place of ''.
ALTER TABLE read_keys ADD COLUMN subscriber_token_hash TEXT;
ALTER TABLE read_keys ADD COLUMN administrator_token_hash TEXT;
UPDATE read_keys SET administrator_token_hash = '',
    subscriber_token_hash = (SELECT token_hash FROM subscribers WHERE subscribers.id = read_keys.subscriber_id);
