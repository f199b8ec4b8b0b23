-- The items of a feed whose linked documents have yet to come, as a JSON array.
CREATE TABLE feed_arrears (
    name  ${name} PRIMARY KEY,
    items TEXT NOT NULL
);

-- `found` is the broker that a link's URL last led to. Of the links that found one subscriber of one broker, only that
-- with the lowest `found_rank` runs. `summary_ids` are subscriptions that upstream must hold, joined by blanks; it is
-- null where only their number is known.
ALTER TABLE links ADD COLUMN found TEXT;
ALTER TABLE links ADD COLUMN found_rank BIGINT NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN summary_ids TEXT;
UPDATE links SET found = upstream;

-- `topic` is null for an inlet whose topic has been made anew, or that has not been opened under a topic yet. `witness`
-- describes the last record that was read, in the connector's own terms.
ALTER TABLE inlets ADD COLUMN topic TEXT;
ALTER TABLE inlets ADD COLUMN part INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inlets ADD COLUMN witness TEXT;
ALTER TABLE inlets ADD COLUMN published BIGINT NOT NULL DEFAULT 0;
ALTER TABLE inlets ADD COLUMN refused BIGINT NOT NULL DEFAULT 0;
ALTER TABLE inlets ADD COLUMN gaps BIGINT NOT NULL DEFAULT 0;

-- The latest records that were refused. `headers` is a JSON object, `body` the start of the value, and `bytes_through`
-- the size of this row and all before it, by which the table is kept within its limit.
CREATE TABLE refused_records (
    id            ${key} PRIMARY KEY,
    topic         TEXT NOT NULL,
    part          INTEGER NOT NULL,
    record_offset BIGINT NOT NULL,
    refused_at    BIGINT NOT NULL,
    cause         TEXT NOT NULL,
    headers       TEXT NOT NULL,
    body          ${bytes} NOT NULL,
    body_size     INTEGER NOT NULL,
    bytes_through BIGINT NOT NULL
);
CREATE INDEX refused_records_by_bytes ON refused_records (bytes_through);
