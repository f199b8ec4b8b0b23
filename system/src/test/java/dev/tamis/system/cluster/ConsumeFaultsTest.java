package dev.tamis.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.inlet.Inlets;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cli.Tamis;
import dev.tamis.cluster.inlet.TopicInlet;
import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.testing.Children;
import dev.tamis.testing.Node;
import dev.tamis.testing.Postgres;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What befalls a topic that is consumed, or the broker that consumes it. */
@Timeout(300)
class ConsumeFaultsTest {
    @TempDir
    Path folder;

    private final Admin admin = Servers.plain().admin();
    private final List<TopicInlet> started = new ArrayList<>();
    private String database;
    private Embedded lone;

    @BeforeEach
    void start() {
        database = Postgres.shared().newSchema();
        lone = Embedded.lone(Dialect.postgresql(database), folder);
        lone.http.subscribe("ann", "all", "{`filter`:`n >= 0`}");
    }

    @AfterEach
    void stop() {
        stopConsuming();
        lone.close();
        admin.close();
    }

    @Test
    void aCompressedBacklogLargerThanTheHeapIsPublishedWhole() throws Exception {
        create("packed", 8);
        String padding = "a".repeat(30_000);
        send(IntStream.range(0, 4_400)
                .mapToObj(n -> record("packed", n % 8, null, "{\"n\":" + n + ",\"p\":\"" + padding + "\"}")));

        List<String> options = List.of("--port=0", "--consume=packed", "--consume-from=" + Servers.KAFKA.servers());
        try (Node node = new Node(
                Children.java("-Xmx128m", Tamis.class.getName()), folder.resolve("small"), Http.ADMIN, options)) {
            Http small = new Http(node.url());
            Children.await(() -> total(small, "offset") == 4_400, node::log);

            assertThat(metrics(small)).contains("tamis_messages_total 4400.0");
            assertThat(node.log()).doesNotContain("heap space");
        }
    }

