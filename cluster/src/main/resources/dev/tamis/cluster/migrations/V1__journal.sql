-- What a cluster adds to a broker's PostgreSQL database, which may have been in use by a lone broker.

-- Rows that have changed, for the nodes that keep a copy of their table. Numbers have no gaps.
CREATE TABLE notices (
    number  BIGINT PRIMARY KEY,
    made_at TIMESTAMPTZ NOT NULL DEFAULT now(),
    mirror  TEXT NOT NULL,
    key     TEXT NOT NULL
);

CREATE SEQUENCE turns;

-- At most one row: the hash of the administrator's token, which all nodes accept.
CREATE TABLE administrator (
    one        BOOLEAN PRIMARY KEY DEFAULT TRUE CHECK (one),
    token_hash TEXT NOT NULL
);

-- With `messages`, the journal. A revision holds for the messages after `after_entry`. Those up to the counter
-- SETTLED_REVISION are only the latest of each subject, and so are the state that a new owner loads.
CREATE TABLE revisions (
    number      BIGINT PRIMARY KEY,
    after_entry BIGINT NOT NULL,
    sort        TEXT NOT NULL,
    subject     BIGINT NOT NULL,
    bucket      INTEGER,
    scope       TEXT,
    value       TEXT
);
CREATE INDEX revisions_by_subject ON revisions (subject, sort, number);

INSERT INTO revisions (number, after_entry, sort, subject, scope, value)
SELECT row_number() OVER (ORDER BY sort), (SELECT value FROM counters WHERE name = 'ENTRY'), sort, subject, scope, value
FROM (SELECT 'SCHEMA' AS sort, 0 AS subject, NULL AS scope, document AS value FROM publication_schema
      UNION ALL
      SELECT 'CONTEXT', id, NULL, context FROM subscribers WHERE context <> '{}'
      UNION ALL
      SELECT 'SUBSCRIPTION', (CAST(delivery AS BIGINT) << 61) + (subscriber_id << 32) + number,
             CASE WHEN suspension IS NULL THEN scope ELSE 'FALSE' END, json
      FROM subscriptions JOIN subscribers ON id = subscriber_id WHERE retired_at IS NULL) AS present;

INSERT INTO counters (name, value) VALUES
    ('NOTICE', 0), ('TURN', 0), ('INDEXING', 0), ('SETTLED_REVISION', 0),
    ('REVISION', (SELECT max(number) FROM revisions)),
    ('SETTLED', (SELECT value FROM counters WHERE name = 'ENTRY'));
