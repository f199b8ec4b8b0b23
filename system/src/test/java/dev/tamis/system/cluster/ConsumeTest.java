package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.KeyBy;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cluster.inlet.TopicInlet;
import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.testing.Children;
import dev.tamis.testing.Postgres;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Publishing from a user's own topic. */
@Timeout(300)
class ConsumeTest {
    private static final String EVERYTHING = "{`filter`:`n >= 0`}";

    @TempDir
    Path folder;

    private final KafkaProducer<String, String> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", Servers.KAFKA.servers()), new StringSerializer(), new StringSerializer());

    @AfterEach
    void close() {
        producer.close();
    }

    @Test
    void aLoneBrokerPublishesEachGoodRecordOnceAcrossARestart() throws Exception {
        create("orders", 1);
        Map<String, Set<String>> topics = Map.of("orders", Set.of("Order"));
        ProducerRecord<String, String> labelled = new ProducerRecord<>("orders", "Zoë", "{\"n\":0}");
        labelled.headers().add("Trace", "a".getBytes(StandardCharsets.UTF_8)).add("empty", null);
        producer.send(labelled);
        Stream.of("{\"n\":1}", "not JSON", null, "", "\uFEFF{\"n\":2}\r\n", "{\"n\":9} {", "{\"n\":3}")
                .forEach(value -> producer.send(new ProducerRecord<>("orders", value)));
        producer.flush();

        for (int last : List.of(3, 4)) {
            try (Embedded lone = Embedded.lone(Dialect.sqlite(folder.resolve("tamis.db")), folder)) {
                lone.http.subscribe("ann", "all", EVERYTHING);
                TopicInlet inlet = TopicInlet.start(
                        lone.broker.inlets(), Servers.plain(), topics, KeyBy.parse("header('kafka-key')"));
                try (inlet) {
                    List<JsonNode> inbox = awaitInbox(lone.http, last + 1);
                    assertThat(inbox)
                            .map(found -> found.at("/body/n").asInt())
                            .isEqualTo(IntStream.rangeClosed(0, last).boxed().toList());
                    assertThat(inbox)
                            .filteredOn(found -> found.has("key"))
                            .map(found -> found.get("key").asText())
                            .containsExactly("Zoë");
                    assertThat(inbox.get(0).get("topics")).hasToString("[\"Order\"]");
                    assertThat(inbox.get(0).get("headers")).isEqualTo(Http.json("""
                            {"trace":"a","kafka-topic":"orders","kafka-partition":"0","kafka-offset":"0","kafka-key":"Zoë"}"""));
                }
                assertThatThrownBy(() ->
                                TopicInlet.start(lone.broker.inlets(), Servers.plain(), Map.of("ordres", Set.of())))
                        .hasMessageContaining("there is no topic 'ordres'");
            }
            producer.send(new ProducerRecord<>("orders", "{\"n\":4}")).get();
        }
    }

    @Test
    void twoNodesShareATopicAndHandItOverWithoutLossOrRepeats() throws Exception {
        create("ticks", 2);
        String database = Postgres.shared().newSchema();
        Map<String, Set<String>> topics = Map.of("ticks", Set.of());
        try (Embedded first = Embedded.node(Embedded.options(Dialect.postgresql(database)), Servers.plain(), folder);
                Embedded second =
                        Embedded.node(Embedded.options(Dialect.postgresql(database)), Servers.plain(), folder)) {
            first.http.subscribe("ann", "all", EVERYTHING);
            TopicInlet leaving = TopicInlet.start(first.broker.inlets(), Servers.plain(), topics);
            tick(0, 300);
            awaitInbox(second.http, 1);
            TopicInlet staying = TopicInlet.start(second.broker.inlets(), Servers.plain(), topics);
            try (staying) {
                tick(300, 600);
                awaitInbox(second.http, 301);
                tick(600, 900);
                leaving.close();
                tick(900, 1_000);
                Map<Boolean, List<Integer>> byPartition = awaitInbox(first.http, 1_000).stream()
                        .map(found -> found.at("/body/n").asInt())
                        .collect(Collectors.partitioningBy(n -> n % 2 == 0));
                assertThat(byPartition.values())
                        .allSatisfy(numbers ->
                                assertThat(numbers).hasSize(500).isSorted().doesNotHaveDuplicates());
            }
        }
    }

    @Test
    void takesTransactionsWholeAndShowsNoLagAfterThem() throws Exception {
        create("ledger", 1);
        Map<String, Set<String>> topics = Map.of("ledger", Set.of());
        producer.send(new ProducerRecord<>("ledger", "{\"n\":0}")).get();
        try (Embedded lone = Embedded.lone(Dialect.sqlite(folder.resolve("tamis.db")), folder);
                Admin admin = Servers.plain().admin();
                KafkaProducer<String, String> clerk = new KafkaProducer<>(
                        Map.of("bootstrap.servers", Servers.KAFKA.servers(), "transactional.id", "clerk"),
                        new StringSerializer(),
                        new StringSerializer())) {
            lone.http.subscribe("ann", "all", EVERYTHING);
            assertThatThrownBy(() -> TopicInlet.start(lone.broker.inlets(), resetting("by_duration:PT1H"), topics))
                    .hasMessageContaining("must be earliest or latest");
            clerk.initTransactions();
            clerk.beginTransaction();
            clerk.send(new ProducerRecord<>("ledger", "{\"n\":1}")).get();
            TopicInlet inlet = TopicInlet.start(lone.broker.inlets(), resetting("latest"), topics);
            try (inlet) {
                String file = "jdbc:sqlite:" + folder.resolve("tamis.db");
                Children.await(() -> Servers.query(file, "SELECT reached FROM inlets") != null, () -> "no inlet");
                clerk.send(new ProducerRecord<>("ledger", "{\"n\":2}")).get();
                clerk.commitTransaction();
                clerk.beginTransaction();
                clerk.send(new ProducerRecord<>("ledger", "{\"n\":3}")).get();
                clerk.abortTransaction();

                // Four records, and the markers of two transactions.
                String group = "tamis-" + lone.broker.inlets().brokerName().join() + "-consume";
                Children.await(() -> offsets(admin, group).contains(6L), () -> "at " + offsets(admin, group));
                assertThat(lone.http.inbox("ann"))
                        .map(found -> found.at("/body/n").asInt())
                        .containsExactly(1, 2);
            }
        }
    }

    private static KafkaSettings resetting(String to) {
        return new KafkaSettings(Servers.KAFKA.servers(), Map.of("auto.offset.reset", to));
    }

    private static List<Long> offsets(Admin admin, String group) {
        return admin
                .listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .values()
                .stream()
                .map(OffsetAndMetadata::offset)
                .toList();
    }

    private void tick(int from, int to) {
        IntStream.range(from, to)
                .forEach(n -> producer.send(new ProducerRecord<>("ticks", n % 2, null, "{\"n\":" + n + "}")));
        producer.flush();
    }

    private static List<JsonNode> awaitInbox(Http broker, int size) {
        Children.await(
                () -> broker.inbox("ann").size() >= size,
                () -> "there are only " + broker.inbox("ann").size());
        return broker.inbox("ann");
    }

    private static void create(String topic, int partitions) throws Exception {
        try (Admin admin = Servers.plain().admin()) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                    .all()
                    .get();
        }
    }
}
