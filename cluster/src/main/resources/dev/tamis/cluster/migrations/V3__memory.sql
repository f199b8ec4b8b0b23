-- What a revision takes in a matcher, and the sums of that. Earlier ones get what is ordinary for their length.
ALTER TABLE revisions ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0;
UPDATE revisions SET bytes = 100 + 2 * length(value) WHERE value IS NOT NULL AND sort <> 'SCHEMA';

INSERT INTO counters (name, value) VALUES
    ('SUBSCRIPTION_BYTES', (SELECT coalesce(sum(bytes), 0) FROM revisions WHERE sort = 'SUBSCRIPTION')),
    ('CONTEXT_BYTES', (SELECT coalesce(sum(bytes), 0) FROM revisions WHERE sort = 'CONTEXT'));
