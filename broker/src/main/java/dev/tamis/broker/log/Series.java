package dev.tamis.broker.log;

import dev.tamis.broker.MessageKey;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Archive.Head;
import dev.tamis.broker.store.Database;
import dev.tamis.engine.read.Payload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Steps from retained messages to their neighbours with the same key, for many at a time. The log is the only record of
 * keys: one index leads from a key to its messages, so there is no second table to keep in step, to trim or to restore.
 */
public final class Series {
    /** How many messages are looked up or read in one query. */
    public static final int AT_ONCE = 256;

    /** Stands for no message. */
    public static final long NONE = 0;

    /** A longer body is read only when its turn comes, so that a query's rows take little memory. */
    static final int SMALL_BYTES = 16 << 10;

    /** A place among the messages of a key. */
    public record Place(MessageKey key, long id) {
        /** Takes a message that has a key. */
        public static Place of(StoredMessage message) {
            return new Place(Objects.requireNonNull(message.key()), message.id());
        }
    }

    private final Database database;
    private final EntryTable entries;
    private final Losses losses;

    Series(Database database, EntryTable entries, Losses losses) {
        this.database = database;
        this.entries = entries;
        this.losses = losses;
    }

    /** Returns whether retention has yet to give a message up. One that only a replay keeps has been. */
    public boolean isRetained(long id) {
        return id > losses.horizon();
    }

    /** Returns the ids of the messages that a match looks back to from each place, the nearest first. */
    public long[][] lookBack(List<Place> places) {
        long[][] ids = new long[places.size()][Payload.LOOKBACK];
        List<Place> reached = new ArrayList<>(places);
        for (int depth = 0; depth < Payload.LOOKBACK; depth++) {
            long[] found = before(reached);
            for (int i = 0; i < found.length; i++) {
                ids[i][depth] = found[i];
                reached.set(i, new Place(places.get(i).key(), found[i]));
            }
        }
        return ids;
    }

    /** Returns the id of the message before each place, or {@link #NONE}. */
    public long[] before(List<Place> places) {
        return step(places, "m.id < w.id", "DESC");
    }

    /** Returns the id of the message after each place, or {@link #NONE}. */
    public long[] after(List<Place> places) {
        return step(places, "m.id > w.id", "ASC");
    }

    /** Returns those of the messages that are still there, by id. Each large one is without its body. */
    public Map<Long, Head> heads(LongStream ids) {
        List<Long> wanted = ids.filter(id -> id != NONE).distinct().boxed().toList();
        if (wanted.isEmpty()) {
            return Map.of();
        }
        return database.read(
                sql -> sql.select("SELECT " + MessageRows.COLUMNS + " FROM messages m WHERE m.id IN (<ids>)")
                        .bindList("ids", wanted)
                        .setFetchSize(MessageRows.AT_ONCE * MessageRows.AT_ONCE)
                        .map((row, context) -> MessageRows.readHead(sql, row, SMALL_BYTES))
                        .collectToMap(head -> head.message().id(), head -> head));
    }

    /** Returns the message with its body, unless retention has taken it meanwhile. */
    public Optional<StoredMessage> whole(@Nullable Head head) {
        return head == null || head.unreadBytes() == 0
                ? Optional.ofNullable(head).map(Head::message)
                : entries.message(head.message().id(), Reservation.uncounted());
    }

    /** Returns a reader of the previous messages of these. */
    public Predecessors predecessors(List<StoredMessage> messages) {
        return new Predecessors(this, database, messages);
    }

    /** Returns one message as it is matched, after its previous ones. */
    public StoredMessage withPrevious(StoredMessage message) {
        return message.after(predecessors(List.of(message)).of(message));
    }

    /** The text is compared too, so that no two keys are ever taken for one because of their hashes. */
    private long[] step(List<Place> places, String beyond, String order) {
        long[] found = new long[places.size()];
        int[] asked = IntStream.range(0, found.length)
                .filter(i -> places.get(i).id() != NONE)
                .toArray();
        for (int from = 0; from < asked.length; from += AT_ONCE) {
            int count = Math.min(AT_ONCE, asked.length - from);
            List<Object> values = new ArrayList<>(4 * count);
            for (int i = from; i < from + count; i++) {
                Place place = places.get(asked[i]);
                Collections.addAll(
                        values, asked[i], place.key().series(), place.key().column(), place.id());
            }
            String query = """
                    WITH w (place, series, message_key, id) AS (VALUES %s)
                    SELECT place, (SELECT m.id FROM messages m
                        WHERE m.series = w.series AND %s AND m.message_key = w.message_key ORDER BY m.id %s LIMIT 1)
                    FROM w""".formatted(String.join(",", Collections.nCopies(count, "(?,?,?,?)")), beyond, order);
            database.read(sql -> sql.select(query, values.toArray()).reduceResultSet(found, (ids, row, context) -> {
                long id = row.getLong(2);
                ids[row.getInt(1)] = isRetained(id) ? id : NONE;
                return ids;
            }));
        }
        return found;
    }
}
