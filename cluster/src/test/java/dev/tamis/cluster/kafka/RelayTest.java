package dev.tamis.cluster.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.StoredMessage;
import dev.tamis.cluster.journal.Change;
import dev.tamis.cluster.journal.Revision;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** A record that Kafka refuses would be sent again in every epoch, so what counts is its size as it is sent. */
class RelayTest {
    private final MockProducer<byte[], byte[]> kafka =
            new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
    private final Relay relay = new Relay(new Topic(new KafkaSettings("unused", Map.of()), "lanes", "nodes", 1), kafka);

    @Test
    void whatGrowsOnTheWireGoesAsAReference() {
        Map<String, String> headers = IntStream.range(0, 99_000)
                .mapToObj(i -> Character.toString('一' + i / 1_000) + Character.toString('一' + i % 1_000))
                .collect(Collectors.toMap(name -> name, name -> ""));
        relay.send(0, message(1, headers));
        relay.send(0, new Change(7, 1, new Revision(Revision.Sort.SUBSCRIPTION, 1, "一".repeat(100_000), null), 0, 0));
        relay.send(0, message(2, Map.of()));

        var sent = kafka.history().stream()
                .map(record -> SequencedFrame.decode(record.value()).orElseThrow())
                .toList();
        assertThat(sent).map(SequencedFrame::sequence).containsExactly(0L, 1L, 2L);
        assertThat(sent).map(SequencedFrame::frame).startsWith(new Frame.LargeMessage(1), new Frame.LargeRevision(7));
        assertThat(sent.get(2).frame()).isInstanceOf(Frame.Published.class);
    }

    private static StoredMessage message(long id, Map<String, String> headers) {
        return new StoredMessage(
                id, Instant.EPOCH, Format.JSON, new Payload(new byte[] {'{', '}'}, null, headers, Set.of()));
    }
}
