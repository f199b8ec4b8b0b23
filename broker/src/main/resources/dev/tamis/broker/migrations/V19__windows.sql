-- How far each delivery, group and SOAP sink has come. All up to `through` is done, in `failed`, or in `slots`. Times are
-- in milliseconds, and 0 for none.
CREATE TABLE windows (
    id            ${key} PRIMARY KEY,
    start         BIGINT NOT NULL,
    through       BIGINT NOT NULL,
    slots         ${bytes},
    gap           BOOLEAN NOT NULL DEFAULT FALSE,
    revision      BIGINT NOT NULL DEFAULT 0,
    epoch         BIGINT NOT NULL DEFAULT 0,
    failures      INTEGER NOT NULL DEFAULT 0,
    failing_since BIGINT NOT NULL DEFAULT 0,
    due           BIGINT NOT NULL DEFAULT 0,
    attempts      BIGINT NOT NULL DEFAULT 0,
    failed        INTEGER NOT NULL DEFAULT 0,
    failed_bytes  BIGINT NOT NULL DEFAULT 0,
    last_failed   BIGINT NOT NULL DEFAULT 0
);

-- A subscriber's delivery, or with subscriber 0 a group. Its id is its window's. A delivery without a `kind` has been
-- deleted, and keeps its window for the next address. The secrets and the headers are sent, and so cannot be hashed.
CREATE TABLE deliveries (
    id            ${key} PRIMARY KEY,
    subscriber_id BIGINT NOT NULL,
    name          ${name} NOT NULL,
    kind          TEXT,
    address       TEXT,
    headers       TEXT NOT NULL DEFAULT '{}',
    format        TEXT NOT NULL,
    template      TEXT,
    concurrency   INTEGER NOT NULL DEFAULT 1,
    order_by      TEXT,
    batch         INTEGER NOT NULL DEFAULT 1,
    max_attempts  INTEGER NOT NULL DEFAULT 0,
    paused        BOOLEAN NOT NULL DEFAULT FALSE,
    secret        TEXT NOT NULL,
    former_secret TEXT,
    former_until  BIGINT NOT NULL DEFAULT 0,
    state         TEXT NOT NULL,
    subscribers   TEXT,
    lease         INTEGER NOT NULL DEFAULT 0,
    token_hash    TEXT
);
CREATE UNIQUE INDEX deliveries_by_name ON deliveries (subscriber_id, name);

-- A notification or a job that was set aside, with all that its entry said. Retention spares its message.
CREATE TABLE failed (
    window_id     BIGINT NOT NULL,
    entry         BIGINT NOT NULL,
    message_id    BIGINT NOT NULL,
    made_at       BIGINT NOT NULL,
    bytes         BIGINT NOT NULL,
    attempts      INTEGER NOT NULL,
    failed_at     BIGINT NOT NULL,
    cause         TEXT NOT NULL,
    want_body     BOOLEAN NOT NULL,
    subscriber    TEXT NOT NULL,
    subscriptions TEXT NOT NULL,
    results       TEXT NOT NULL,
    matches       ${bytes},
    PRIMARY KEY (window_id, entry)
);
CREATE INDEX failed_by_message ON failed (message_id);

-- `entry` is the last of the `items` that an attempt carried. It and `status` are 0 for none.
CREATE TABLE delivery_attempts (
    window_id BIGINT NOT NULL,
    number    BIGINT NOT NULL,
    made_at   BIGINT NOT NULL,
    millis    BIGINT NOT NULL,
    entry     BIGINT NOT NULL,
    items     INTEGER NOT NULL,
    outcome   TEXT NOT NULL,
    status    INTEGER NOT NULL,
    detail    TEXT NOT NULL,
    answer    TEXT NOT NULL,
    PRIMARY KEY (window_id, number)
);

-- The delivery of a subscription in the webhooks' inbox, unless that is `webhook` itself.
ALTER TABLE subscriptions ADD COLUMN delivery_name ${name};
CREATE INDEX subscriptions_by_delivery ON subscriptions (subscriber_id, delivery_name)
    WHERE delivery_name IS NOT NULL AND retired_at IS NULL;

-- Each webhook and email address, set or cleared, goes on from its position.
INSERT INTO windows (id, start, through)
    SELECT 4 * p.subscriber_id + p.delivery, s.made_after_entry,
           CASE WHEN p.entry > s.made_after_entry THEN p.entry ELSE s.made_after_entry END
    FROM positions p JOIN subscribers s ON s.id = p.subscriber_id WHERE p.delivery IN (1, 2);
INSERT INTO deliveries (id, subscriber_id, name, kind, address, format, secret, state)
    SELECT 4 * p.subscriber_id + p.delivery, p.subscriber_id,
           CASE WHEN p.delivery = 1 THEN 'webhook' ELSE 'email' END,
           CASE o.delivery WHEN 1 THEN 'URL' WHEN 2 THEN 'EMAIL' END,
           o.address, coalesce(o.format, 'NOTIFICATION'), coalesce(o.secret, ''), coalesce(o.state, 'ACTIVE')
    FROM positions p JOIN subscribers s ON s.id = p.subscriber_id
    LEFT JOIN outlets o ON o.subscriber_id = p.subscriber_id AND o.delivery = p.delivery WHERE p.delivery IN (1, 2);
DELETE FROM positions WHERE delivery <> 0;
DROP TABLE outlets;

-- So does each SOAP sink.
ALTER TABLE sinks ADD COLUMN window_id BIGINT;
UPDATE sinks SET window_id = numbered.id
    FROM (SELECT subscriber_id, name, 4 * row_number() OVER (ORDER BY subscriber_id, name) + 3 AS id FROM sinks) AS numbered
    WHERE numbered.subscriber_id = sinks.subscriber_id AND numbered.name = sinks.name;
CREATE UNIQUE INDEX sinks_by_window ON sinks (window_id);
INSERT INTO windows (id, start, through, gap, failing_since)
    SELECT window_id, entry, entry, gap, coalesce(failing_since, 0) FROM sinks;
ALTER TABLE sinks DROP COLUMN entry;
ALTER TABLE sinks DROP COLUMN gap;
ALTER TABLE sinks DROP COLUMN failing_since;

INSERT INTO counters (name, value) SELECT 'WINDOW', coalesce(max(id), 0) FROM windows;
