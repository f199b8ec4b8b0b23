package dev.tamis.broker.inlet;

import dev.tamis.broker.Caller;
import dev.tamis.broker.KeyBy;
import dev.tamis.engine.read.Payload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Outside logs that are published from: the partitions of Kafka topics. An inlet's position moves in the same commit as
 * its messages, so each is published once. What takes no {@link Caller} is for the broker's own connectors.
 */
public interface Inlets {
    /** A partition. One of a topic that was made anew has another name. */
    record Inlet(String name, String topic, int partition) {}

    /** The offset of an inlet's next record, and whatever its connector wants to remember of those before it. */
    record Position(long next, @Nullable String witness) {}

    /** A record. The keys of its messages are compared among those of its topic. */
    record Incoming(long offset, Payload payload, @Nullable KeyBy keyBy) {}

    /**
     * How an inlet stands. It counts records, of which one may hold several messages.
     *
     * @param lag the offsets that are still to be read, if this node has asked Kafka
     */
    record Status(Inlet inlet, long next, OptionalLong lag, long published, long refused, long gaps) {}

    /**
     * A record that could not be published.
     *
     * @param value all of it, or its start if that is shorter than {@code size}
     */
    @SuppressWarnings("ArrayRecordComponent") // These are never compared.
    record Refused(
            long id,
            String topic,
            int partition,
            long offset,
            Instant refusedAt,
            String cause,
            Map<String, String> headers,
            byte[] value,
            int size) {}

    /** Returns a name that is the same for all nodes of this broker, and for no other, not even one on a copy. */
    CompletableFuture<String> brokerName();

    /**
     * Takes all inlets of one topic, and returns their positions. The offsets that are offered count only for a topic that
     * the broker has never read. Any later inlet starts at 0, and if it replaces others, that is a gap.
     */
    CompletableFuture<Map<Inlet, Position>> open(Map<Inlet, Long> offered);

    /**
     * Publishes the records, keeps those that are refused for what they hold, and moves the position. It does all of that,
     * or none.
     *
     * @return false if the position was not {@code from}
     */
    CompletableFuture<Boolean> publish(Inlet inlet, long from, Position to, List<Incoming> records);

    /** Moves the position in the same way, and tells every inbox that messages may have been lost. */
    CompletableFuture<Boolean> jump(Inlet inlet, long from, Position to);

    /** Notes the offset that an inlet's log has reached. */
    void noteEnd(Inlet inlet, long end);

    /** Lists them by topic and partition. */
    CompletableFuture<List<Status>> list(Caller caller);

    /** Lists the refused records that are kept, oldest first. A page of large ones is shorter, but never empty. */
    CompletableFuture<List<Refused>> refused(Caller caller, long after, int limit);
}