    @Test
    void noFailureOfTheBrokersOwnSkipsARecordAndTheLagShowsMeanwhile() throws Exception {
        create("shaky", 2);
        send(IntStream.range(0, 200).mapToObj(n -> record("shaky", n % 2, null, "{\"n\":" + n + "}")));
        List<Supplier<Object>> faults = List.of(
                () -> CompletableFuture.failedFuture(new IllegalStateException("the database is away")),
                () -> {
                    throw new OutOfMemoryError("in this thread");
                },
                () -> CompletableFuture.failedFuture(new StackOverflowError("in another")));
        AtomicInteger calls = new AtomicInteger();
        AtomicBoolean failing = new AtomicBoolean(true);
        Inlets shaky = (Inlets) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Inlets.class},
                (proxy, method, arguments) -> method.getName().equals("publish") && failing.get()
                        ? faults.get(calls.getAndIncrement() % faults.size()).get()
                        : method.invoke(lone.broker.inlets(), arguments));
        started.add(TopicInlet.start(shaky, Servers.plain(), Map.of("shaky", Set.of())));

        Children.await(() -> calls.get() >= faults.size() && total(lone.http, "lag") == 200, () -> calls + " calls");
        assertThat(metrics(lone.http)).contains("tamis_consumed_lag{partition=\"1\",topic=\"shaky\"} 100.0");
        failing.set(false);

        assertThat(await(200))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 200).boxed().toList());
        assertThat(hasGap()).isFalse();
    }

    @Test
    void aTopicThatIsMadeAnewOrGainsAPartitionIsReadFromItsStart() throws Exception {
        create("anew", 1);
        send("anew", 0, 1);
        KafkaSettings latest = new KafkaSettings(Servers.KAFKA.servers(), Map.of("auto.offset.reset", "latest"));
        consume(latest, "anew");
        Children.await(() -> total(lone.http, "offset") == 1, () -> "no inlet");
        send("anew", 1, 3);
        await(2);

        recreate("anew");
        send("anew", 10, 15);
        await(7);
        assertThat(hasGap()).isTrue();

        stopConsuming();
        recreate("anew");
        send("anew", 20, 27);
        consume(latest, "anew");
        await(14);

        stopConsuming();
        admin.createPartitions(Map.of("anew", NewPartitions.increaseTo(2)))
                .all()
                .get();
        send(Stream.of(record("anew", 1, null, "{\"n\":30}")));
        consume(latest, "anew");
        assertThat(await(15)).containsExactly(1, 2, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 25, 26, 30);
    }

    @Test
    void retentionThatPassesThePositionIsAGap() throws Exception {
        create("brief", 1);
        send("brief", 0, 2);
        consume(Servers.plain(), "brief");
        await(2);
        stopConsuming();
        send("brief", 2, 6);
        deleteBefore("brief", 2);
        consume(Servers.plain(), "brief");
        await(6);
        assertThat(hasGap()).isFalse();

        stopConsuming();
        send("brief", 6, 10);
        deleteBefore("brief", 8);
        consume(Servers.plain(), "brief");

        assertThat(await(8)).containsExactly(0, 1, 2, 3, 4, 5, 8, 9);
        assertThat(hasGap()).isTrue();
        assertThat(metrics(lone.http)).contains("tamis_consumed_gaps_total{partition=\"0\",topic=\"brief\"} 1.0");
    }

    /** One crash serves three cases: a broker that is running, one that is not, and one whose epochs tell nothing. */
    @Test
    void aLogThatWasCutAndHasGrownAgainIsReadFromTheCut() throws Exception {
        List<String> topics = List.of("cut-live", "cut-away", "cut-restored");
        List<Long> sizes = new ArrayList<>();
        for (String topic : topics) {
            create(topic, 1);
            send(topic, 0, 2);
            sizes.add(Files.size(segment(topic)));
            send(topic, 2, 5);
        }
        consume(Servers.plain(), topics.toArray(String[]::new));
        await(15);
        stopConsuming();
        consume(Servers.plain(), "cut-live");
        send("cut-live", 5, 6);
        await(16);

        Servers.KAFKA.crash();
        for (int i = 0; i < topics.size(); i++) {
            try (FileChannel log = FileChannel.open(segment(topics.get(i)), StandardOpenOption.WRITE)) {
                log.truncate(sizes.get(i));
            }
        }
        Servers.KAFKA.start();
        // Timestamps that go back leave only the epochs to go by.
        for (String topic : topics.subList(0, 2)) {
            send(IntStream.range(10, 17)
                    .mapToObj(n ->
                            new ProducerRecord<>(topic, 0, 1_000L + n, (byte[]) null, bytes("{\"n\":" + n + "}"))));
        }
        send("cut-restored", 10, 17);
        await(23);
        stopConsuming();
        Servers.query(
                database,
                "UPDATE inlets SET witness = regexp_replace(witness, '^\\d+', '-1') WHERE topic = 'cut-restored' RETURNING name");
        consume(Servers.plain(), topics.toArray(String[]::new));
        await(37);

        Map<String, List<Integer>> byTopic = lone.http.inbox("ann").stream()
                .collect(Collectors.groupingBy(
                        found -> found.at("/headers/kafka-topic").asText(),
                        Collectors.mapping(found -> found.at("/body/n").asInt(), Collectors.toList())));
        assertThat(byTopic.get("cut-live")).containsExactly(0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15, 16);
        assertThat(byTopic.get("cut-away"))
                .containsExactly(0, 1, 2, 3, 4, 10, 11, 12, 13, 14, 15, 16)
                .isEqualTo(byTopic.get("cut-restored"));
        assertThat(total(lone.http, "gaps")).isEqualTo(3);
    }

    @Test
    void framedJsonAndBinaryKeysAreReadAndWhatIsRefusedIsKept() throws Exception {
        create("mixed", 1);
        byte[] framed = ByteBuffer.allocate(12)
                .put((byte) 0)
                .putInt(42)
                .put(bytes("{\"n\":1}"))
                .array();
        send(Stream.of(
                new ProducerRecord<>("mixed", new byte[] {-1}, framed),
                record("mixed", 0, bytes("k"), "not JSON"),
                record("mixed", 0, new byte[] {-2}, "{\"n\":2}"),
                new ProducerRecord<>("mixed", new byte[] {0, 0, 0, 0, 7, -1, 2}),
                record("mixed", 0, bytes("base64:/w=="), "{\"n\":3}")));
        consume(Servers.plain(), "mixed");

        assertThat(await(3)).containsExactly(1, 2, 3);
        List<JsonNode> inbox = lone.http.inbox("ann");
        assertThat(inbox.get(0).at("/headers/kafka-schema-id").asText()).isEqualTo("42");
        assertThat(inbox)
                .map(found -> found.at("/headers/kafka-key").asText())
                .startsWith("base64:/w==", "base64:/g==")
                .doesNotHaveDuplicates();
        JsonNode page = lone.http.get("/v1/consumed/refused?limit=1");
        assertThat(page.at("/records/0").toString())
                .contains("\"offset\":1,", "\"cause\":\"line 1", "\"kafka-key\":\"k\"", "\"value\":\"not JSON\"");
        assertThat(lone.http
                        .get("/v1/consumed/refused?after=" + page.get("next").asText())
                        .get("records"))
                .map(refused -> refused.get("valueBase64").asText())
                .containsExactly("AAAAAAf/Ag==");
        assertThat(metrics(lone.http))
                .contains(
                        "tamis_consumed_records_total{partition=\"0\",result=\"published\",topic=\"mixed\"} 3.0",
                        "tamis_consumed_records_total{partition=\"0\",result=\"refused\",topic=\"mixed\"} 2.0");
    }

    private void consume(KafkaSettings kafka, String... topics) {
        started.add(TopicInlet.start(
                lone.broker.inlets(),
                kafka,
                Stream.of(topics).collect(Collectors.toMap(name -> name, name -> Set.of()))));
    }

    private void stopConsuming() {
        started.forEach(TopicInlet::close);
        started.clear();
    }

    private List<Integer> await(int count) {
        Children.await(
                () -> lone.http.inbox("ann").size() >= count, () -> numbers().toString());
        return numbers();
    }

    private List<Integer> numbers() {
        return lone.http.inbox("ann").stream()
                .map(found -> found.at("/body/n").asInt())
                .toList();
    }

    /** A page ends before a gap, so that the next one starts with it. */
    private boolean hasGap() {
        JsonNode first =
                lone.http.get("/v1/subscribers/ann/notifications?limit=1000").get("notifications");
        String last = first.get(first.size() - 1).get("cursor").asText();
        return lone.http
                .get("/v1/subscribers/ann/notifications?after=" + last)
                .path("gap")
                .asBoolean();
    }

    private void create(String topic, int partitions) throws ExecutionException, InterruptedException {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    private void recreate(String topic) throws ExecutionException, InterruptedException {
        admin.deleteTopics(List.of(topic)).all().get();
        create(topic, 1);
        // Kafka's broker learns of it a moment after its controller.
        Thread.sleep(500);
    }

    private void deleteBefore(String topic, long offset) throws ExecutionException, InterruptedException {
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    private static long total(Http broker, String key) {
        return broker.get("/v1/consumed").findValues(key).stream()
                .mapToLong(JsonNode::asLong)
                .sum();
    }

    private static String metrics(Http broker) {
        return broker.send("GET /metrics", "").join().body();
    }

    private static Path segment(String topic) {
        return Servers.KAFKA.data().resolve(topic + "-0").resolve("0".repeat(20) + ".log");
    }

    private static void send(String topic, int from, int to) {
        send(IntStream.range(from, to).mapToObj(n -> record(topic, 0, null, "{\"n\":" + n + "}")));
    }

    private static void send(Stream<ProducerRecord<byte[], byte[]>> records) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                Servers.KAFKA.servers(),
                "compression.type",
                "zstd",
                "batch.size",
                1 << 19,
                "enable.idempotence",
                false,
                "max.in.flight.requests.per.connection",
                1);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            records.forEach(producer::send);
        }
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, int partition, byte[] key, String value) {
        return new ProducerRecord<>(topic, partition, key, bytes(value));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
