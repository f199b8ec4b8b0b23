-- One row. Every claim of buckets, and every start of a dispatcher, raises the epoch.
CREATE TABLE cluster (
    name     TEXT NOT NULL,
    buckets  INTEGER NOT NULL,
    epoch    BIGINT NOT NULL DEFAULT 0,
    messages BIGINT NOT NULL DEFAULT 0,
    records  BIGINT NOT NULL DEFAULT 0,
    copies   BIGINT NOT NULL DEFAULT 0
);

-- `settings` are those that decide what matches, and so must be the same on all nodes that run.
CREATE TABLE nodes (
    id            TEXT PRIMARY KEY,
    url           TEXT,
    settings      TEXT NOT NULL,
    started_at    TIMESTAMPTZ NOT NULL DEFAULT now(),
    silent_from   TIMESTAMPTZ NOT NULL,
    departed      BOOLEAN NOT NULL DEFAULT FALSE,
    subscriptions BIGINT NOT NULL,
    messages      BIGINT NOT NULL,
    matches       BIGINT NOT NULL
);

-- Kafka's assignment, as the nodes have claimed it. The owner may do the bucket's jobs from `usable_at` on.
CREATE TABLE buckets (
    bucket        INTEGER PRIMARY KEY,
    owner         TEXT,
    usable_at     TIMESTAMPTZ NOT NULL DEFAULT now(),
    subscriptions BIGINT NOT NULL DEFAULT 0,
    messages      BIGINT NOT NULL DEFAULT 0
);

-- What a node matched in one round, until the dispatcher takes it.
CREATE TABLE reports (
    epoch  BIGINT NOT NULL,
    report BYTEA NOT NULL
);

CREATE INDEX revisions_by_bucket ON revisions (bucket) WHERE bucket IS NOT NULL;

-- How an outlet's delivery stands, as its owner last saw it. `latest` has a line for each attempt, newest first.
CREATE TABLE attempts (
    inbox    INTEGER PRIMARY KEY,
    failures INTEGER NOT NULL,
    due_at   BIGINT,
    latest   TEXT NOT NULL
);
CREATE INDEX attempts_failing ON attempts (failures) WHERE failures > 0;
