package dev.tamis.cluster.journal;

import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * A change to what a cluster's matchers hold. With the messages, revisions make up the cluster's journal: each holds for
 * the messages after the one that was last when it was committed.
 *
 * @param subject a subscription's key, a subscriber's id, or 0
 * @param value the subject's whole new JSON or document, or null if it is gone
 * @param scope the scope of a subscription's subscriber, if that has one
 * @param bytes what it takes in a matcher
 */
public record Revision(
        Sort sort,
        long subject,
        @Nullable String value,
        @Nullable String scope,
        long bytes) {

    public Revision(Sort sort, long subject, @Nullable String value, @Nullable String scope) {
        this(sort, subject, value, scope, 0);
    }

    /** Stored by name. */
    public enum Sort {
        SCHEMA,
        CONTEXT,
        SUBSCRIPTION;

        /** Adds to the memory that the journal's revisions of this sort take. */
        public void count(Transaction transaction, long bytes) {
            if (bytes != 0) {
                Counter sum = this == CONTEXT ? Counter.CONTEXT_BYTES : Counter.SUBSCRIPTION_BYTES;
                transaction.set(sum, transaction.get(sum) + bytes);
            }
        }
    }

    public void append(Transaction transaction) {

        long number = transaction.get(Counter.REVISION) + 1;
        transaction.set(Counter.REVISION, number);
        transaction.defer(
                "INSERT INTO revisions (number, after_entry, sort, subject, scope, value, bytes)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?)",
                number,
                transaction.get(Counter.ENTRY),
                sort.name(),
                subject,
                scope,
                value,
                bytes);
        sort.count(transaction, bytes);
    }
}
