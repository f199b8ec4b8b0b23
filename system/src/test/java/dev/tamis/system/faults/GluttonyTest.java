package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Throws costly requests at a small broker, kills it, and expects it back with all that it acknowledged. */
@Timeout(1_800)
class GluttonyTest {
    private static final int ROUNDS = Integer.getInteger("tamis.kills", 1);
    private static final int REQUESTS = Integer.getInteger("tamis.requests", 60);

    @TempDir
    Path folder;

    private final Random random = new Random(Long.getLong("tamis.seed", 1));
    private final Glutton glutton = new Glutton(random);
    private final Map<String, String> tokens = new HashMap<>();

    // What has been acknowledged.
    private final Map<Integer, String> routes = new LinkedHashMap<>();
    private final Map<String, JsonNode> contexts = new HashMap<>();
    private final List<String> messages = new ArrayList<>();
    private int subscriptions = 1;

    private final Map<String, Integer> refusals = new TreeMap<>();
    private int serial;
    private Victim victim;

    @Test
    void restartsWithEveryAcknowledgedWrite() throws IOException {
        try (Victim started = new Victim(folder.resolve("data"), 256)) {
            victim = started.start();
            victim.call("PUT /v1/subscribers/bystander/subscriptions/big", "{\"filter\":\"k = 'big'\"}");
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i < REQUESTS; i++) {
                    request();
                }
                victim.kill();
                victim.start();
                assertWhole();
                publish();
                deleteSome();
            }
            System.out.printf("%d subscriptions, %d messages; refused: %s%n", subscriptions, messages.size(), refusals);
            assertThat(refusals).isNotEmpty();
        } catch (IOException e) {
            throw new AssertionError(victim.log(), e);
        }
    }

    private void request() throws IOException {
        String name = "tenant" + random.nextInt(6);
        if (!tokens.containsKey(name)) {
            HttpResponse<String> made = send("PUT /v1/subscribers/" + name, "", Victim.TOKEN);
            if (made == null) {
                return;
            }
            tokens.put(name, Victim.json(made.body()).get("token").asText());
        }
        boolean own = random.nextInt(3) > 0;
        String token = own ? tokens.get(name) : Victim.TOKEN;
        int kind = random.nextInt(20);
        if (kind < 12) {
            String route = "/v1/subscribers/" + name + "/subscriptions/s" + ++serial;
            String members = kind < 10 ? glutton.subscription(serial) : glutton.xmlSubscription();
            if (send("PUT " + route, "{" + members + "}", token) != null) {
                subscriptions++;
                routes.put(kind < 10 ? serial : -serial, route);
            }
        } else if (kind < 15) {
            String route = "/v1/subscribers/" + name + "/context";
            if (send("PATCH " + route, glutton.context(own), token) != null) {
                contexts.put(route, victim.call("GET " + route, ""));
            }
        } else if (kind < 17) {
            int count = glutton.between(100, 400_000);
            if (send("POST /v1/subscriptions", glutton.importOf(serial + 1, count), Victim.TOKEN) != null) {
                subscriptions += count;
            }
            serial += count;
        } else {
            publish();
        }
    }

    /** No subscription may cost the publisher its message, so no refusal will do. */
    private void publish() throws IOException {
        messages.add(victim.call("POST /v1/messages", glutton.largeMessage())
                .get("id")
                .asText());
    }

    /** Returns null if the request was refused for a limit. */
    private HttpResponse<String> send(String route, String body, String token) throws IOException {
        HttpResponse<String> answer = victim.send(route, body, "Authorization", "Bearer " + token);
        if (answer.statusCode() < 300) {
            return answer;
        }
        assertThat(answer.statusCode()).as("%s: %s", route, answer.body()).isBetween(400, 499);
        String detail = Victim.json(answer.body()).get("detail").asText();
        assertThat(detail).containsAnyOf("limit", "quota", "heap", "budget");
        refusals.merge(detail.replaceAll("\\d+", "N").lines().findFirst().orElseThrow(), 1, Integer::sum);
        return null;
    }

    private void assertWhole() throws IOException {
        assertThat(victim.send("GET /metrics", "").body())
                .contains("tamis_unloaded_subscriptions 0", "tamis_subscriptions " + (double) subscriptions);
        for (Map.Entry<String, JsonNode> context : contexts.entrySet()) {
            assertThat(victim.call("GET " + context.getKey(), "").equals(context.getValue()))
                    .as(context.getKey())
                    .isTrue();
        }
        for (int number : routes.keySet()) {
            if (number > 0) {
                assertThat(victim.call("POST /v1/messages", Glutton.probe(number))
                                .get("matches")
                                .asInt())
                        .as(routes.get(number))
                        .isEqualTo(1);
            }
        }
        assertThat(inbox()).isEqualTo(messages);
    }

    private List<String> inbox() throws IOException {
        List<String> ids = new ArrayList<>();
        while (true) {
            String after = ids.isEmpty() ? "0" : ids.get(ids.size() - 1);
            String page = victim.send("GET /v1/subscribers/bystander/notifications?limit=1&after=" + after, "")
                    .body();
            Matcher id = Pattern.compile("\"messageId\":\"(\\d+)\"").matcher(page);
            if (!id.find()) {
                return ids;
            }
            ids.add(id.group(1));
        }
    }

    private void deleteSome() throws IOException {
        for (int number : List.copyOf(routes.keySet())) {
            if (random.nextBoolean()) {
                victim.call("DELETE " + routes.remove(number), "");
                subscriptions--;
            }
        }
    }
}
