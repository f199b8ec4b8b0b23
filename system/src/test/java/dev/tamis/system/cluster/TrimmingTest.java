package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.testing.Children;
import dev.tamis.testing.Postgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Retention on a cluster, where one node trims and stores postings, and the others follow. */
@Timeout(300)
class TrimmingTest {
    @TempDir
    Path folder;

    private final String database = Postgres.shared().newSchema();

    /** The second node never sees the first entries, so it cuts its segments elsewhere than the first does. */
    @Test
    void everyNodeTellsOfTheGapAndHasAllThatIsLeft() {
        try (Embedded first = node()) {
            first.http.subscribe("ann", "all", "{`filter`:`n > 0`}");
            first.http.publish("{`n`:1,`ballast`:`" + "x".repeat(300_000) + "`}");
            publish(first.http, 2, 10);
            Children.await(
                    () -> "0".equals(Servers.query(database, "SELECT count(*) FROM entries WHERE id = 1"))
                            && first.http.numbers("ann").size() == 9,
                    () -> "nothing was trimmed");
            try (Embedded second = node()) {
                publish(second.http, 11, 200);
                Children.await(
                        () -> Long.parseLong(
                                        Servers.query(database, "SELECT value FROM counters WHERE name = 'INDEXED'"))
                                > 150,
                        () -> "no postings were stored");
                for (Http node : List.of(first.http, second.http)) {
                    assertThat(node.numbers("ann"))
                            .isEqualTo(IntStream.rangeClosed(2, 200).boxed().toList());
                    assertThat(node.get("/v1/subscribers/ann/notifications")
                                    .get("gap")
                                    .asBoolean())
                            .isTrue();
                }
            }
        }
    }

    private static void publish(Http node, int from, int through) {
        node.publish(IntStream.rangeClosed(from, through)
                .mapToObj(n -> "{`n`:" + n + "}")
                .collect(Collectors.joining()));
    }

    private Embedded node() {
        var options = new Broker.Options(
                Dialect.postgresql(database),
                Http.ADMIN,
                Settings.DEFAULT,
                new SegmentSize(60, 1_000),
                new Retention(Duration.ofDays(1), 100_000),
                0);
        return Embedded.node(options, Servers.plain(), folder);
    }
}
