package dev.tamis.cluster.kafka;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic without Kafka: it keeps what a relay sends, through the real encoding, until a test takes it. */
public final class MemoryTopic {
    private final MockProducer<byte[], byte[]> producer =
            new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    private final Map<Integer, Deque<Frame>> lanes = new HashMap<>();
    private final Relay relay;

    public MemoryTopic(int partitions) {
        relay = new Relay(new Topic(new KafkaSettings("unused", Map.of()), "lanes", "nodes", partitions), producer);
    }

    public Relay relay() {
        return relay;
    }

    /** Takes at most so many of a lane's next frames. */
    public List<Frame> take(int lane, int most) {
        for (var record : producer.history()) {
            queue(record.partition())
                    .add(SequencedFrame.decode(record.value()).orElseThrow().frame());
        }
        producer.clear();
        return Stream.generate(queue(lane)::poll)
                .limit(most)
                .takeWhile(Objects::nonNull)
                .toList();
    }

    private Deque<Frame> queue(int lane) {
        return lanes.computeIfAbsent(lane, first -> new ArrayDeque<>());
    }
}
