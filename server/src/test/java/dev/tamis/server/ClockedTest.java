package dev.tamis.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.log.Retention;
import dev.tamis.engine.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh broker, whose clock moves only when the test moves it. */
@Timeout(60)
abstract class ClockedTest {
    static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    static final String PAGE_ORIGIN = "https://page.example";

    @TempDir
    Path folder;

    Served served;
    Tenancy tenancy = Tenancy.DEFAULT;
    Retention retention = Retention.DEFAULT;

    /** Runs on whichever thread reads the clock. */
    volatile Runnable onClockRead = () -> {};

    private final AtomicReference<Instant> now = new AtomicReference<>(START);

    @BeforeEach
    void start() {
        InstantSource time = () -> {
            onClockRead.run();
            return now.get();
        };
        served = new Served(
                folder,
                tenancy,
                0,
                Settings.DEFAULT.withClock(time.withZone(ZoneOffset.UTC)),
                Set.of(PAGE_ORIGIN),
                retention);
    }

    @AfterEach
    void stop() {
        served.close();
    }

    void restart() {
        stop();
        start();
    }

    void pass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    /** Waits for the broker's upkeep to make a route answer with the status. */
    void await(String route, int status) {
        while (served.call(route).response().statusCode() != status) {
            LockSupport.parkNanos(50_000_000);
            if (Thread.interrupted()) {
                throw new AssertionError(route + " never answered " + status);
            }
        }
    }

    /** Waits until a delivery or a group stands as wanted, and skips the pauses before its retries. */
    void awaitStatus(String path, Predicate<JsonNode> wanted) {
        for (JsonNode status = served.call("GET " + path).json();
                !wanted.test(status);
                status = served.call("GET " + path).json()) {
            if (status.hasNonNull("nextAttemptAt")) {
                now.accumulateAndGet(
                        Instant.parse(status.get("nextAttemptAt").asText()), BinaryOperator.maxBy(Instant::compareTo));
            }
            LockSupport.parkNanos(10_000_000);
            if (Thread.interrupted()) {
                throw new AssertionError(path + " stays at " + status);
            }
        }
    }

    void awaitBacklog(String path, int backlog) {
        awaitStatus(path, status -> status.get("backlog").asInt() == backlog);
    }

    /** Publishes a batch of messages that have these values of {@code n}. */
    void publish(int... values) {
        served.publish(IntStream.of(values).mapToObj(n -> "{`n`:" + n + "}").collect(Collectors.joining("\n")))
                .is(201);
    }

    static List<Integer> values(JsonNode items) {
        return items.valueStream().map(item -> item.at("/body/n").asInt()).toList();
    }

    /** Returns the next event of a stream, with a blank between its lines. */
    static String event(Iterator<String> stream) {
        List<String> lines = new ArrayList<>();
        for (String line = stream.next(); lines.isEmpty() || !line.isEmpty(); line = stream.next()) {
            if (!line.isEmpty() && !line.startsWith(":")) {
                lines.add(line);
            }
        }
        return String.join(" ", lines);
    }
}
