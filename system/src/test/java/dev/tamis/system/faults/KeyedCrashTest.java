package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Publishers race on a few keys, repeat their requests and see the broker killed. The inboxes must follow from the log. */
@Timeout(300)
class KeyedCrashTest {
    private static final int KILLS = Integer.getInteger("tamis.kills", 1);
    private static final long SEED = Long.getLong("tamis.seed", 1);
    private static final int PUBLISHERS = 6;

    /** A message of the log, and the one before it with its key. */
    private record Reading(String id, int temp, boolean indoors, Reading previous) {
        /** Returns it as a subscriber sees it whose scope is indoors. */
        Reading scoped() {
            return indoors ? new Reading(id, temp, true, previous == null ? null : previous.scoped()) : null;
        }
    }

    private static final Map<String, Predicate<Reading>> CONDITIONS = Map.of(
            "temp > 5", reading -> reading.temp() > 5,
            "temp < previous(temp)",
                    reading -> reading.previous() != null
                            && reading.temp() < reading.previous().temp(),
            "temp IS DISTINCT FROM previous(temp)",
                    reading -> reading.previous() == null
                            || reading.temp() != reading.previous().temp());

    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicBoolean stopping = new AtomicBoolean();

    @Test
    void notifiesAsAPlainModelOfTheLogDoes(@TempDir Path folder) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(PUBLISHERS);
        try (Victim broker = new Victim(folder.resolve("data"), 128).start()) {
            broker.call("PUT /v1/subscribers/scoped", "{\"scope\":\"indoors = TRUE\"}");
            broker.call(
                    "POST /v1/subscriptions",
                    Stream.of("all", "scoped")
                            .flatMap(subscriber -> CONDITIONS.keySet().stream()
                                    .flatMap(filter -> Stream.of("match", "enter", "leave")
                                            .map(on ->
                                                    "{\"subscriber\":\"%s\",\"id\":\"%s %s\",\"on\":\"%2$s\",\"filter\":\"%3$s\"}"
                                                            .formatted(subscriber, on, filter))))
                            .collect(Collectors.joining("\n")));
            List<CompletableFuture<Integer>> publishers = IntStream.range(0, PUBLISHERS)
                    .mapToObj(number -> CompletableFuture.supplyAsync(() -> publish(broker, number), threads))
                    .toList();
            for (int life = 0; life <= KILLS; life++) {
                int target = accepted.get() + 80;
                Children.await(
                        () -> accepted.get() > target || publishers.stream().anyMatch(CompletableFuture::isDone),
                        broker::log);
                if (life < KILLS) {
                    broker.kill();
                    broker.start();
                }
            }
            stopping.set(true);
            int published =
                    publishers.stream().mapToInt(CompletableFuture::join).sum();

            List<Reading> log = readings(broker);
            assertThat(log).hasSize(published);
            assertThat(inbox(broker, "all")).isEqualTo(expected(log.stream()));
            assertThat(inbox(broker, "scoped"))
                    .isEqualTo(expected(log.stream().map(Reading::scoped).filter(Objects::nonNull)));
        } finally {
            stopping.set(true);
            threads.shutdownNow();
        }
    }

    /** Returns how many messages it has published. A repeated request takes a turn among the others, and stores nothing. */
    private int publish(Victim broker, int publisher) {
        Random random = new Random(SEED * PUBLISHERS + publisher);
        int published = 0;
        for (int request = 0; !stopping.get(); request++) {
            int count = 1 + random.nextInt(4);
            String body = IntStream.range(0, count)
                    .mapToObj(i -> "{\"room\":%s,\"temp\":%d,\"indoors\":%b}"
                            .formatted(
                                    random.nextInt(12) == 0 ? "null" : random.nextInt(5),
                                    random.nextInt(10),
                                    random.nextInt(4) > 0))
                    .collect(Collectors.joining("\n"));
            String key = publisher + "-" + request;
            for (int copies = random.nextInt(4) == 0 ? 2 : 1; copies > 0; copies--) {
                Children.await(() -> isAccepted(broker, body, key), broker::log);
            }
            published += count;
            accepted.incrementAndGet();
        }
        return published;
    }

    private static boolean isAccepted(Victim broker, String body, String key) {
        try {
            HttpResponse<String> answer = broker.send("POST /v1/messages?keyBy=room", body, "Idempotency-Key", key);
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
            return true;
        } catch (IOException killed) {
            return false;
        }
    }

    private static List<Reading> readings(Victim broker) throws IOException {
        List<Reading> log = new ArrayList<>();
        Map<JsonNode, Reading> newest = new HashMap<>();
        for (JsonNode message : all(broker, "/v1/messages", "messages", "id")) {
            JsonNode body = message.get("body");
            Reading reading = new Reading(
                    message.get("id").asText(),
                    body.get("temp").asInt(),
                    body.get("indoors").asBoolean(),
                    newest.get(body.get("room")));
            log.add(reading);
            if (!body.get("room").isNull()) {
                newest.put(body.get("room"), reading);
            }
        }
        return log;
    }

    private static List<String> expected(Stream<Reading> log) {
        List<String> notifications = new ArrayList<>();
        log.forEach(reading -> {
            Set<String> ids = new TreeSet<>();
            CONDITIONS.forEach((filter, holds) -> {
                boolean before = reading.previous() != null && holds.test(reading.previous());
                if (holds.test(reading)) {
                    ids.add("match " + filter);
                }
                if (holds.test(reading) != before) {
                    ids.add((before ? "leave " : "enter ") + filter);
                }
            });
            if (!ids.isEmpty()) {
                notifications.add(reading.id() + " " + ids);
            }
        });
        return notifications;
    }

    private static List<String> inbox(Victim broker, String subscriber) throws IOException {
        return all(broker, "/v1/subscribers/" + subscriber + "/notifications", "notifications", "cursor").stream()
                .map(each -> each.get("messageId").asText() + " "
                        + each.get("subscriptions")
                                .valueStream()
                                .map(JsonNode::asText)
                                .sorted()
                                .toList())
                .toList();
    }

    private static List<JsonNode> all(Victim broker, String path, String items, String place) throws IOException {
        List<JsonNode> all = new ArrayList<>();
        for (int known = -1; known < all.size(); ) {
            known = all.size();
            String after = all.isEmpty() ? "0" : all.get(known - 1).get(place).asText();
            broker.call("GET " + path + "?limit=1000&after=" + after, "")
                    .get(items)
                    .forEach(all::add);
        }
        return all;
    }
}
