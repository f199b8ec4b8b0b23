package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.store.Dialect;
import java.io.IOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** About 100 messages a second, with churn and a minute's retention, leave heap and disk as they were. */
@EnabledIfSystemProperty(named = "tamis.soak", matches = "\\d+", disabledReason = "give its minutes as -Dtamis.soak=30")
class SoakTest {
    private static final int MINUTES = Integer.getInteger("tamis.soak", 0);
    private static final double MEGABYTE = 1e6;

    @Test
    void staysFlat(@TempDir Path folder) throws Exception {
        List<Long> heap = new ArrayList<>();
        List<Long> disk = new ArrayList<>();
        try (Victim broker = new Victim(folder.resolve("data"), 128, "--retention", "60s").start();
                // Idempotency keys are left out, since they are kept for a day whatever the retention.
                Clients clients = new Clients(broker, Duration.ofMillis(100)).start(1, 0, 4)) {
            Instant start = Instant.now();
            int visitors = 0;
            for (int minute = 1; minute <= MINUTES; minute++) {
                while (Instant.now().isBefore(start.plusSeconds(60L * minute))) {
                    visit(broker, clients, visitors++);
                }
                heap.add(broker.liveHeap());
                long subscriptions = subscriptionBytes(broker);
                disk.add(broker.diskBytes() - subscriptions);
                System.out.printf(
                        "minute %d: heap %.2f MB, disk %.2f MB and %.2f MB of subscriptions, %d batches, %d visitors%n",
                        minute,
                        heap.get(minute - 1) / MEGABYTE,
                        disk.get(minute - 1) / MEGABYTE,
                        subscriptions / MEGABYTE,
                        clients.accepted.get(),
                        visitors);
            }
            assertThat(broker.log()).doesNotContain("WARN", "ERROR");
            System.out.println(clients.verify());
        }
        assertFlat("heap", heap);
        assertFlat("disk", disk);
    }

    /** A subscriber comes, uses each language and its context, drops a stream, and is deleted. */
    private static void visit(Victim broker, Clients clients, int number) throws IOException {
        String path = "/v1/subscribers/visitor" + number;
        List<String> conditions = List.of(
                "\"filter\":\"value < $limit AND text NOT LIKE '%x" + number + "%'\"",
                "\"filter\":\"field" + number + " = 'text" + number + "'\"",
                "\"pattern\":{\"value\":[" + number % 100 + "]}",
                "\"xpath\":\"/a" + number + "/b[c = " + number + "]\"");
        for (int i = 0; i < conditions.size(); i++) {
            broker.call("PUT " + path + "/subscriptions/s" + i, "{" + conditions.get(i) + "}");
        }
        broker.call("PATCH " + path + "/context", "{\"limit\":" + number % 100 + "}");
        var stream = broker.send("GET " + path + "/stream", new byte[0], BodyHandlers.ofInputStream());
        clients.await(clients.accepted, 30);
        stream.body().close();
        broker.call("DELETE " + path, "");
    }

    /** These are counted apart, since a deleted one keeps its row for an hour longer than the retention. */
    private static long subscriptionBytes(Victim broker) throws SQLException {
        try (Connection connection =
                        Dialect.sqliteReader(broker.data.resolve("tamis.db")).getConnection();
                Statement statement = connection.createStatement();
                ResultSet sum =
                        statement.executeQuery("SELECT sum(pgsize) FROM dbstat WHERE name LIKE '%subscriptions%'")) {
            assertThat(sum.next()).isTrue();
            return sum.getLong(1);
        }
    }

    /** The first third warms up. Peaks are compared, since the log's newest segment fills and empties. */
    private static void assertFlat(String what, List<Long> samples) {
        int third = samples.size() / 3;
        long middle = samples.subList(third, 2 * third).stream().reduce(0L, Math::max);
        long last = samples.subList(2 * third, samples.size()).stream().reduce(0L, Math::max);
        assertThat(last).as("%s by the minute: %s", what, samples).isLessThan(middle + middle / 20);
    }
}
