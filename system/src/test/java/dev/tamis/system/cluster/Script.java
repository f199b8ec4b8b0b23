package dev.tamis.system.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Seeded requests of every kind that bears on matching. Each can be sent twice without harm. */
final class Script {
    static final int SUBSCRIBERS = 12;

    record Request(String route, String body, String... headers) {
        JsonNode sendTo(Http broker) {
            return broker.call(route, body, headers);
        }
    }

    private final Random random = new Random(9);
    private final List<String> deletable = new ArrayList<>();
    private int requests;

    Request bulkImport(int count) {
        return new Request(
                "POST /v1/subscriptions",
                IntStream.range(0, count)
                        .mapToObj(i ->
                                "{`subscriber`:`s%d`,`id`:`first%d`,%s}".formatted(i % SUBSCRIBERS, i, condition()))
                        .collect(Collectors.joining("\n")));
    }

    Request next() {
        String subscriber = "/v1/subscribers/s" + random.nextInt(SUBSCRIBERS);
        return switch (random.nextInt(12)) {
            case 0, 1 ->
                new Request("PUT " + subscriber + "/subscriptions/later" + random.nextInt(3), "{" + condition() + "}");
            case 2 -> {
                deletable.add(subscriber + "/subscriptions/brief" + ++requests);
                yield new Request("PUT " + deletable.get(deletable.size() - 1), "{`filter`:`price < 50`}");
            }
            case 3 -> deletable.isEmpty() ? batch(1) : new Request("DELETE " + deletable.remove(0), "");
            case 4, 5 ->
                new Request("PATCH " + subscriber + "/context", "{`budget`:%d}".formatted(random.nextInt(100)));
            case 6 ->
                new Request("PUT " + subscriber, random.nextBoolean() ? "{`scope`:null}" : "{`scope`:`NOT size > 60`}");
            case 7 ->
                publication(
                        "<lot size='%d'><symbol>S%d</symbol></lot>".formatted(random.nextInt(100), random.nextInt(40)));
            default -> batch(1 + random.nextInt(8));
        };
    }

    Request batch(int count) {
        return publication(IntStream.range(0, count)
                .mapToObj(i -> "{`symbol`:`S%d`,`price`:%d,`size`:%d,`title`:`a w%d`}"
                        .formatted(random.nextInt(200), random.nextInt(100), random.nextInt(100), random.nextInt(100)))
                .collect(Collectors.joining("\n")));
    }

    private Request publication(String body) {
        return new Request("POST /v1/messages?keyBy=size", body, "Idempotency-Key", "request-" + ++requests);
    }

    private String condition() {
        int low = random.nextInt(90);
        int other = random.nextInt(90);
        return switch (random.nextInt(13)) {
            case 10 -> "`filter`:`price > %d AND size < 9`,`on`:`enter`".formatted(low);
            case 11 -> "`filter`:`symbol = 'S%d'`,`on`:`leave`".formatted(low);
            case 12 -> "`filter`:`size = %d AND price < previous(price)`".formatted(low);
            case 0 ->
                "`filter`:`price BETWEEN %d AND %d AND size BETWEEN %d AND %d`"
                        .formatted(low, low + 9, other, other + 9);
            case 1 -> "`filter`:`title CONTAINS 'w%d'`,`select`:[`price`]".formatted(low);
            case 2 -> "`filter`:`size = %d AND price < $budget`".formatted(low);
            case 3 -> "`xpath`:`/lot[symbol = 'S%d']`".formatted(low);
            case 5 ->
                "`filter`:`symbol IN $own AND price > $budget`,`params`:{`own`:[`S%d`,`S%d`],`budget`:9}"
                        .formatted(low, other);
            case 4 -> "`xquery`:`for $l in /lot[@size = %d] return $l/symbol`".formatted(low);
            default -> "`filter`:`symbol = 'S%d' AND price > %d`".formatted(random.nextInt(200), low);
        };
    }
}
