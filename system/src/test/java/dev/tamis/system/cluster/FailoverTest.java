package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.testing.Children;
import dev.tamis.testing.Line;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL is copied, restored and failed over beneath running brokers. */
@Timeout(300)
class FailoverTest {
    private static Postgres primary;

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeAll
    static void startServer() throws IOException {
        primary = Postgres.apart();
    }

    @AfterAll
    static void removeServer() {
        primary.close();
    }

    @AfterEach
    void close() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    /** The old broker comes back only once its successor has counted past all that it knows. */
    @Test
    void aBrokerThatKnowsOfLostCommitsServesNothingMore() throws IOException {
        String ofCluster = primary.newSchema();
        String ofLone = primary.newSchema();
        Line line = keep(new Line(primary.port()));
        List<Embedded> old = List.of(node(via(ofCluster, line.port())), lone(via(ofLone, line.port())));
        old.forEach(broker -> subscribe(broker.http));
        Postgres lagging = keep(primary.copy());
        old.forEach(broker -> broker.http.publish("{`for`:`ann`}".repeat(10)));
        List<String> lost = old.stream()
                .map(broker ->
                        awaitInbox(broker.http, "ann", 10).get(9).get("cursor").asText())
                .toList();
        line.cut();

        List<Embedded> successors = List.of(node(via(ofCluster, lagging.port())), lone(via(ofLone, lagging.port())));
        for (Embedded successor : successors) {
            for (int i = 0; i < 30; i++) {
                successor.http.publish("{`for`:`bob`}");
            }
            successor.http.publish("{`for`:`ann`,`n`:1}");
        }
        line.mend(lagging.port());

        for (int i = 0; i < old.size(); i++) {
            assertThat(old.get(i).broker.halted().join()).hasMessageFindingMatch("lost commits|taken over");
            assertThat(old.get(i).http.status("GET /v1/subscribers/ann/notifications", ""))
                    .isEqualTo(503);
            Http successor = successors.get(i).http;
            awaitInbox(successor, "ann", 1);
            JsonNode page = successor.get("/v1/subscribers/ann/notifications?after=" + lost.get(i));
            assertThat(page.get("gap").asBoolean()).isTrue();
            assertThat(page.findValuesAsText("n")).containsExactly("1");
            assertThat(page.findValuesAsText("for")).containsExactly("ann");
        }
    }

    /** This node has no cause to halt: it heard of the lost commits only through Kafka, and so only in its matcher. */
    @Test
    void aNodeThatMissedTheLostCommitsKeepsNoTraceOfThemAndRepeatsNoId() throws IOException {
        String database = primary.newSchema();
        List<Line> lines = List.of(keep(new Line(primary.port())), keep(new Line(primary.port())));
        List<Embedded> nodes =
                lines.stream().map(line -> node(via(database, line.port()))).toList();
        JsonNode first = nodes.get(0)
                .http
                .await(
                        "/v1/cluster",
                        cluster -> cluster.get("nodes")
                                .valueStream()
                                .allMatch(node -> node.get("buckets").asInt() == Embedded.BUCKETS / 2))
                .at("/nodes/0");
        int dispatcher = first.get("dispatcher").asBoolean() ? 0 : 1;
        Embedded aware = nodes.get(dispatcher);
        Embedded unaware = nodes.get(1 - dispatcher);
        Line line = lines.get(1 - dispatcher);
        subscribe(aware.http);
        aware.http.awaitMatching();
        Postgres lagging = keep(primary.copy());
        line.cut();
        aware.http.call(
                "POST /v1/subscriptions",
                IntStream.range(0, 90)
                        .mapToObj(n -> "{`subscriber`:`ann`,`id`:`lost%d`,`filter`:`n > %d`}".formatted(n, n + 1))
                        .collect(Collectors.joining("\n")));
        String unplaced = "SELECT 1 FROM revisions WHERE sort = 'SUBSCRIPTION' AND bucket IS NULL";
        Children.await(() -> Servers.query(database, unplaced) == null, () -> "nothing is dispatched");
        String lost =
                aware.http.call("POST /v1/messages", "{`for`:`ann`}").get("id").asText();
        aware.close();
        line.mend(lagging.port());

        String next = unaware.http
                .call("POST /v1/messages", "{`for`:`ann`,`n`:1}")
                .get("id")
                .asText();

        assertThat(Long.parseLong(next)).isGreaterThan(Long.parseLong(lost));
        unaware.http.publish("{`for`:`bob`,`n`:99}");
        assertThat(unaware.http.numbers("ann")).containsExactly(1);
        assertThat(unaware.http.numbers("bob")).containsExactly(99);
        assertThat(unaware.broker.halted()).isNotDone();
    }

