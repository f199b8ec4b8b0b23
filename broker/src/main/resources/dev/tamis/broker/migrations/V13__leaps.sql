-- A leap took the counters COMMIT and ENTRY from these values to `landed`. LEAP is where the last one landed.
CREATE TABLE leaps (
    landed        ${key} PRIMARY KEY,
    commit_before BIGINT NOT NULL,
    entry_before  BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES ('LEAP', 0);

-- The groups that have a row of postings in a segment, by which a missing row is noticed. Earlier segments have none.
CREATE TABLE segments (
    last_entry   ${key} PRIMARY KEY,
    inbox_groups ${bytes} NOT NULL
);
