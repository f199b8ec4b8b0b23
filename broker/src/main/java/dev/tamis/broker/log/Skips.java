package dev.tamis.broker.log;

import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/**
 * The entries at which a subscription might have matched, and had no answer: it was suspended, over a limit or not
 * loaded. A reader that passes one is told of a gap. Only an inbox's latest are kept: whoever is before an older one
 * has them still to pass.
 */
public final class Skips {
    /** Stands for all inboxes, at a message that could not be matched at all. No subscriber has the id 0. */
    public static final int EVERY_INBOX = 0;

    private static final String MIRROR = "skips";
    private static final int KEPT = 256;

    private final Database database;

    /** Spares a query to the readers who have passed them all. */
    private final Map<Integer, Long> lastByInbox = new ConcurrentHashMap<>();

    Skips(Database database) {
        this.database = database;
        read("TRUE");
        database.peers().mirror(MIRROR, ids -> read("subscriber_id = ANY(CAST(? AS BIGINT[]))", Peers.array(ids)));
    }

    /** Returns the inbox's last skip after one entry and through another, or else the first of the two. */
    public long lastBetween(int inbox, long after, long through) {
        if (lastByInbox.getOrDefault(inbox, 0L) <= after && lastByInbox.getOrDefault(EVERY_INBOX, 0L) <= after) {
            return after;
        }
        long key = Keys.key(inbox, 0);
        return database.read(
                sql -> sql.select("""
                        SELECT coalesce(max(entry), ?) FROM skips
                        WHERE (subscriber_id = 0 OR subscriber_id = ? AND delivery = ?) AND entry > ? AND entry <= ?""", after, Keys.subscriberOf(key), Keys.deliveryCodeOf(key), after, through)
                        .mapTo(long.class)
                        .one());
    }

    /** Returns whether any of some inboxes has a skip after one entry and through another. */
    public boolean anyBetween(IntPredicate inboxes, long after, long through) {
        return lastByInbox.entrySet().stream()
                .filter(last -> last.getValue() > after)
                .map(Map.Entry::getKey)
                .anyMatch(inbox ->
                        (inbox == EVERY_INBOX || inboxes.test(inbox)) && lastBetween(inbox, after, through) > after);
    }

    /** Tells of subscriptions that are not matched from here on, or have not been until here. */
    public void addAtEnd(Transaction transaction, Set<Integer> inboxes) {
        add(transaction, transaction.get(Counter.ENTRY) + 1, inboxes);
    }

    /** Call it before the entry is appended, so that no reader sees that and not the skip. */
    void add(Transaction transaction, long entry, Set<Integer> inboxes) {
        for (int inbox : inboxes) {
            long key = Keys.key(inbox, 0);
            transaction.defer("""
                    INSERT INTO skips (subscriber_id, delivery, place, entry) VALUES (?, ?, ?, ?)
                    ON CONFLICT (subscriber_id, delivery, place) DO UPDATE SET entry = excluded.entry
                    WHERE skips.entry < excluded.entry""", Keys.subscriberOf(key), Keys.deliveryCodeOf(key), (int) (entry % KEPT), entry);
            transaction.afterCommit(() -> lastByInbox.merge(inbox, entry, Math::max));
            transaction.announce(MIRROR, Keys.subscriberOf(key));
        }
    }

    private void read(String condition, Object... values) {
        String query = "SELECT subscriber_id, delivery, max(entry) FROM skips WHERE " + condition + " GROUP BY 1, 2";
        database.scan(sql -> sql.select(query, values)
                .map((row, context) -> Map.entry(Keys.inbox(row.getInt(1), row.getInt(2)), row.getLong(3)))
                .forEach(last -> lastByInbox.merge(last.getKey(), last.getValue(), Math::max)));
    }
}
