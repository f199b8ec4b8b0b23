package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.cli.Tamis;
import dev.tamis.testing.Children;
import dev.tamis.testing.Node;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No message and no subscription stops a cluster of small nodes, or costs another subscriber a notification. */
@Timeout(600)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LimitsTest {
    private static final int BYSTANDERS = 30;

    private final String database = Postgres.shared().newSchema();
    private final List<Node> nodes = new ArrayList<>();
    private Path folder;
    private Http http;

    @BeforeAll
    void start(@TempDir Path made) throws IOException {
        folder = made;
        Files.writeString(folder.resolve("kafka.properties"), "session.timeout.ms=60000\nheartbeat.interval.ms=300\n");
        startNodes();
        for (int i = 0; i < BYSTANDERS; i++) {
            http.subscribe("b" + i, "s", "{`filter`:`k = 1 AND n + " + i + " > 0`}");
        }
    }

    @AfterAll
    void stop() {
        nodes.forEach(Node::close);
    }

    @Test
    @Order(1)
    void largeMessagesReachAllWhoseConditionsFit() {
        http.subscribe("counter", "s", "{`filter`:`count(v) = 7`}");
        http.subscribe("reader", "s", "{`filter`:`t CONTAINS 'b'`}");

        http.publish("{`k`:1,`v`:[" + "1,".repeat(4_000_000) + "1],`n`:1}");
        http.publish("{`k`:1,`t`:`" + "a b ".repeat(7_250_000) + "`,`n`:2}");
        http.awaitMatching();

        assertThat(Servers.query(database, "SELECT string_agg(matches::text, ' ' ORDER BY id) FROM messages"))
                .isEqualTo(BYSTANDERS + " " + BYSTANDERS);
        assertThat(Servers.query(database, "SELECT max(bytes) > 29000000 FROM entries"))
                .isEqualTo("t");
        assertThat(page("counter").has("gap")).isTrue();
        assertThat(page("reader").has("gap")).isTrue();
    }

    @Test
    @Order(2)
    void subscriptionsAreRefusedBeforeTheyFillANode() {
        String list =
                IntStream.range(0, 50_000).mapToObj(n -> "'%1$d." + n + "'").collect(Collectors.joining(","));
        IntFunction<Integer> put = n -> http.status(
                "PUT /v1/subscribers/hog/subscriptions/s" + n,
                "{`filter`:`f IN (" + list.replace("%1$d", "" + n) + ")`}");
        int accepted = 0;
        while (put.apply(accepted) == 201) {
            accepted++;
        }

        assertThat(accepted).isBetween(2, 12);
        assertThat(put.apply(accepted)).isEqualTo(409);
        http.publish("{`f`:`0.7`,`n`:3}");
        assertThat(http.numbers("hog")).containsExactly(3);
        http.call("DELETE /v1/subscribers/hog", "");
        Children.await(() -> put.apply(0) == 201, () -> "the memory stays taken");
        http.call("DELETE /v1/subscribers/hog", "");
    }

    @Test
    @Order(3)
    void aTenantsWorkIsMeteredWhereverItIsDone() {
        Http tenant = http.as(http.call("PUT /v1/subscribers/slow", "{`quotas`:{`work`:1}}")
                .get("token")
                .asText());
        String costly = IntStream.range(900, 950)
                .mapToObj(n -> "(price * 9e999) % 7e-" + n + " = 1")
                .collect(Collectors.joining(" OR "));
        tenant.subscribe("slow", "s", "{`filter`:`ANY items (" + costly + ")`}");

        http.publish("{`items`:[" + "{`price`:3},".repeat(50_000) + "{}]}");
        http.awaitMatching();

        for (Node node : nodes) {
            new Http(node.url())
                    .await(
                            "/v1/subscribers/slow/subscriptions/s",
                            saved -> saved.at("/status/suspended").asBoolean());
        }
        assertThat(page("slow").has("gap")).isTrue();
    }

    @Test
    @Order(4)
    void readinessFailsWhileMatchingIsStuck() {
        http.subscribe("everything", "s", "{`filter`:`TRUE`}");
        http.awaitMatching();
        nodes.get(1).signal("STOP");
        http.subscribe("everything", "t", "{`filter`:`n = 4`}");
        http.call("PATCH /v1/subscribers/everything/context", "{`x`:1}");
        http.publish("{`n`:4}");

        Children.await(() -> http.status("GET /readyz", "") == 503, () -> "it stays ready");
        nodes.get(1).signal("CONT");
        Children.await(() -> http.status("GET /readyz", "") == 200, () -> "it does not recover");
        assertThat(http.numbers("everything")).containsExactly(4);
    }

    @Test
    @Order(5)
    void whatNoLongerCompilesIsLeftOut() {
        http.subscribe("wordy", "s", "{`filter`:`n = 5 AND NOT t = '" + "x".repeat(200) + "'`}");
        http.awaitMatching();
        for (Node node : nodes) {
            assertThat(node.process().isAlive()).as(node.log()).isTrue();
            node.process().destroy();
        }
        nodes.forEach(node -> node.process().onExit().join());
        nodes.clear();

        startNodes("--max-condition-length=100");
        http.publish("{`n`:5}");

        assertThat(http.numbers("everything")).containsExactly(4, 5);
        assertThat(http.await("/v1/subscribers/wordy/subscriptions/s", saved -> saved.has("status"))
                        .at("/status/lastCause")
                        .asText())
                .contains("limit of 100 characters");
        assertThat(page("wordy").has("gap")).isTrue();
    }

    private JsonNode page(String subscriber) {
        return http.get("/v1/subscribers/" + subscriber + "/notifications");
    }

    /** Running out of memory ends a node, so that the test cannot overlook it. */
    private void startNodes(String... more) {
        List<String> options = new ArrayList<>(List.of(more));
        options.addAll(List.of(
                "--port=0",
                "--kafka=" + Servers.KAFKA.servers(),
                "--kafka-config=" + folder.resolve("kafka.properties"),
                "--database=" + database,
                "--buckets=" + Embedded.BUCKETS));
        for (int i = 0; i < (more.length == 0 ? 2 : 1); i++) {
            List<String> java = Children.java("-Xmx256m", "-XX:+ExitOnOutOfMemoryError", Tamis.class.getName());
            nodes.add(new Node(java, folder.resolve("node" + i + more.length), Http.ADMIN, options));
        }
        nodes.forEach(Node::url);
        http = new Http(nodes.get(0).url());
    }
}
