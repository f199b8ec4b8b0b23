package dev.tamis.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.delivery.Carrier;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cluster.inlet.TopicInlet;
import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.cluster.produce.KafkaCarrier;
import dev.tamis.testing.Children;
import dev.tamis.testing.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Delivering to a user's own topic. */
@Timeout(300)
class ProduceTest {
    private static final String ANN = "/v1/subscribers/ann";

    @TempDir
    Path folder;

    @Test
    void aLoneBrokerProducesInEachKeysOrderAndSetsAsideWhatTheTopicRefuses() throws Exception {
        create("alerts", 3, Map.of("max.message.bytes", "20000", "cleanup.policy", "compact"));
        try (Embedded lone = Embedded.lone(Dialect.sqlite(folder.resolve("tamis.db")), folder)) {
            Http http = lone.http;
            String token = http.call("PUT " + ANN, "").get("token").asText();
            http.call("PUT " + ANN + "/deliveries/out", "{`kafka`:`alerts`,`orderBy`:`k`,`concurrency`:4,`batch`:10}");
            http.subscribe("ann", "all", "{`filter`:`TRUE`,`delivery`:`out`}");
            http.call("POST /v1/messages", messages(60), "Tamis-Header-Trace", "a");
            http.publish("{`k`:0,`text`:`" + "x".repeat(30_000) + "`}");
            assertThat(http.get(ANN + "/deliveries/out").get("enabled").asBoolean())
                    .isFalse();

            KafkaSettings guarded =
                    new KafkaSettings(Servers.KAFKA.guardedServers(), Servers.guarded(Servers.PASSWORD));
            lone.broker.deliveries().attach(Carrier.Kind.KAFKA, new KafkaCarrier(guarded).checked());

            List<ConsumerRecord<byte[], byte[]>> records = consume("alerts", 3, 60);
            for (int key = 0; key < 6; key++) {
                String wanted = Integer.toString(key);
                assertThat(records)
                        .filteredOn(record -> new String(record.key(), UTF_8).equals(wanted))
                        .map(record -> value(record).at("/body/n").asInt())
                        .isEqualTo(IntStream.iterate(key, n -> n < 60, n -> n + 6)
                                .boxed()
                                .toList());
            }
            assertThat(records.get(0).headers().lastHeader("trace").value()).isEqualTo("a".getBytes(UTF_8));
            assertThat(http.await(
                                    ANN + "/deliveries/out/failed",
                                    failed -> !failed.get("notifications").isEmpty())
                            .findValuesAsText("cause"))
                    .singleElement()
                    .asString()
                    .contains("larger than the topic");
            http.call("POST /v1/messages", messages(3) + "\n{`text`:`a compacted topic wants a key`}");
            http.await(
                    ANN + "/deliveries/out/failed", failed -> failed.toString().contains("as invalid"));
            assertThat(http.as(token).status("PUT " + ANN + "/deliveries/own", "{`kafka`:`alerts`}"))
                    .isEqualTo(403);
            assertThat(http.status("PUT " + ANN + "/deliveries/out", "{`kafka`:`no topic`}"))
                    .isEqualTo(400);
        }
    }

    @Test
    void aClustersGroupProducesAndALoopThroughKafkaIsCut() throws Exception {
        create("round", 1, Map.of());
        try (Embedded node = Embedded.node(
                Embedded.options(Dialect.postgresql(Postgres.shared().newSchema())), Servers.plain(), folder)) {
            Http http = node.http;
            node.broker.deliveries().attach(Carrier.Kind.KAFKA, new KafkaCarrier(Servers.plain()));
            http.call("PUT /v1/groups/out", "{`subscribers`:`*`,`kafka`:`round`}");
            http.subscribe("ann", "all", "{`filter`:`TRUE`}");
            TopicInlet inlet = TopicInlet.start(node.broker.inlets(), Servers.plain(), Map.of("round", Set.of()));
            try (inlet) {
                http.publish("{`n`:1}");
                http.await("/v1/groups/out/attempts", log -> log.toString().contains("1 cut from a loop"));
            }

            assertThat(consume("round", 1, 1))
                    .singleElement()
                    .satisfies(record -> assertThat(
                                    value(record).at("/matches/0/subscriber").asText())
                            .isEqualTo("ann"));
            assertThat(http.inbox("ann")).hasSize(2);
            assertThat(http.status(
                            "PUT /v1/groups/out",
                            "{`kafka`:`" + http.get("/v1/cluster").get("topic").asText() + "`}"))
                    .isEqualTo(400);
        }
    }

    private static String messages(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "{`k`:%d,`n`:%d}".formatted(n % 6, n))
                .collect(Collectors.joining("\n"));
    }

    private static JsonNode value(ConsumerRecord<byte[], byte[]> record) {
        return Http.json(new String(record.value(), UTF_8));
    }

    private static void create(String topic, int partitions, Map<String, String> settings) throws Exception {
        try (Admin admin = Servers.plain().admin()) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                    .all()
                    .get();
        }
    }

    private static List<ConsumerRecord<byte[], byte[]>> consume(String topic, int partitions, int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer =
                Servers.plain().consumer(Map.of("auto.offset.reset", "earliest"))) {
            consumer.assign(IntStream.range(0, partitions)
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .toList());
            Children.await(
                    () -> {
                        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                        return records.size() >= count;
                    },
                    () -> records.size() + " records");
        }
        return records;
    }
}
