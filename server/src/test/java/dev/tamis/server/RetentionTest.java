package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Iterator;
import org.junit.jupiter.api.Test;

class RetentionTest extends ClockedTest {
    @Test
    void tellsOnlyThoseWhoLostSomethingUnread() {
        served.subscribe("behind", "all", "n > 0");
        served.subscribe("current", "all", "n > 0");
        served.subscribe("quiet", "late", "n = 3");
        served.subscribe("emptied", "early", "n = 1");
        publish(1, 2);
        acknowledge("current", "2");
        pass(Duration.ofDays(4));
        publish(3);
        pass(Duration.ofDays(4));
        await("GET /v1/messages/2", 404);
        restart();

        assertThat(page("behind").get("gap").asBoolean()).isTrue();
        assertThat(values(page("behind").get("notifications"))).containsExactly(3);
        assertThat(page("current").has("gap")).isFalse();
        assertThat(page("quiet").has("gap")).isFalse();
        assertThat(page("emptied").get("notifications")).isEmpty();
        acknowledge("emptied", page("emptied").get("cursor").asText());
        assertThat(page("emptied").has("gap")).isFalse();
        assertThat(served.call("GET /v1/subscribers/behind/feed.atom").body()).contains("<subtitle>");
        assertThat(served.call("GET /v1/subscribers/quiet/feed.atom").body()).doesNotContain("<subtitle>");

        Iterator<String> stream = served.stream(Served.ADMIN, "/v1/subscribers/behind/stream");
        assertThat(event(stream)).startsWith("id: 2 event: gap data: ");
        assertThat(event(stream)).startsWith("id: 3 event: notification");
        assertThat(event(served.stream(Served.ADMIN, "/v1/subscribers/behind/stream", "Last-Event-ID", "2")))
                .startsWith("id: 3 event: notification");
    }

    @Test
    void keepsAMessageForAsLongAsAReplayOfIt() {
        publish(1, 2);
        pass(Duration.ofDays(4));
        served.call("PUT /v1/subscribers/ann/subscriptions/one?since=2026-01-01", "{`filter`:`n = 1`}")
                .is(201);
        pass(Duration.ofDays(4));
        await("GET /v1/messages/2", 404);
        assertThat(values(served.inbox("ann", ""))).containsExactly(1);
        assertThat(served.call("GET /v1/messages").json().get("messages")).isEmpty();

        pass(Duration.ofDays(4));
        await("GET /v1/messages/1", 404);
        assertThat(page("ann").get("gap").asBoolean()).isTrue();
    }

    @Test
    void honoursAnIdempotencyKeyForADayAndThenFreesIt() {
        served.publish("{`n`:1}", "Idempotency-Key", "k").is(201);
        pass(Duration.ofHours(23));
        restart();
        served.publish("{`n`:2}", "Idempotency-Key", "k").is(422);
        pass(Duration.ofHours(2));
        restart();
        restart(); // Stopping waits for the sweep that starting began.
        served.publish("{`n`:2}", "Idempotency-Key", "k").is(201);
    }

    @Test
    void matchesNothingOnceASubscriptionHasExpired() {
        String route = "/v1/subscribers/ann/subscriptions/";
        served.call("PUT " + route + "a", "{`filter`:`n > 0`,`expires`:`soon`}")
                .refuses(400, "'expires' must be a time");
        served.call("PUT " + route + "a", "{`filter`:`n > 0`,`expires`:`2026-03-01T02:00:00+01:00`}")
                .is(201);
        served.call("PUT " + route + "b", "{`filter`:`n > 0`,`expires`:`2026-03-02`}")
                .is(201);
        served.call("PUT " + route + "renewed", "{`filter`:`n = 3`,`expires`:`2026-03-02`}")
                .is(201);
        served.call("PUT " + route + "renewed", "{`filter`:`n = 3`}").is(200);
        String export = served.call("GET /v1/subscriptions").body();
        assertThat(export).contains("\"expires\":\"2026-03-01T01:00:00Z\"");
        served.call("DELETE /v1/subscribers/ann").is(204);
        served.call("POST /v1/subscriptions", export).is(200);

        publish(1);
        pass(Duration.ofHours(1));
        publish(2);
        await("GET " + route + "a", 404);
        stop();
        pass(Duration.ofDays(1));
        start();
        publish(3, 4);

        assertThat(served.inbox("ann", "").findValues("subscriptions"))
                .map(JsonNode::toString)
                .containsExactly("[\"a\",\"b\"]", "[\"b\"]", "[\"renewed\"]");
    }

    private JsonNode page(String subscriber) {
        return served.call("GET /v1/subscribers/" + subscriber + "/notifications")
                .is(200)
                .json();
    }

    private void acknowledge(String subscriber, String cursor) {
        served.call("POST /v1/subscribers/" + subscriber + "/ack", "{`cursor`:`" + cursor + "`}")
                .is(204);
    }
}
