package dev.tamis.broker.log;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.tamis.broker.MessageKey;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Archive.Head;
import dev.tamis.broker.store.Database;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the previous messages of a page of the log, a few hundred at a time, so ask in order. A message that came over a
 * link has those that came with it, since this broker's log may lack some of its key's or have them in another order.
 * It reads nothing for messages without keys. One thread uses it at a time.
 */
public final class Predecessors {
    /** What came with one message, or only its length if it is large. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Carried(byte @Nullable [] column, long bytes) {}

    private final Series series;
    private final Database database;
    private final List<StoredMessage> keyed;
    private final LongIntHashMap positions = new LongIntHashMap();

    // Of the stretch that was asked about last.
    private int stretch = -1;
    private final Map<Long, List<Head>> heads = new HashMap<>();
    private Map<Long, Carried> carried = Map.of();

    Predecessors(Series series, Database database, List<StoredMessage> messages) {
        this.series = series;
        this.database = database;
        keyed = messages.stream().filter(message -> message.key() != null).toList();
        for (int i = 0; i < keyed.size(); i++) {
            positions.put(keyed.get(i).id(), i);
        }
    }

    /** Applies a test to a message. Previous messages that are over a limit that has been lowered since count as none. */
    public static <T> T leniently(Payload message, Function<Payload, T> test) {
        try {
            return test.apply(message);
        } catch (MalformedInput fault) {
            if (!fault.isInPrevious()) {
                throw fault;
            }
            return test.apply(message.after(null));
        }
    }

    /** Returns those that a match of one of the page's messages looks back to, the nearest first. */
    public List<StoredMessage> of(StoredMessage message) {
        if (message.key() == null) {
            return List.of();
        }
        long id = reach(message);
        Carried came = carried.get(id);
        if (came != null) {
            return PackedMessages.ofColumn(
                    id,
                    came.column() != null
                            ? came.column()
                            : database.read(
                                    sql -> MessageRows.fetch(sql, "SELECT carried FROM messages WHERE id = ?", id)));
        }
        List<StoredMessage> previous = new ArrayList<>(Payload.LOOKBACK);
        for (Head head : heads.getOrDefault(id, List.of())) {
            Optional<StoredMessage> whole = series.whole(head);
            if (whole.isEmpty()) {
                break;
            }
            previous.add(whole.get());
        }
        return previous;
    }

    /** Returns about how many bytes {@link #of} would have to read yet. */
    public long unreadBytes(StoredMessage message) {
        if (message.key() == null) {
            return 0;
        }
        long id = reach(message);
        Carried came = carried.get(id);
        return came != null
                ? came.bytes()
                : heads.getOrDefault(id, List.of()).stream()
                        .mapToLong(Head::unreadBytes)
                        .sum();
    }

    /** Reads the stretch that the message is in, and returns its id. */
    private long reach(StoredMessage message) {
        int wanted = positions.get(message.id()) / Series.AT_ONCE;
        if (wanted != stretch) {
            List<StoredMessage> some =
                    keyed.subList(wanted * Series.AT_ONCE, Math.min(keyed.size(), (wanted + 1) * Series.AT_ONCE));
            readOwn(some.stream().filter(each -> each.origin() == null).toList());
            carried = readCarried(some.stream()
                    .filter(each -> each.origin() != null)
                    .map(StoredMessage::id)
                    .toList());
            stretch = wanted;
        }
        return message.id();
    }

    private void readOwn(List<StoredMessage> messages) {
        heads.clear();
        long[][] ids = series.lookBack(
                series.before(messages.stream().mapToLong(StoredMessage::id).toArray()));
        Map<Long, Head> found = series.heads(Stream.of(ids).flatMapToLong(LongStream::of));
        for (int i = 0; i < ids.length; i++) {
            MessageKey key = messages.get(i).key();
            heads.put(
                    messages.get(i).id(),
                    LongStream.of(ids[i])
                            .mapToObj(found::get)
                            .takeWhile(head -> head != null
                                    && Objects.equals(key, head.message().key()))
                            .toList());
        }
    }

    private Map<Long, Carried> readCarried(List<Long> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        return database.read(sql -> sql.select(
                        "SELECT id, CASE WHEN length(carried) < %d THEN carried END, length(carried) FROM messages WHERE id IN (<ids>) AND carried IS NOT NULL"
                                .formatted(Payload.LOOKBACK * Series.SMALL_BYTES))
                .bindList("ids", ids)
                .map((row, context) -> Map.entry(row.getLong(1), new Carried(row.getBytes(2), row.getLong(3))))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
