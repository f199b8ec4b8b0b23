-- Entries at which a subscription had no answer that it should have had. Each inbox has a ring of places, so that only
-- its latest are kept. Subscriber 0 stands for everybody.
CREATE TABLE skips (
    subscriber_id BIGINT NOT NULL,
    delivery      INTEGER NOT NULL,
    place         INTEGER NOT NULL,
    entry         BIGINT NOT NULL,
    PRIMARY KEY (subscriber_id, delivery, place)
);

-- From here on, `suspension` is the status of a subscription that could not be loaded. Each start tries these again.
CREATE INDEX subscriptions_left_out ON subscriptions (subscriber_id, number)
    WHERE suspension IS NOT NULL AND retired_at IS NULL;

-- What a subscription counts for in the quota of memory. Earlier ones get what an ordinary filter of their length takes.
ALTER TABLE subscriptions ADD COLUMN charged_memory INTEGER;
UPDATE subscriptions SET charged_memory = 2000 + 10 * charged_characters
    WHERE retired_at IS NULL AND charged_characters IS NOT NULL;
DROP INDEX subscriptions_charged;
CREATE INDEX subscriptions_charged
    ON subscriptions (subscriber_id, name, charged_characters, charged_unindexed, charged_evaluated, charged_memory,
                      retired_at)
    WHERE retired_at IS NULL AND charged_characters IS NOT NULL;
