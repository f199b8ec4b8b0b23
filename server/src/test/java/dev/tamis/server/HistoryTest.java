package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.engine.Engine;
import dev.tamis.server.Served.Answer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryTest extends ClockedTest {
    private static final String REPLAY = "PUT /v1/subscribers/ann/subscriptions/s?since=2026-03-01T00:00:00Z";

    @Test
    void listsMessagesInPages() {
        served.subscribe("ann", "two", "n = 2");
        publish(1, 2);
        pass(Duration.ofHours(1));
        publish(3, 4);

        JsonNode first =
                served.call("GET /v1/messages?unmatched=true&limit=2").is(200).json();
        assertThat(values(first.get("messages"))).containsExactly(1, 3);
        JsonNode last = served.call("GET /v1/messages?unmatched=true&after="
                        + first.get("next").asText())
                .json();
        assertThat(values(last.get("messages"))).containsExactly(4);
        assertThat(last.has("next")).isFalse();
        assertThat(values(served.call("GET /v1/messages?since=2026-03-01T02:00:00+01:00")
                        .json()
                        .get("messages")))
                .containsExactly(3, 4);
        served.call("GET /v1/messages?unmatched=maybe").refuses(400, "true or false");
        served.callAs(served.call("POST /v1/subscribers/ann/token").text("token"), "GET /v1/messages", "")
                .is(403);
    }

    @Test
    void replaysWithinTheScopeWhatTheIdHasNotHad() {
        served.call("PUT /v1/subscribers/ann", "{`scope`:`n < 5`}").is(201);
        served.subscribe("ann", "s", "n = 2");
        served.subscribe("ann", "other", "n = 3");
        publish(1, 2, 3, 9);

        served.call(REPLAY, "{`filter`:`n > 0`}").is(200);
        served.call(REPLAY, "{`filter`:`n > 0`}").is(200);
        served.call("DELETE /v1/subscribers/ann/subscriptions/s").is(204);
        restart();
        served.call(REPLAY, "{`filter`:`n >= 1`}").is(201);

        JsonNode inbox = served.inbox("ann", "");
        assertThat(values(inbox)).containsExactly(2, 3, 1, 3);
        assertThat(inbox).map(item -> item.has("replayed")).containsExactly(false, false, true, true);
        assertThat(inbox.get(3).get("messageId")).isEqualTo(inbox.get(1).get("messageId"));
        assertThat(inbox.get(3).get("subscriptions")).hasToString("[\"s\"]");
        assertThat(values(served.call("GET /v1/messages?unmatched=true").json().get("messages")))
                .containsExactly(9);
    }

    @Test
    void replaysFromTheTimeGivenWithResults() {
        publish(1);
        pass(Duration.ofHours(1));
        publish(2);
        String route = "/v1/subscribers/ann/subscriptions/s";
        served.call("PUT " + route + "?since=yesterday", "{`filter`:`n > 0`}").refuses(400, "'since' must be a time");
        served.call("GET " + route).is(404);
        served.call("PUT " + route + "?since=2026-03-01T01:00:00Z", "{`filter`:`n > 0`,`select`:[`n`]}")
                .is(201);
        assertThat(served.inbox("ann", "").findValues("results"))
                .map(JsonNode::toString)
                .containsExactly("{\"s\":{\"n\":2}}");
    }

    @Test
    void replaysAMessageThatWasBeingMatchedWhileItSubscribed() {
        served.subscribe("bob", "timed", "at < now()");
        CompletableFuture<Void> matching = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        onClockRead = () -> {
            boolean inMatch = StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().equals(Engine.class.getName())));
            if (inMatch && matching.complete(null)) {
                released.join();
            }
        };
        CompletableFuture<Answer> published = begin("POST /v1/messages", "{`n`:1,`at`:`2020-01-01T00:00:00Z`}");
        matching.join();
        CompletableFuture<Answer> subscribed = begin(REPLAY, "{`filter`:`n > 0`}");
        await("GET /v1/subscribers/ann/subscriptions/s", 200);
        // A replay that did not wait would be over by the time that this later write is.
        served.subscribe("bob", "later", "n = 0");
        released.complete(null);

        published.join().is(201);
        subscribed.join().is(201);
        assertThat(served.inbox("ann", "").findValuesAsText("replayed")).containsExactly("true");
    }

    @Test
    void deliversEachMessageOnceBesidePublishersAndASecondReplay() {
        publish(IntStream.rangeClosed(1, 600).toArray());
        List<CompletableFuture<Answer>> requests = new ArrayList<>();
        for (int n = 601; n <= 660; n++) {
            requests.add(begin("POST /v1/messages", "{`n`:" + n + "}"));
            if (n == 620 || n == 621) {
                requests.add(begin(REPLAY, "{`filter`:`n > 0`}"));
            }
        }
        assertThat(requests).allMatch(request -> request.join().response().statusCode() < 300);
        assertThat(values(served.inbox("ann", "?limit=1000")).stream().sorted())
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 660).boxed().toList());
    }

    @Test
    void previewsWithinTheScopeAndChangesNothing() {
        String token =
                served.call("PUT /v1/subscribers/ann", "{`scope`:`n < 4`}").text("token");
        publish(1, 2, 3, 4);

        assertThat(preview(token, "", "{`filter`:`n > 1`}")).containsExactly(2, 3);
        assertThat(preview(Served.ADMIN, "", "{`filter`:`n > 1`}")).containsExactly(2, 3, 4);
        assertThat(preview(Served.ADMIN, "?limit=1", "{`id`:`x`,`subscriber`:`ann`,`filter`:`n > 1`}"))
                .containsExactly(2, 3);
        assertThat(served.callAs(token, "POST /v1/preview", "{`filter`:`n = 2`,`select`:[`n`]}")
                        .json()
                        .get("results"))
                .hasToString("{\"2\":{\"n\":2}}");
        served.callAs(token, "POST /v1/preview", "{`subscriber`:`bob`,`filter`:`n > 1`}")
                .is(403);
        served.callAs(token, "POST /v1/preview", "{`filter`:`n >`}").is(400);
        served.callAs(token, "POST /v1/preview", "{`filter`").refuses(400, "line 1");
        assertThat(served.inbox("ann", "")).isEmpty();
    }

    @Test
    void previewsALongLogInBoundedPieces() {
        publish(IntStream.rangeClosed(1, 10_001).toArray());
        JsonNode first =
                served.call("POST /v1/preview", "{`filter`:`n > 10000`}").json();
        assertThat(first.get("messages")).isEmpty();
        assertThat(preview(Served.ADMIN, "?after=" + first.get("next").asText(), "{`filter`:`n > 10000`}"))
                .containsExactly(10_001);
    }

    @Test
    void reportsOnlyErrorsFromWithinTheScope() {
        String token =
                served.call("PUT /v1/subscribers/ann", "{`scope`:`a = 'open'`}").text("token");
        served.publish("<m><a>secret</a></m>").is(201);
        served.publish("<m><a>open</a></m>").is(201);
        Answer answer = served.callAs(token, "POST /v1/preview", "{`xpath`:`xs:integer(/m/a) > 1`}")
                .is(200);
        assertThat(answer.json().get("errors").fieldNames()).toIterable().containsExactly("2");
        assertThat(answer.body()).doesNotContain("secret");
    }

    @Test
    void showsNothingToASubscriberThatLacksARequiredScope() {
        tenancy = new Tenancy(true, Quotas.NONE);
        restart();
        String token = served.call("PUT /v1/subscribers/ann").text("token");
        publish(1);
        served.callAs(token, REPLAY, "{`filter`:`n > 0`}").is(201);
        assertThat(served.inbox("ann", "")).isEmpty();
        assertThat(preview(token, "", "{`filter`:`n > 0`}")).isEmpty();
    }

    @Test
    void refusesAReplayWholeWhileTheQuotaIsSpent() {
        tenancy = new Tenancy(false, Quotas.parse("work=1"));
        restart();
        String token = served.call("PUT /v1/subscribers/ann").text("token");
        served.callAs(token, "PUT /v1/subscribers/ann/subscriptions/s", "{`filter`:`n > 1998`}")
                .is(201);
        publish(IntStream.rangeClosed(1, 2_000).toArray());
        served.callAs(token, "POST /v1/preview", "{`filter`:`n < 0`}").is(200);

        served.callAs(token, "POST /v1/preview", "{`filter`:`n > 0`}").refuses(429, "'work'");
        served.callAs(token, REPLAY, "{`filter`:`n > 0`}").refuses(429, "'work'");
        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/s").text("filter"))
                .isEqualTo("n > 1998");
    }

    /** Follows the pages to the end. */
    private List<Integer> preview(String token, String query, String subscription) {
        JsonNode page = served.callAs(token, "POST /v1/preview" + query, subscription)
                .is(200)
                .json();
        List<Integer> found = new ArrayList<>(values(page.get("messages")));
        if (page.has("next")) {
            found.addAll(preview(token, "?after=" + page.get("next").asText(), subscription));
        }
        return found;
    }

    private CompletableFuture<Answer> begin(String route, String body) {
        return served.send(
                served.request(Served.ADMIN, route, body.replace('`', '"').getBytes(StandardCharsets.UTF_8)));
    }
}
