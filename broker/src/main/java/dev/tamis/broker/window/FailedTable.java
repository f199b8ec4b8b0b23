package dev.tamis.broker.window;

import dev.tamis.broker.Notification;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.log.Trimmer;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Storable;
import dev.tamis.broker.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The notifications that were set aside. A row has all that its entry said, and keeps its message from retention, so
 * the message is still stored once.
 */
public final class FailedTable {
    public static final int MOST = 10_000;
    public static final long MOST_BYTES = 256 << 20;

    private static final String SELECT = """
            SELECT entry, message_id, made_at, subscriber, subscriptions, results, matches, want_body, cause, attempts,
            failed_at FROM failed WHERE window_id = ? AND entry\s""";

    /** One that was set aside, after so many attempts. */
    public record Failed(Item item, String cause, int attempts, Instant at) {}

    /** Some of them, oldest first, and whether there are further ones. */
    public record Page(List<Failed> failed, boolean more) {}

    private record Row(
            long cursor,
            long message,
            Function<StoredMessage, Notification> notification,
            Item.@Nullable Matches matches,
            String cause,
            int attempts,
            Instant at) {}

    private final Database database;
    private final Log log;

    public FailedTable(Database database, Log log) {
        this.database = database;
        this.log = log;
    }

    /** Returns whether the window may set this slot aside. One that it has set aside before has its room. */
    public static boolean hasRoom(Window window, Slot slot) {
        return slot.kept() || (window.failed < MOST && window.failedBytes < MOST_BYTES);
    }

    /** Closes an item's slot, and keeps the item instead. If retention has just taken it, that is a gap. */
    public static void add(Transaction transaction, Window window, Failed failed) {
        Item item = failed.item();
        Notification notification = item.notification();
        window.close(item.cursor(), false);
        boolean before = deleteRow(transaction, window, item.cursor()) != null;
        if (!before && item.cursor() <= transaction.get(Counter.DROPPED)) {
            window.noteGapAfter(item.cursor());
            return;
        }
        transaction
                .sql()
                .execute(
                        """
                INSERT INTO failed (window_id, entry, message_id, made_at, subscriber, subscriptions, results, matches,
                want_body, cause, attempts, failed_at, bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                        window.id,
                        item.cursor(),
                        notification.message().id(),
                        notification.madeAt().toEpochMilli(),
                        notification.subscriber(),
                        Json.text(notification.subscriptions()),
                        Json.text(notification.results()),
                        item.matches() == null ? new byte[0] : item.matches().json(),
                        item.matches() == null || item.matches().wantBody(),
                        Storable.cause(failed.cause()),
                        failed.attempts(),
                        failed.at().toEpochMilli(),
                        item.size());
        window.failed++;
        window.failedBytes += item.size();
        window.lastFailed = Math.max(window.lastFailed, item.cursor());
    }

    /** Forgets the one at this cursor, and returns whether there was one. */
    public static boolean remove(Transaction transaction, Window window, long cursor) {
        Long message = deleteRow(transaction, window, cursor);
        if (message != null) {
            Trimmer.release(transaction, message);
        }
        return message != null;
    }

    /** Returns the cursors of all that are set aside, and are not being sent again. */
    public static List<Long> cursors(Transaction transaction, Window window) {
        return transaction
                .sql()
                .select("SELECT entry FROM failed WHERE window_id = ?", window.id)
                .mapTo(long.class)
                .filter(cursor -> !isResent(window, cursor))
                .list();
    }

    public static boolean has(Transaction transaction, Window window, long cursor) {
        return transaction
                .sql()
                .select("SELECT 1 FROM failed WHERE window_id = ? AND entry = ?", window.id, cursor)
                .mapTo(int.class)
                .findOne()
                .isPresent();
    }

    /** Lists those after a cursor, less those that are being sent again, up to about so many bytes. */
    public Page page(Source source, Window window, long after, int limit, long bytes, Reservation reservation) {
        List<Failed> page = new ArrayList<>();
        List<Long> cursors = database.read(sql -> sql.select(
                        "SELECT entry FROM failed WHERE window_id = ? AND entry > ? ORDER BY entry", window.id, after)
                .mapTo(long.class)
                .filter(cursor -> !isResent(window, cursor))
                .list());
        long size = 0;
        for (long cursor : cursors) {
            if (page.size() == limit || size >= bytes) {
                return new Page(page, true);
            }
            try {
                Optional<Failed> failed = find(source, window.id, cursor, false, reservation);
                failed.ifPresent(page::add);
                size += failed.map(found -> found.item().size()).orElse(0L);
            } catch (Reservation.Shortage full) {
                if (page.isEmpty()) {
                    throw full;
                }
                return new Page(page, true);
            }
        }
        return new Page(page, false);
    }

    @Nullable
    Item item(Source source, long window, Slot slot, Reservation reservation) {
        return find(source, window, slot.cursor(), slot.gap(), reservation)
                .map(Failed::item)
                .orElse(null);
    }

    static void deleteAll(Transaction transaction, long window) {
        List<Long> messages = transaction
                .sql()
                .select("SELECT message_id FROM failed WHERE window_id = ?", window)
                .mapTo(long.class)
                .list();
        transaction.sql().execute("DELETE FROM failed WHERE window_id = ?", window);
        messages.forEach(message -> Trimmer.release(transaction, message));
    }

    private Optional<Failed> find(Source source, long window, long cursor, boolean gap, Reservation reservation) {
        return database.read(sql -> sql.select(SELECT + "= ?", window, cursor)
                        .map((row, context) -> row(row))
                        .findOne())
                .flatMap(row -> log.message(row.message(), reservation)
                        .map(row.notification())
                        .map(notification -> new Failed(
                                source.item(notification, row.matches(), gap), row.cause(), row.attempts(), row.at())));
    }

    /** Returns the id of its message, if there was such a row. */
    private static @Nullable Long deleteRow(Transaction transaction, Window window, long cursor) {
        if (window.failed == 0 || cursor > window.lastFailed) {
            return null;
        }
        Map.Entry<Long, Long> row = transaction
                .sql()
                .select("SELECT message_id, bytes FROM failed WHERE window_id = ? AND entry = ?", window.id, cursor)
                .map((found, context) -> Map.entry(found.getLong(1), found.getLong(2)))
                .findOne()
                .orElse(null);
        if (row == null) {
            return null;
        }
        transaction.sql().execute("DELETE FROM failed WHERE window_id = ? AND entry = ?", window.id, cursor);
        window.failed--;
        window.failedBytes -= row.getValue();
        return row.getKey();
    }

    private static boolean isResent(Window window, long cursor) {
        Slot slot = window.slot(cursor);
        return slot != null && slot.kept();
    }

    private static Row row(ResultSet row) throws SQLException {
        long cursor = row.getLong(1);
        Instant madeAt = Instant.ofEpochMilli(row.getLong(3));
        String subscriber = row.getString(4);
        List<String> subscriptions = Json.readStrings(row.getString(5));
        Map<String, String> results = Json.readStringsByKey(row.getString(6));
        byte[] matches = row.getBytes(7);
        return new Row(
                cursor,
                row.getLong(2),
                message -> new Notification(
                        cursor, message, subscriber, subscriptions, results, madeAt, cursor != message.id()),
                matches == null || matches.length == 0 ? null : new Item.Matches(matches, row.getBoolean(8)),
                row.getString(9),
                row.getInt(10),
                Instant.ofEpochMilli(row.getLong(11)));
    }
}
