package dev.tamis.cluster.kafka;

import dev.tamis.broker.StoredMessage;
import dev.tamis.cluster.journal.Change;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Sends frames to lanes, for one thread. Once a record has failed, the relay is of no further use. */
public final class Relay implements AutoCloseable {
    /** The bytes of a record, which stay well under {@link KafkaSettings#LARGEST_BATCH}. */
    private static final int LARGEST_INLINE = 200_000;

    private final Topic topic;
    private final Producer<byte[], byte[]> producer;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Callback noteFailure = (stored, fault) -> failure.compareAndSet(null, fault);
    private final long[] sequences;
    private long epoch;

    public Relay(Topic topic) {
        this(topic, topic.kafka().producer());
    }

    Relay(Topic topic, Producer<byte[], byte[]> producer) {
        this.topic = topic;
        this.producer = producer;
        sequences = new long[topic.partitions()];
    }

    public void begin(long number) {
        epoch = number;
        Arrays.fill(sequences, 0);
    }

    public void send(int lane, StoredMessage message) {
        if (message.size() > LARGEST_INLINE || !sendIfSmall(lane, new Frame.Published(message))) {
            send(lane, new Frame.LargeMessage(message.id()));
        }
    }

    public void send(int lane, Change change) {
        if (change.characters() > LARGEST_INLINE || !sendIfSmall(lane, new Frame.Revised(change))) {
            send(lane, new Frame.LargeRevision(change.number()));
        }
    }

    public void send(int lane, Frame frame) {
        produce(lane, encode(lane, frame));
    }

    /** Throws {@link KafkaException} if a record has failed. */
    public void check() {
        Exception fault = failure.get();
        if (fault != null) {
            throw new KafkaException(fault);
        }
    }

    /** Drops what has not been sent: the next epoch sends it again. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    /** Only encoding tells the size: a character takes up to three bytes, and each header eight more. */
    private boolean sendIfSmall(int lane, Frame frame) {
        byte[] record = encode(lane, frame);
        if (record.length > LARGEST_INLINE) {
            return false;
        }
        produce(lane, record);
        return true;
    }

    private byte[] encode(int lane, Frame frame) {
        return new SequencedFrame(epoch, sequences[lane], frame).encode();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private void produce(int lane, byte[] record) {
        check();
        sequences[lane]++;
        producer.send(new ProducerRecord<>(topic.name(), lane, topic.key(), record), noteFailure);
    }
}
