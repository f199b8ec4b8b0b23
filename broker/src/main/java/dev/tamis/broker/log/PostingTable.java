package dev.tamis.broker.log;

import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.broker.store.Checksum;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Damage;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Full segments in the database. A row holds the lists of 64 neighbouring inboxes, so 100,000 subscribers cost 1,563 rows
 * a segment. Its {@code present} bits are in the index, so a reader fetches only the rows that have entries for it.
 */
final class PostingTable {

    /** A segment is stored in commits of about this size, so that no publisher waits behind the whole of it. */
    private static final int SLICE_BYTES = 64 << 10;

    /** Each slice waits its turn among the publishers' commits, so small ones cannot keep up with a flood. */
    private static final int HURRIED_SLICE_BYTES = 2 << 20;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Row(int group, long present, long firstEntry, long lastEntry, byte[] lists) {
        Checksum checksum() {
            return Checksum.of(group)
                    .and(present)
                    .and(firstEntry)
                    .and(lastEntry)
                    .and(lists);
        }
    }

    private final Database database;

    PostingTable(Database database) {
        this.database = database;
    }

    /** Stores the oldest segment that is not yet stored. It counts once {@link Counter#INDEXED} has moved past it. */
    void store(Segment segment, BooleanSupplier behind) {
        // An attempt that was cut short may have left rows, and may have cut its segment elsewhere.
        Consumer<Transaction> attempt = database.committer()
                .submit(0, transaction -> begin(transaction, segment))
                .join();
        List<Row> slice = new ArrayList<>();
        int sliceBytes = 0;
        int[] groups = segment.groups();
        for (int number : groups) {
            PostingGroup group = segment.group(number);
            Row row = new Row(number, group.present(), segment.firstEntry(), segment.lastEntry(), group.lists());
            slice.add(row);
            sliceBytes += row.lists().length;
            if (sliceBytes >= (behind.getAsBoolean() ? HURRIED_SLICE_BYTES : SLICE_BYTES)) {
                database.committer().commit(transaction -> insert(transaction, slice, attempt));
                slice.clear();
                sliceBytes = 0;
            }
        }
        database.committer().commit(transaction -> {
            insert(transaction, slice, attempt);
            transaction.defer(
                    "INSERT INTO segments (last_entry, inbox_groups) VALUES (?, ?)",
                    segment.lastEntry(),
                    GroupSet.of(groups));
            transaction.set(Counter.INDEXED, segment.lastEntry());
        });
    }

    /** Returns the first entries of an inbox after one entry, and up to the last of a stored segment. */
    LongArrayList find(int inbox, long after, long through, int limit) {
        LongArrayList found = new LongArrayList();
        database.scan(sql -> sql.select(
                        """
                        SELECT present, first_entry, last_entry, lists, checksum FROM postings
                        WHERE inbox_group = ? AND last_entry > ? AND last_entry <= ? AND (present & ?) <> 0
                        ORDER BY last_entry LIMIT ?""",
                        PostingGroup.of(inbox),
                        after,
                        through,
                        PostingGroup.bit(inbox),
                        limit + 1) // Each row but the first gives at least one entry.
                .map((row, context) -> row(PostingGroup.of(inbox), row))
                .useIterator(rows -> {
                    while (found.size() < limit && rows.hasNext()) {
                        read(rows.next(), inbox, after, limit, found);
                    }
                }));
        requireRows(PostingGroup.of(inbox), after, found.size() < limit ? through : found.get(limit - 1));
        return found;
    }

    /** Throws if a segment that ends after one entry and through another has lost its row for the group. */
    private void requireRows(int group, long after, long through) {
        database.scan(sql -> sql.select("""
                        SELECT last_entry, inbox_groups FROM segments s WHERE last_entry > ? AND last_entry <= ?
                        AND last_entry > (SELECT value FROM counters WHERE name = 'DROPPED')
                        AND NOT EXISTS (SELECT 1 FROM postings p WHERE p.inbox_group = ? AND p.last_entry = s.last_entry
                                        AND p.last_entry > ? AND p.last_entry <= ?)""", after, through, group, after, through)
                .map((row, context) -> Map.entry(row.getLong(1), row.getBytes(2)))
                .forEach(segment -> {
                    if (GroupSet.contains(segment.getValue(), group)) {
                        throw Damage.found(
                                "postings of the segment through entry " + segment.getKey() + " are missing");
                    }
                }));
    }

    private static Row row(int group, ResultSet columns) throws SQLException {
        Row row = new Row(group, columns.getLong(1), columns.getLong(2), columns.getLong(3), columns.getBytes(4));
        row.checksum().verify(columns, 5, "the segment through entry", row.lastEntry());
        return row;
    }

    private static void read(Row row, int inbox, long after, int limit, LongArrayList found) {
        Varints.Reader lists = new Varints.Reader(row.lists());
        for (int before = Long.bitCount(row.present() & (PostingGroup.bit(inbox) - 1)); before > 0; before--) {
            for (long left = lists.next(); left > 0; left--) {
                lists.next();
            }
        }
        long entry = row.firstEntry();
        for (long left = lists.next(); left > 0 && found.size() < limit; left--) {
            entry += lists.next();
            if (entry > after) {
                found.add(entry);
            }
        }
    }

    /** Returns the check that no other node has begun since. */
    private Consumer<Transaction> begin(Transaction transaction, Segment segment) {
        if (transaction.get(Counter.INDEXED) >= segment.firstEntry()) {
            throw new IllegalStateException("another node has stored these postings");
        }
        transaction.sql().execute("DELETE FROM postings WHERE last_entry >= ?", segment.firstEntry());
        return database.peers().claim(transaction, Counter.INDEXING);
    }

    private void insert(Transaction transaction, List<Row> rows, Consumer<Transaction> attempt) {
        attempt.accept(transaction);
        for (Row row : rows) {
            transaction.defer(
                    "INSERT INTO postings (last_entry, inbox_group, present, first_entry, lists, checksum)"
                            + " VALUES (?, ?, ?, ?, ?, ?)",
                    row.lastEntry(),
                    row.group(),
                    row.present(),
                    row.firstEntry(),
                    row.lists(),
                    row.checksum().column());
        }
    }
}
