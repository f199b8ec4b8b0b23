package dev.tamis.broker.local;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.StartFailure;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.testing.Postgres;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What only a database across a network brings: outages, rivals and passwords. */
@Tag("once")
@Timeout(120)
class PostgresTest {
    private final Postgres server = Postgres.shared();
    private final String url = server.newSchema();
    private final Relay relay = new Relay(server.port());
    private final String relayed = url.replace(":" + server.port() + "/", ":" + relay.port() + "/")
            + "&sslmode=disable&preferQueryMode=simple";
    private final List<Broker> brokers = new ArrayList<>();

    PostgresTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        brokers.forEach(Broker::close);
        relay.close();
    }

    @Test
    void takesOneBrokerAtATime() {
        Broker first = open(url);
        assertThatThrownBy(() -> open(url)).isInstanceOf(StartFailure.class).hasMessageContaining("another broker");
        subscribe(first, "a", "n = 1");
        first.close();

        assertThat(matches(open(url), 1)).isEqualTo(1);
    }

    @Test
    void aCommitWhoseAnswerIsLostCountsInTheMatcherToo() {
        Broker broker = open(relayed);
        relay.loseNextCommit(Relay.Loss.ANSWER);
        subscribe(broker, "a", "n = 1");

        assertThat(relay.hasLostIt()).isTrue();
        assertThat(stored(broker)).hasSize(1);
        assertThat(matches(broker, 1)).isEqualTo(1);
    }

    @Test
    void aCommitThatIsLostCountsNowhere() {
        Broker broker = open(relayed);
        relay.loseNextCommit(Relay.Loss.REQUEST);
        assertThatThrownBy(() -> subscribe(broker, "a", "n = 1")).hasCauseInstanceOf(Refusal.class);
        subscribe(broker, "b", "n = 2");

        assertThat(stored(broker)).hasSize(1);
        assertThat(matches(broker, 1)).isZero();
        assertThat(matches(broker, 2)).isEqualTo(1);
    }

    @Test
    void refusesDuringAnOutageAndGoesOnAfterIt() throws InterruptedException {
        Broker broker = open(url);
        subscribe(broker, "a", "n = 1");
        server.crash();
        try {
            assertThatThrownBy(() -> subscribe(broker, "a", "n = 2")).hasCauseInstanceOf(Refusal.class);
            assertThatThrownBy(() -> stored(broker)).hasMessageContaining("does not answer");
        } finally {
            server.start();
        }

        assertThat(matches(broker, 1)).isEqualTo(1);
        assertThat(matches(broker, 2)).isZero();
        awaitNewLockHolder(0);
        assertThat(broker.halted()).isNotDone();
    }

    @Test
    void takesItsLockBackFromItsOwnDeadConnection() throws Exception {
        Broker broker = open(relayed);
        int before = awaitNewLockHolder(0);
        relay.cut();
        relay.mend();

        awaitNewLockHolder(before);
        assertThat(matches(broker, 1)).isZero();
        assertThat(broker.halted()).isNotDone();
    }

    @Test
    void haltsIfAnotherBrokerCameWhileItWasCutOff() throws IOException {
        Broker old = open(relayed);
        relay.cut();
        relay.tellServer();
        Broker successor = open(url);
        relay.mend();

        assertThatThrownBy(() -> subscribe(old, "a", "n = 1")).hasCauseInstanceOf(Refusal.class);
        assertThat(old.halted().join()).hasMessageContaining("another");
        assertThat(matches(successor, 1)).isZero();
    }

    @Test
    void aScanFetchesRowsAsTheyAreRead() {
        try (Database database = Database.open(Dialect.postgresql(url))) {
            int first = database.read(sql -> sql.select("SELECT 5000 / (5000 - n) FROM generate_series(0, 5000) n")
                    .mapTo(int.class)
                    .first());
            assertThat(first)
                    .as("the last row, a division by zero, is never reached")
                    .isEqualTo(1);
        }
    }

    @Test
    void sortsIdsAsSqliteDoesAndRefusesANul() {
        Broker broker = open(url);
        List.of("a", "B", "é", "z").forEach(id -> subscribe(broker, id, "TRUE"));

        assertThat(String.join("", stored(broker))).containsSubsequence("\"B\"", "\"a\"", "\"z\"", "\"é\"");
        assertThatThrownBy(broker.subscriptions().get(ADMINISTRATOR, "ann", "a\0")::join)
                .hasCauseInstanceOf(Refusal.class);
    }

    @Test
    void aDumpOfARunningBrokerCanBeRestored() {
        Broker running = open(server.newDatabase("original"));
        subscribe(running, "a", "n = 1");
        matches(running, 1);
        server.run("pg_dump", "--format=custom", "--file=tamis.dump", "original");
        matches(running, 1);

        String copy = server.newDatabase("restored");
        server.run("pg_restore", "--no-owner", "--single-transaction", "--dbname=restored", "tamis.dump");
        Broker restored = open(copy);
        Query all = new Query(OptionalLong.empty(), 10, 1 << 20, Duration.ZERO);
        assertThat(restored.inboxes()
                        .read(ADMINISTRATOR, new Inbox("ann", Delivery.INBOX), all)
                        .join()
                        .notifications())
                .hasSize(1);
        assertThat(matches(restored, 1)).isEqualTo(1);
    }

    @Test
    void takesTheParametersOfPsql() {
        String psql = "postgresql://?host=127.0.0.1,127.0.0.1&port=%d&dbname=postgres&user=tamis&password=%s"
                .formatted(server.port(), server.password());
        String more = "&connect_timeout=10&application_name=a%20shop&target_session_attrs=read-write&keepalives=1"
                + "&keepalives_idle=77&tcp_user_timeout=9000&channel_binding=prefer&gssencmode=disable"
                + "&client_encoding=UTF8&sslmode=disable&options=-c%20work_mem%3D5MB";

        try (var sql = Jdbi.open(Dialect.postgresql(psql + more).source())) {
            assertThat(List.of("application_name", "tcp_keepalives_idle", "work_mem"))
                    .map(name -> sql.select("SHOW " + name).mapTo(String.class).one())
                    .containsExactly("a shop", "77", "5MB");
        }
        assertThatThrownBy(() -> open(psql + "&connect_timeout=soon"))
                .hasMessage("connect_timeout in the database's URL must be a whole number");
        assertThatThrownBy(() -> open(psql + "&sslcrl=revoked.pem")).hasMessageContaining("sslcrl");
    }

    @Test
    @Timeout(60) // Half of what a statement may take.
    void givesUpOnASilentHostAndGivesTheNextItsOwnTime() throws IOException {
        try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            var database =
                    Jdbi.create(Dialect.postgresql(url.replace("//", "//127.0.0.1:" + silent.getLocalPort() + ",")
                                    + "&sslmode=disable&connect_timeout=2&socketFactory=" + FarSockets.class.getName())
                            .source());

            database.useHandle(sql -> assertThat(sql.select("SELECT inet_server_port()")
                            .mapTo(int.class)
                            .one())
                    .isEqualTo(server.port()));
            database.open().close();

            assertThat(FarSockets.PORTS).containsExactly(silent.getLocalPort(), server.port(), server.port());
        }
    }

    @Test
    void needsNoSuperuserToTellWhereTheDataIs() {
        Jdbi.create(url).useHandle(sql -> {
            sql.execute("CREATE ROLE plain LOGIN PASSWORD 'plain'");
            sql.execute("CREATE DATABASE plain OWNER plain");
        });
        Broker broker = open("postgresql://plain:plain@127.0.0.1:" + server.port());
        assertThat(broker.inlets().brokerName().join()).matches("\\w{10}-\\p{XDigit}{8}");
    }

    @Test
    void neverShowsThePassword() throws SQLException {
        String place = "127.0.0.1:" + server.port();
        for (String wrong : List.of(
                "jdbc:postgresql://" + place + "/postgres?user=tamis&password=hush",
                "jdbc:postgresql://" + place + "/postgres?user=tamis&password=a&hush",
                "jdbc:postgresql://" + place + "/postgres?user=tamis&password=%hush",
                "jdbc:postgresql://" + place + "/postgres;password=hush",
                "jdbc:postgresql://" + place + "?password=hush",
                "postgres://tamis:hush@" + place + "/postgres",
                "postgres://tamis:a/hush@" + place + "/postgres",
                "jdbc:mysql://" + place + "/postgres?password=hush")) {
            assertThatThrownBy(() -> open(wrong))
                    .isInstanceOf(StartFailure.class)
                    .satisfies(failure -> {
                        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                            assertThat(cause.toString()).doesNotContain("hush");
                        }
                    });
        }
        Dialect right = Dialect.postgresql("postgresql://tamis:" + server.password() + "@" + place + "/postgres");
        try (Connection connection = right.source().getConnection()) {
            assertThat(connection.getMetaData().getURL()).doesNotContain(server.password());
        }
    }

    private Broker open(String database) {
        Broker broker = Broker.open(
                new Broker.Options(Dialect.postgresql(database), "secret", Settings.DEFAULT), Tenancy.DEFAULT);
        brokers.add(broker);
        return broker;
    }

    private int awaitNewLockHolder(int earlier) throws InterruptedException {
        String query = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted AND pid <> ?"
                + " AND objid = current_schema()::regnamespace";
        try (var sql = Jdbi.open(url)) {
            while (sql.select(query, earlier).mapTo(int.class).findOne().isEmpty()) {
                Thread.sleep(20);
            }
            return sql.select(query, earlier).mapTo(int.class).one();
        }
    }

    private static void subscribe(Broker broker, String id, String filter) {
        Definition condition = Definition.of(Language.FILTER, filter);
        broker.subscriptions()
                .put(ADMINISTRATOR, new SubscriptionEntry("ann", id, condition, Delivery.INBOX))
                .join();
    }

    private static List<String> stored(Broker broker) {
        return broker.subscriptions().export(ADMINISTRATOR, null).join().subscriptions();
    }

    private static long matches(Broker broker, int n) {
        Payload message = Payload.of(("{\"n\":" + n + "}").getBytes(StandardCharsets.UTF_8));
        return broker.messages()
                .publish(ADMINISTRATOR, new Publication(message, null))
                .join()
                .matches();
    }
}
