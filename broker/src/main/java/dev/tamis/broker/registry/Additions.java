package dev.tamis.broker.registry;

import dev.tamis.broker.log.Keys;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers the subscriptions as they are added, and remembers the latest, so that a link need not read them all to find
 * the new ones. A number without a row tells it that it must.
 */
public final class Additions {
    private static final int LARGEST_RECORDED = 1_000;
    private static final int KEPT = 10_000;

    private volatile Runnable listener = () -> {};

    Additions(Database database) {
        AtomicLong seen = new AtomicLong();
        database.peers().follow(counters -> {
            long added = counters.applyAsLong(Counter.ADDED);
            if (seen.getAndSet(added) != added) {
                listener.run();
            }
        });
    }

    /** The listener must be brief. */
    public void onChange(Runnable other) {
        listener = other;
    }

    void record(Transaction transaction, List<Row> added) {
        if (added.isEmpty()) {
            return;
        }
        long before = advance(transaction, added.size());
        if (added.size() > LARGEST_RECORDED) {
            return;
        }
        for (int i = 0; i < added.size(); i++) {
            long key = added.get(i).key();
            transaction.defer(
                    "INSERT INTO additions (serial, subscriber_id, number) SELECT ?, ?, ? FROM links LIMIT 1",
                    before + 1 + i,
                    Keys.subscriberOf(key),
                    Keys.numberOf(key));
        }
        transaction.defer("DELETE FROM additions WHERE serial < ?", before - KEPT);
    }

    /** Records that any subscription may now accept more than it did. */
    void recordNewMeaning(Transaction transaction) {
        advance(transaction, 1);
    }

    private long advance(Transaction transaction, int count) {
        long before = transaction.get(Counter.ADDED);
        transaction.set(Counter.ADDED, before + count);
        transaction.afterCommit(listener);
        return before;
    }
}
