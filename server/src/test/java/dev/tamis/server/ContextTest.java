package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.server.Served.Answer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ContextTest extends ClockedTest {
    private static final String ANN = "/v1/subscribers/ann";
    private static final String BULK = "POST /v1/context";

    private String token;

    @BeforeEach
    void subscribe() {
        token = served.call("PUT " + ANN).is(201).text("token");
        served.subscribe("ann", "mine", "n IN $wanted");
        served.subscribe("bob", "mine", "n IN $wanted");
    }

    @Test
    void anUpdateHoldsForLaterMessagesOfItsOwnSubscriberAndOutlivesARestart() {
        publish(1, 2, 3);
        patch("", "{`wanted`:[1,2]}").is(204);
        assertThat(inbox("ann")).isEmpty();
        publish(1, 2, 3);
        served.call(BULK, line("ann", "{`wanted`:2}") + line("bob", "{`wanted`:1}") + line("ann", "{`wanted`:3}"))
                .is(204);
        publish(1, 2, 3);
        restart();
        publish(1, 2, 3);
        patch("?sync=false", "{`wanted`:null}").is(204);
        restart();
        publish(1, 2, 3);

        assertThat(inbox("ann")).containsExactly(1, 2, 3, 3);
        assertThat(inbox("bob")).containsExactly(1, 1, 1);
    }

    @Test
    void patchesMergeAndKeepTheirValuesExact() {
        assertThat(context("ann")).isEqualTo("{}");
        patch("", "{`a`:{`b`:1,`c`:2},`d`:[1],`e`:0.10000000000000000001,`f`:`é\\u0000\\ud83d\\ude00`}")
                .is(204);
        patch("", "{`a`:{`b`:null,`x`:true},`d`:[2,3]}").is(204);
        restart();
        assertThat(context("ann"))
                .isEqualTo("{`a`:{`c`:2,`x`:true},`d`:[2,3],`e`:0.10000000000000000001,`f`:`é\\u0000😀`}");
    }

    @Test
    void xpathAndXqueryReadItToo() {
        served.call("PUT " + ANN + "/subscriptions/path", "{`xpath`:`/a[@n = $n]`}")
                .is(201);
        served.call("PUT " + ANN + "/subscriptions/query", "{`xquery`:`/a/@n * $n`}")
                .is(201);
        patch("", "{`n`:3}").is(204);
        served.publish("<a n='3'/>").is(201);
        assertThat(served.inbox("ann", "").toString().replace('"', '`')).contains("[`path`,`query`]", "`query`:[`9`]");
    }

    @Test
    void aFaultIsPlacedAndChangesNothing() {
        String good = line("ann", "{`wanted`:1}");
        served.call(BULK, good + line("eve", "{}")).refuses(404, "line 2, column 1: there is no subscriber 'eve'");
        served.call(BULK, good + line("bob", "{`a`:tru}")).refuses(400, "line 2");
        served.call(BULK, good + line("bob", "[]")).refuses(400, "line 2, column 1: expected");
        served.call(BULK, good + "{`subscriber`:`bob`,`context`:{},`sync`:true}")
                .refuses(400, "expected");
        served.call(BULK, good + "{`subscriber`:`bob`,`context`:{").is(400);
        served.call(BULK, "<context/>").is(400);
        served.call(BULK, good.repeat(2) + line("bob", "{`a`:1e9999}")).refuses(413, "line 3");
        served.call(BULK + "?recheck=1", good).refuses(400, "unknown query parameter");
        send(BULK, line("ann", "{`a`:`café`}"), StandardCharsets.ISO_8859_1).refuses(400, "UTF-8");
        for (String bad :
                List.of("", "[{`wanted`:1}]", "{`wanted`:1} {}", "{`wanted`:", "7", "<a/>", "{`a`:`\\ud83d`}")) {
            patch("", bad).is(400);
        }
        patch("?recheck=soon", "{`wanted`:1}").is(400);
        served.call("PATCH /v1/subscribers/eve/context", "{}").is(404);
        assertThat(context("ann")).isEqualTo("{}");
    }

    @Test
    void filesCountAsPeopleSaveThem() {
        String lines = line("ann", "{`a`:`é`}") + "\n" + line("bob", "{`a`:`\uFFFD`}");
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            for (String file : List.of(lines.replace("\n", "\r\n"), "[" + lines.replace("\n\n", ",") + "]")) {
                send("PATCH " + ANN + "/context", "\uFEFF{`a`:null}\r\n", charset)
                        .is(204);
                assertThat(context("ann")).isEqualTo("{}");
                send(BULK, "\uFEFF" + file, charset).is(204);
                assertThat(context("ann")).isEqualTo("{`a`:`é`}");
            }
        }
        served.call(BULK + "?sync=true", "").is(204);
    }

    @Test
    void onlyItsOwnerReachesAContext() {
        String shop = served.call("PUT /v1/publishers/shop").text("token");
        served.callAs(token, "PATCH /v1/subscribers/bob/context", "{}").is(403);
        served.callAs(token, "PATCH /v1/subscribers/bob/context?recheck=9", "{}")
                .is(403);
        served.callAs(token, "GET /v1/subscribers/bob/context", "").is(403);
        served.callAs(token, BULK, line("ann", "{}")).is(403);
        served.callAs(shop, "GET " + ANN + "/context", "").is(403);
        served.call("PUT " + ANN, "{`managed`:true}").is(200);
        patch("", "{}").refuses(403, "managed");
    }

    @Test
    void scopesAndPatternsCannotReadIt() {
        served.call("PUT " + ANN, "{`scope`:`n = $n`}").refuses(400, "scope: it cannot read context");
        served.call("PUT /v1/publishers/shop").is(201);
        served.call("PUT /v1/publishers/shop/patterns/p", "{`require`:`n = $n`}")
                .refuses(400, "cannot read context");
    }

    @Test
    void aNameUsedAgainInheritsNone() {
        patch("", "{`wanted`:1}").is(204);
        served.call("DELETE " + ANN).is(204);
        served.subscribe("ann", "mine", "n IN $wanted");
        publish(1);
        restart();
        publish(1);
        assertThat(context("ann")).isEqualTo("{}");
        assertThat(inbox("ann")).isEmpty();
    }

    @Test
    void aRecheckBringsWhatNowMatchesOnceToEachIdAndWithinTheScope() {
        served.call("PUT " + ANN, "{`scope`:`n < 4`}").is(200);
        served.subscribe("ann", "least", "n >= $least");
        publish(1);
        pass(Duration.ofSeconds(61));
        patch("", "{`wanted`:2}").is(204);
        publish(1, 2, 3, 4);
        served.call("PUT " + ANN + "/subscriptions/mine", "{`filter`:`n IN $wanted AND n > 0`}")
                .is(200);
        for (int repeat = 0; repeat < 2; repeat++) {
            patch("?recheck=60", "{`wanted`:[1,2,3,4],`least`:2}").is(204);
        }

        JsonNode notifications = served.inbox("ann", "");
        assertThat(values(notifications)).containsExactly(2, 1, 2, 3);
        assertThat(notifications.findValues("subscriptions").toString().replace('"', '`'))
                .isEqualTo("[[`mine`], [`mine`], [`least`], [`least`,`mine`]]");
        assertThat(notifications.findValues("replayed")).hasSize(3);
        assertThat(inbox("bob")).isEmpty();

        served.call("PUT /v1/subscribers/idle").is(201);
        served.call("PATCH /v1/subscribers/idle/context?recheck=99999999999999", "{}")
                .is(204);
    }

    @Test
    void replayPreviewAndExplanationUseTheCurrentOne() {
        publish(1, 2, 3);
        patch("", "{`n`:2}").is(204);
        String condition = "{`filter`:`n = $n`}";
        assertThat(values(served.callAs(token, "POST /v1/preview", condition)
                        .json()
                        .get("messages")))
                .containsExactly(2);
        assertThat(served.call("POST /v1/preview", condition).json().get("messages"))
                .isEmpty();
        String question = "{`subscription`:" + condition + ",`messageId`:`2`}";
        assertThat(served.callAs(token, "POST /v1/explain", question).text("matches"))
                .isEqualTo("true");
        assertThat(served.call("POST /v1/explain", question).text("matches")).isEqualTo("false");
        served.call("PUT " + ANN + "/subscriptions/past?since=" + START, condition)
                .is(201);
        assertThat(inbox("ann")).containsExactly(2);
    }

    @Test
    void itsSizeAndItsUpdatesHaveQuotasThatSpareTheAdministrator() {
        served.call("PUT " + ANN, "{`quotas`:{`context`:20}}").is(200);
        patch("", "{`a`:`123456789012`}").is(204);
        patch("", "{`b`:1}").refuses(409, "quota 'context' of 20");
        assertThat(served.call("GET " + ANN + "/usage")
                        .json()
                        .at("/context/used")
                        .asInt())
                .isEqualTo(20);
        served.call("PATCH " + ANN + "/context", "{`b`:100}").is(204);
        patch("", "{`b`:2}").is(204);

        served.call("PUT " + ANN, "{`quotas`:{`updates`:1}}").is(200);
        patch("", "{`b`:3}").refuses(429, "quota 'updates' of 1");
        served.call("PUT " + ANN, "{`quotas`:{`updates`:null,`work`:0}}").is(200);
        patch("?recheck=1", "{`b`:4}").refuses(429, "quota 'work'");
        assertThat(context("ann")).endsWith("`b`:2}");
    }

    @Test
    void aPatchFarOverTheQuotaIsRefusedBeforeItIsMerged() {
        // Merged, it would be refused for its memory instead, with 413.
        patch("", "{`a`:[" + "0,".repeat(800_000) + "0]}").refuses(409, "quota 'context'");
        patch("", "{`a`:1,`" + "n".repeat(20_000) + "`:null}").is(204);
        assertThat(context("ann")).isEqualTo("{`a`:1}");
    }

    private Answer patch(String query, String patch) {
        return served.callAs(token, "PATCH " + ANN + "/context" + query, patch);
    }

    private Answer send(String route, String body, Charset charset) {
        return served.send(served.request(
                        Served.ADMIN, route, body.replace('`', '"').getBytes(charset)))
                .join();
    }

    private String context(String subscriber) {
        return served.call("GET /v1/subscribers/" + subscriber + "/context")
                .is(200)
                .body()
                .strip()
                .replace('"', '`');
    }

    private List<Integer> inbox(String subscriber) {
        return values(served.inbox(subscriber, ""));
    }

    private static String line(String subscriber, String patch) {
        return "{`subscriber`:`" + subscriber + "`,`context`:" + patch + "}\n";
    }
}
