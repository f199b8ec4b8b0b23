package dev.tamis.broker.log;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;

/**
 * The last entry that retention took from each inbox. A reader has missed something exactly if it is before that one.
 *
 * <p>A loss is stored before its entry is deleted, and readers skip all up to it from then on. So each inbox loses its
 * entries in one step, however many commits the deleting takes.
 */
final class Losses {
    private static final int ROWS_IN_A_COMMIT = 1_000;

    private final Database database;
    private final AtomicLong horizon;
    private final boolean followed;

    /** A horizon that is only {@linkplain #follow followed} may lag behind the database. */
    Losses(Database database, boolean followed) {
        this.followed = followed;
        this.database = database;
        horizon = new AtomicLong(database.read(Counter.DROPPED::read));
    }

    /** Returns the last entry that has been given up. No loss lies beyond it. */
    long horizon() {
        return horizon.get();
    }

    void follow(long dropped) {
        horizon.accumulateAndGet(dropped, Math::max);
    }

    /** Returns the inbox's last lost entry, or the given one if that is later. */
    long skip(int inbox, long after) {
        // Another node may have moved the horizon just now.
        if (after >= horizon() && !followed) {
            return after;
        }
        long key = Keys.key(inbox, 0);
        return database.read(sql -> sql.select(
                        "SELECT entry FROM losses WHERE subscriber_id = ? AND delivery = ? AND entry > ?",
                        Keys.subscriberOf(key),
                        Keys.deliveryCodeOf(key),
                        after)
                .mapTo(long.class)
                .findOne()
                .orElse(after));
    }

    /** Does the same for the last that any of some inboxes lost. */
    long skip(IntPredicate inboxes, long after) {
        if (after >= (followed ? database.read(Counter.DROPPED::read) : horizon())) {
            return after;
        }
        return database.read(sql -> sql.select(
                        "SELECT subscriber_id, delivery, entry FROM losses WHERE entry > ?", after)
                .map((row, context) -> inboxes.test(Keys.inbox(row.getInt(1), row.getInt(2))) ? row.getLong(3) : after)
                .reduce(after, Math::max));
    }

    /** Gives up all entries through the given one, whose inboxes are listed with their last. Repeating it is harmless. */
    void record(long through, IntLongHashMap lastByInbox) {
        if (through > horizon()) {
            database.committer()
                    .commit(transaction ->
                            transaction.set(Counter.DROPPED, Math.max(through, transaction.get(Counter.DROPPED))));
            follow(through);
        }
        int[] inboxes = lastByInbox.keys().toArray();
        Arrays.sort(inboxes); // Neighbours share pages.
        for (int from = 0; from < inboxes.length; from += ROWS_IN_A_COMMIT) {
            int[] slice = Arrays.copyOfRange(inboxes, from, Math.min(inboxes.length, from + ROWS_IN_A_COMMIT));
            database.committer().commit(transaction -> {
                for (int inbox : slice) {
                    store(transaction, Keys.key(inbox, 0), lastByInbox.get(inbox));
                }
            });
        }
    }

    /** Does nothing for a subscriber that has been deleted. */
    private static void store(Transaction transaction, long key, long entry) {
        transaction.defer("""
                INSERT INTO losses (subscriber_id, delivery, entry) SELECT id, ?, ? FROM subscribers WHERE id = ?
                ON CONFLICT (subscriber_id, delivery) DO UPDATE SET entry = excluded.entry
                WHERE losses.entry < excluded.entry""", Keys.deliveryCodeOf(key), entry, Keys.subscriberOf(key));
    }
}
