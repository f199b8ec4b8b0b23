package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TransformTest extends ServedTest {
    private static final String RUNAWAY = "{`xquery`:`declare function local:f($n) { 1 + local:f($n) }; local:f(/a)`}";

    @Test
    void resultsReplaceTheBodyUnlessAnotherMatchWantsIt() {
        put("ann", "names", "{`xquery`:`for $p in //p return <n>{$p/text()}</n>`}", 201);
        put("bob", "names", "{`xquery`:`for $p in //p return <n>{$p/text()}</n>`}", 201);
        put("bob", "whole", "{`xpath`:`//p`}", 201);
        put("eve", "cut", "{`filter`:`TRUE`,`select`:[`sum`]}", 201);
        served.publish("<a><p>R&amp;D é</p><p/></a>").is(201);
        served.publish("{`sum`:1.50,`secret`:1}").is(201);
        restart();

        JsonNode names = Served.parse("{\"names\":[\"<n>R&amp;D é</n>\",\"<n/>\"]}");
        assertThat(served.inbox("ann", "")).hasSize(1);
        assertThat(served.inbox("ann", "").get(0).get("results")).isEqualTo(names);
        assertThat(served.inbox("ann", "").get(0).has("body")).isFalse();
        assertThat(served.inbox("bob", "").get(0).get("results")).isEqualTo(names);
        assertThat(served.inbox("bob", "").get(0).has("body")).isTrue();
        assertThat(served.call("GET /v1/subscribers/eve/notifications").body())
                .contains("\"results\":{\"cut\":{\"sum\":1.50}}")
                .doesNotContain("secret");
    }

    @Test
    void aPatternIsStoredMatchedAndCutDownLikeAFilter() {
        put("ann", "big", "{`pattern`:{`sum`:[{`numeric`:[`>`,1.50]}]},`select`:[`sum`]}", 201);
        put("ann", "bad", "{`pattern`:{`sum`:2}}", 400);
        served.publish("[{`sum`:`2`},{`sum`:2,`card`:1}]").is(201);

        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/big").body())
                .contains("\"pattern\":{\"sum\":[{\"numeric\":[\">\",1.50]}]}");
        assertThat(served.inbox("ann", "")).hasSize(1);
        assertThat(served.inbox("ann", "").get(0).get("results")).hasToString("{\"big\":{\"sum\":2}}");
    }

    @Test
    void theLargestResultIsLeftOutWhenAllDoNotFitAndEqualOnesCountOnce() {
        String megabytes = "{`xquery`:`string-join(for $i in 1 to %d return /a)`}";
        put("ann", "six", megabytes.formatted(60), 201);
        put("ann", "same", megabytes.formatted(60).replace(" to", "  to"), 201);
        put("ann", "nine", megabytes.formatted(90), 201);
        put("bob", "ten", megabytes.formatted(100), 201);

        assertThat(served.publish("<a>" + "x".repeat(100_000) + "</a>").text("matches"))
                .isEqualTo("3");
        assertThat(served.inbox("bob", "")).isEmpty();
        assertThat(status("bob", "ten").get("lastCause").asText()).contains("too large to store");
    }

    @Test
    void aFailureIsReportedToItsOwnerButNotFromOutsideTheScope() {
        served.call("PUT /v1/subscribers/ann", "{`scope`:`@open = 1`}").is(201);
        put("ann", "sum", "{`xquery`:`xs:integer(/a)`}", 201);
        served.publish("<a>secret</a>").is(201);
        assertThat(status("ann", "sum")).isNull();

        for (int i = 0; i < 7; i++) {
            served.publish("<a open='1'>word" + i + "</a>").is(201);
        }
        served.publish("<a open='1'>7</a>").is(201);

        JsonNode status = status("ann", "sum");
        assertThat(status.get("failures").asInt()).isEqualTo(7);
        assertThat(status.get("lastCause").asText()).contains("word6");
        assertThat(status.get("lastFailedAt").asText()).endsWith("Z");
        assertThat(status.get("suspended").asBoolean()).isFalse();
        assertThat(served.inbox("ann", "")).hasSize(1);
    }

    @Test
    void messagesThatPassALimitAreToldAsAGapAndSuspendNothing() {
        put("ann", "loop", RUNAWAY, 201);
        put("cy", "fails", "{`xpath`:`error((), 'over its budget of steps')`}", 201);
        served.subscribe("bob", "all", "TRUE");
        for (int i = 0; i < 7; i++) {
            assertThat(served.publish("<a/>").text("matches")).isEqualTo("1");
        }

        JsonNode status = status("ann", "loop");
        assertThat(status.get("suspended").asBoolean()).isFalse();
        assertThat(status.get("failures").asInt()).isEqualTo(7);
        assertThat(status.get("lastCause").asText()).contains("budget of stack");
        assertThat(served.call("GET /metrics").body())
                .contains("failures_total{kind=\"limit\"} 7", "failures_total{kind=\"error\"} 7");
        restart();
        assertThat(Stream.of("ann", "bob", "cy").filter(name -> hasGap(name, "")))
                .containsExactly("ann");
        assertThat(hasGap("ann", "?after=7")).isFalse();
    }

    private boolean hasGap(String subscriber, String query) {
        return served.call("GET /v1/subscribers/" + subscriber + "/notifications" + query)
                .json()
                .has("gap");
    }

    private void put(String subscriber, String id, String body, int status) {
        served.call("PUT /v1/subscribers/" + subscriber + "/subscriptions/" + id, body)
                .is(status);
    }

    private JsonNode status(String subscriber, String id) {
        return served.call("GET /v1/subscribers/" + subscriber + "/subscriptions/" + id)
                .json()
                .get("status");
    }

    private void restart() {
        served.close();
        served = new Served(folder);
    }
}