    @Test
    void aLostCommitIsNotAcknowledgedThoughItsTransactionIdWasUsedAgain() throws IOException {
        String database = primary.newSchema();
        Line line = keep(new Line(primary.port()));
        Embedded node = node(via(database, line.port()));
        node.http.awaitMatching();
        Postgres lagging = keep(primary.copy());
        Jdbi.create(database).useHandle(sql -> sql.createScript("""
                CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(300); END';
                CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON messages INITIALLY DEFERRED
                FOR EACH ROW EXECUTE FUNCTION stall()""").execute());

        CompletableFuture<HttpResponse<String>> inDoubt = node.http.send("POST /v1/messages", "{}");
        String stalled = "SELECT backend_xid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
        Children.await(() -> Servers.query(database, stalled) != null, () -> "the commit never began");
        long transaction = Long.parseLong(Servers.query(database, stalled));
        String copy = via(database, lagging.port());
        Jdbi.create(copy).useHandle(sql -> {
            while (sql.select("SELECT txid_current()").mapTo(long.class).one() < transaction) {}
        });
        assertThat(Servers.query(copy, "SELECT txid_status(" + transaction + ")"))
                .isEqualTo("committed");
        line.cut();
        line.mend(lagging.port());

        assertThat(inDoubt.join().statusCode()).isEqualTo(503);
        assertThat(Servers.query(copy, "SELECT count(*) FROM messages")).isEqualTo("0");
        Servers.query(database, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    }

    @Test
    void ofSeveralHostsOnlyThePrimaryIsUsedAndALosslessFailoverStopsNobody() throws IOException {
        Postgres first = keep(primary.copy());
        Postgres second = keep(first.synchronousStandby());
        String hosts = "127.0.0.1:%d,127.0.0.1:%d".formatted(second.port(), first.port());
        String ofCluster = first.newSchema().replace("127.0.0.1:" + first.port(), hosts);
        String ofLone = first.newSchema().replace("127.0.0.1:" + first.port(), hosts);
        List<Embedded> brokers = List.of(node(ofCluster), lone(ofLone));
        for (Embedded broker : brokers) {
            subscribe(broker.http);
            broker.http.publish("{`for`:`ann`}");
            awaitInbox(broker.http, "ann", 1);
        }

        first.crash();
        second.promote();

        for (Embedded broker : brokers) {
            broker.http.publish("{`for`:`ann`}");
            awaitInbox(broker.http, "ann", 2);
            assertThat(broker.broker.halted()).isNotDone();
        }
    }

    @Test
    void copiesThatUseTheSameKafkaLeaveTheOriginalAlone() throws Exception {
        String original = primary.newDatabase("original");
        Embedded live = node(original);
        subscribe(live.http);
        primary.run("pg_dump", "--format=custom", "--file=tamis.dump", "original");
        String restored = primary.newDatabase("restored");
        primary.run("pg_restore", "--no-owner", "--single-transaction", "--dbname=restored", "tamis.dump");
        String cloned = via(original, keep(primary.copy()).port());
        List<Embedded> all = List.of(live, node(restored), node(cloned));

        for (int n = 0; n < all.size(); n++) {
            all.get(n).http.publish("{`for`:`ann`,`n`:" + n + "}");
        }

        for (int n = 0; n < all.size(); n++) {
            assertThat(all.get(n).http.numbers("ann")).containsExactly(n);
        }
        assertThat(all).map(node -> node.broker.inlets().brokerName().join()).doesNotHaveDuplicates();
        try (Admin admin = Servers.plain().admin()) {
            String name = Servers.query(original, "SELECT name FROM cluster");
            assertThat(admin.listGroups().all().get())
                    .filteredOn(group -> group.groupId().startsWith(name))
                    .hasSize(3);
        }
    }

    private static void subscribe(Http broker) {
        Stream.of("ann", "bob").forEach(name -> broker.subscribe(name, "own", "{`filter`:`for = '" + name + "'`}"));
    }

    private static List<JsonNode> awaitInbox(Http broker, String subscriber, int size) {
        Children.await(() -> broker.inbox(subscriber).size() >= size, () -> "it has " + broker.inbox(subscriber));
        List<JsonNode> inbox = broker.inbox(subscriber);
        assertThat(inbox).hasSize(size);
        return inbox;
    }

    private static String via(String database, int port) {
        return database.replace(":" + primary.port() + "/", ":" + port + "/");
    }

    private Embedded node(String database) {
        return keep(Embedded.node(options(database), Servers.plain(), folder));
    }

    private Embedded lone(String database) {
        return keep(new Embedded(Broker.open(options(database), Tenancy.DEFAULT), folder));
    }

    private static Broker.Options options(String database) {
        return new Broker.Options(
                Dialect.postgresql(database),
                Http.ADMIN,
                Settings.DEFAULT,
                new SegmentSize(8, 1_000),
                Retention.DEFAULT,
                0);
    }

    /** Brokers close first, since they would wait for a server that has gone. */
    private <T extends AutoCloseable> T keep(T part) {
        if (part instanceof Embedded) {
            opened.addFirst(part);
        } else {
            opened.addLast(part);
        }
        return part;
    }
}
