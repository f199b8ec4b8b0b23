package dev.tamis.bench.section;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.bench.broker.Flood;
import dev.tamis.bench.broker.Site;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Readings of many rooms, each of which has a subscription that notifies on entering. They are published with their keys
 * to one broker, and without to another. The rooms report in a shuffled order, three times: some are hot, then more, then
 * none, so the matches of each round are known.
 */
final class Keyed {
    private static final int ROOMS = 100_000;
    private static final int ROUNDS = 3;
    private static final int BATCH = 500;
    private static final int BATCH_CONNECTIONS = 4;
    private static final Duration WARM_UP = Duration.ofSeconds(20);
    private static final Duration TIMED = Duration.ofSeconds(10);

    private final Trial trial;
    private final List<Integer> rooms =
            new ArrayList<>(IntStream.range(0, ROOMS).boxed().toList());

    Keyed(Trial trial) {
        this.trial = trial;
        Collections.shuffle(rooms, new Random(1));
    }

    Row singly() throws IOException {
        return row("keyed messages, against the same without keys", 1, Flood.CONNECTIONS)
                .must(Must.atLeast(0.33));
    }

    Row inBatches() throws IOException {
        return row(
                        "keyed messages in batches of " + BATCH + ", against the same without keys",
                        BATCH,
                        BATCH_CONNECTIONS)
                .must(Must.atLeast(0.33));
    }

    private Row row(String measure, int batch, int connections) throws IOException {
        List<byte[]> bodies = IntStream.range(0, ROUNDS * ROOMS / batch)
                .mapToObj(request -> messagesOf(request, batch)
                        .mapToObj(this::reading)
                        .collect(Collectors.joining("\n"))
                        .getBytes(UTF_8))
                .toList();
        IntPredicate enters = number -> isHot(number) && (number < ROOMS || !isHot(number - ROOMS));
        return Row.ratio(
                measure,
                rate("?keyBy=room", bodies, batch, connections, enters),
                rate("", bodies, batch, connections, this::isHot));
    }

    private Figure rate(String query, List<byte[]> bodies, int batch, int connections, IntPredicate notifies)
            throws IOException {
        try (var site = new Site()) {
            site.load(IntStream.range(0, ROOMS).mapToObj("""
                            {"subscriber":"u%1$d","id":"hot","filter":"room = 'r%1$d' AND temp > 55","on":"enter"}
                            """::formatted).collect(Collectors.joining()));
            try (var flood = new Flood(site.server(), query, bodies, connections)) {
                Figure requests = flood.rate(
                        trial.timer().lengthened(WARM_UP), trial.timer().lengthened(TIMED));
                flood.finish(request ->
                        (int) messagesOf(request, batch).filter(notifies).count());
                return new Figure(batch * requests.value(), requests.noise(), requests.unit());
            }
        }
    }

    private static IntStream messagesOf(int request, int batch) {
        return IntStream.range(request * batch, (request + 1) * batch);
    }

    private String reading(int number) {
        return "{\"room\":\"r%d\",\"temp\":%d,\"humidity\":%d,\"n\":%d}"
                .formatted(rooms.get(number % ROOMS), isHot(number) ? 60 : 20, number % 97, number);
    }

    private boolean isHot(int number) {
        int round = number / ROOMS;
        return round < ROUNDS - 1 && rooms.get(number % ROOMS) % 4 <= round;
    }
}
