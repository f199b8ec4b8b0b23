package dev.tamis.broker.log;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Deletes the oldest entries, and what only they needed. It decides by reading, and writes in commits so small that a
 * publisher hardly waits behind one. A crash between them leaves work that the next round finishes. Not thread-safe.
 */
public final class Trimmer {
    private static final int ROUND_ENTRIES = 32_768;
    private static final int SLICE_ROWS = 512;
    private static final long SLICE_BYTES = 1 << 20;
    private static final int SLICE_POSTING_ROWS = 64;

    /** A round costs a row for each inbox in it, so one starts only when enough has come due. */
    private static final int SLACK_DIVISOR = 50;

    private static final Duration LONGEST_SLACK = Duration.ofMinutes(1);

    /** A match that began before its subscription was retired is in the log long before this has passed. */
    private static final Duration RETIRED_MARGIN = Duration.ofHours(1);

    /** A message goes with the last entry, or notification set aside, that refers to it. Any entry after its first is a replay. */
    private static final String RELEASE = """
            DELETE FROM messages WHERE id = ? AND NOT EXISTS (SELECT 1 FROM entries e WHERE e.id = messages.id)
            AND NOT EXISTS (SELECT 1 FROM entries e WHERE e.message_id = messages.id AND e.id <> e.message_id)
            AND NOT EXISTS (SELECT 1 FROM failed f WHERE f.message_id = messages.id)""";

    private record Old(long id, long message, long madeAt, long bytes) {}

    private final Database database;
    private final EntryTable entries;
    private final Losses losses;
    private final LongSupplier head;
    private final Retention retention;
    private final Clock clock;

    Trimmer(Database database, EntryTable entries, Losses losses, LongSupplier head, Retention retention, Clock clock) {
        this.head = head;
        this.database = database;
        this.entries = entries;
        this.losses = losses;
        this.retention = retention;
        this.clock = clock;
    }

    /** Deletes a message that a notification set aside has kept past retention, unless something else still needs it. */
    public static void release(Transaction transaction, long message) {
        if (message <= transaction.get(Counter.DROPPED)) {
            transaction.defer(RELEASE, message);
        }
    }

    /** Does one round, and returns whether there may be more to do. */
    public boolean trim() {
        if (!database.peers().owns(Log.UPKEEP)) {
            return false;
        }
        List<Old> due = due();
        if (!due.isEmpty()) {
            drop(due);
        }
        boolean postings = dropPostings();
        boolean retired = dropRetired();
        return due.size() == ROUND_ENTRIES || postings || retired;
    }

    private List<Old> due() {
        long cutoff = clock.millis() - retention.age().toMillis();
        long slack = Math.min(LONGEST_SLACK.toMillis(), retention.age().toMillis() / SLACK_DIVISOR);
        long size = database.read(sql -> Counter.APPENDED_BYTES.read(sql) - Counter.DROPPED_BYTES.read(sql));
        long excess = size > retention.bytes() ? size - retention.bytes() + retention.bytes() / SLACK_DIVISOR : 0;
        if (excess == 0 && oldest(1).stream().noneMatch(entry -> isDue(entry, cutoff - slack))) {
            return List.of();
        }
        List<Old> due = new ArrayList<>();
        for (Old entry : oldest(ROUND_ENTRIES)) {
            if (excess <= 0 && !isDue(entry, cutoff)) {
                break;
            }
            due.add(entry);
            excess -= entry.bytes();
        }
        return due;
    }

    private boolean isDue(Old entry, long cutoff) {
        return entry.madeAt() < cutoff || entry.id() <= losses.horizon();
    }

    private List<Old> oldest(int limit) {
        return database.read(sql -> sql.select(
                        "SELECT id, message_id, made_at, bytes FROM entries WHERE id <= ? ORDER BY id LIMIT ?",
                        head.getAsLong(),
                        limit)
                .map((row, context) -> new Old(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                .list());
    }

    private void drop(List<Old> due) {
        List<List<Old>> slices = slices(due);
        IntLongHashMap lastByInbox = new IntLongHashMap();
        for (List<Old> slice : slices) {
            entries.forEachMatchList(
                    slice.get(0).id() - 1,
                    last(slice),
                    (matches, entry) -> matches.forEachInbox(inbox -> lastByInbox.put(inbox, entry)));
        }
        losses.record(last(due), lastByInbox);
        for (List<Old> slice : slices) {
            database.committer().commit(transaction -> delete(transaction, slice));
            slice.forEach(entry -> entries.forget(entry.id()));
        }
    }

    private static void delete(Transaction transaction, List<Old> slice) {
        // Summed here, since a cluster's earlier trimmer may have deleted some of them.
        long bytes = transaction
                .sql()
                .select("SELECT coalesce(sum(bytes), 0) FROM entries WHERE id <= ?", last(slice))
                .mapTo(long.class)
                .one();
        transaction.sql().execute("DELETE FROM entries WHERE id <= ?", last(slice));
        SeriesEnds.forget(transaction, slice.get(0).id(), last(slice));
        for (Old entry : slice) {
            transaction.defer(RELEASE, entry.message());
        }

        transaction.set(Counter.DROPPED_BYTES, transaction.get(Counter.DROPPED_BYTES) + bytes);
    }

    private boolean dropPostings() {
        long through = oldest(1).stream()
                .mapToLong(entry -> entry.id() - 1)
                .findFirst()
                .orElse(losses.horizon());
        return deleteSome("segments", "last_entry", "last_entry <= ?", through, SLICE_POSTING_ROWS)
                || deleteSome("postings", "last_entry, inbox_group", "last_entry <= ?", through, SLICE_POSTING_ROWS);
    }

    /** A retired subscription is kept only to give its id to the entries that name it. */
    private boolean dropRetired() {
        long now = clock.millis();
        // A cluster's message may wait a long time for its entry.
        long unsettled = database.read(sql -> sql.select(
                                "SELECT published_at FROM messages WHERE id > ? ORDER BY id LIMIT 1", head.getAsLong())
                        .mapTo(long.class)
                        .findOne())
                .orElse(now);
        long oldest = Math.min(
                unsettled, oldest(1).stream().mapToLong(Old::madeAt).findFirst().orElse(now));
        long before = Math.min(now, oldest) - RETIRED_MARGIN.toMillis();
        return deleteSome("subscriptions", "subscriber_id, number", "retired_at < ?", before, SLICE_ROWS);
    }

    /** Looks first, since a commit costs a sync even if it deletes nothing. */
    private boolean deleteSome(String table, String key, String condition, long bound, int limit) {
        String some = "SELECT " + key + " FROM " + table + " WHERE " + condition + " LIMIT ?";
        if (database.read(sql -> sql.select(some, bound, 1).mapToMap().list().isEmpty())) {
            return false;
        }
        String delete = "DELETE FROM " + table + " WHERE (" + key + ") IN (" + some + ")";
        database.committer().commit(transaction -> transaction.sql().execute(delete, bound, limit));
        return true;
    }

    private static List<List<Old>> slices(List<Old> all) {
        List<List<Old>> slices = new ArrayList<>();
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= all.size(); to++) {
            bytes += all.get(to - 1).bytes();
            if (to == all.size() || to - from == SLICE_ROWS || bytes >= SLICE_BYTES) {
                slices.add(all.subList(from, to));
                from = to;
                bytes = 0;
            }
        }
        return slices;
    }

    private static long last(List<Old> entries) {
        return entries.get(entries.size() - 1).id();
    }
}
