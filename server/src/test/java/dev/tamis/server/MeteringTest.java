package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.engine.Settings;
import dev.tamis.testing.Children;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Processor time: the clock stands still here, so no quota refills until a test moves it. */
@Timeout(120)
@Tag("once")
class MeteringTest {
    private static final String ANN = "/v1/subscribers/ann";
    static final String COSTLY = IntStream.range(0, 12)
            .mapToObj(n -> "(price * 9e999) % 7e-" + (900 + n) + " = 1 OR ")
            .collect(Collectors.joining("", "k = 1 AND ANY items (", "price = 0)"));

    @TempDir
    Path folder;

    private volatile Instant now = Instant.parse("2026-03-01T00:00:00Z");
    private Served served;
    private String token;

    @BeforeEach
    void start() {
        InstantSource clock = () -> now;
        served = new Served(
                folder, Tenancy.DEFAULT, 0, Settings.DEFAULT.withClock(clock.withZone(ZoneOffset.UTC)), Set.of());
        token = served.call("PUT " + ANN, "{`quotas`:{`work`:60}}").text("token");
    }

    @AfterEach
    void stop() {
        served.close();
    }

    @Test
    void aCostlyConditionIsSuspendedToldOfAndComesBack() {
        put("costly", "{`filter`:`" + COSTLY + "`}").is(201);
        put("cheap", "{`filter`:`k = 1`}").is(201);
        served.subscribe("bob", "sum", "k + 1 = 2");

        // Each of these takes several times its allowance, even on a fast machine.
        for (int sent = 0; !status("costly").path("suspended").asBoolean(); sent++) {
            assertThat(sent).as("batches without a suspension").isLessThan(500);
            served.publish((items(400, 3) + "\n").repeat(4)).is(201);
        }
        String cursor = served.publish("{`k`:2}").text("id");
        assertThat(served.publish(items(0, 0)).text("matches")).isEqualTo("2");

        assertThat(status("costly").get("lastCause").asText()).contains("quota 'work' is used up");
        assertThat(status("cheap").isMissingNode()).isTrue();
        assertThat(page("ann", cursor).has("gap")).isTrue();
        assertThat(page("bob", "0").has("gap")).isFalse();
        assertThat(served.call("GET /metrics").body())
                .contains("tamis_suspended_subscriptions 1")
                .containsPattern("failures_total\\{kind=\"skipped\"} [1-9]");

        now = Instant.parse(status("costly").get("suspendedUntil").asText());
        cursor = served.publish("{`k`:2}").text("id");
        assertThat(status("costly").get("suspended").asBoolean()).isFalse();
        assertThat(served.publish(items(0, 0)).text("matches")).isEqualTo("3");
        assertThat(page("ann", cursor).has("gap")).isFalse();
    }

    @Test
    void oneMessageCannotBeHeldUpForLongByManyConditions() {
        for (int i = 0; i < 20; i++) {
            put("s" + i, "{`filter`:`" + COSTLY.replace("= 1 OR", "= " + (i + 1) + " OR") + "`}")
                    .is(201);
        }
        served.subscribe("bob", "all", "k = 1");

        // No item passes, so nothing ends a search early. In full, this would take many minutes.
        assertThat(served.publish(items(40_000, 3).replace(":0}", ":3}")).text("matches"))
                .isEqualTo("1");

        assertThat(status("s0").get("suspended").asBoolean()).isTrue();
        assertThat(status("s19").get("suspended").asBoolean()).isTrue();
    }

    @Test
    void whatTheAdministratorRegistersIsFree() {
        served.subscribe("ann", "granted", COSTLY);

        assertThat(served.publish(items(200, 3)).text("matches")).isEqualTo("1");

        assertThat(served.call("GET " + ANN + "/usage").json().at("/work/used").asInt())
                .isZero();
    }

    @Test
    void aReplayWaitsForItsQuotaAndLetsOthersPass() {
        served.publish((items(20, 3) + "\n").repeat(300)).is(201);
        String since = "?since=2026-01-01T00:00:00Z";
        byte[] costly = ("{\"filter\":\"" + COSTLY + "\"}").getBytes(StandardCharsets.UTF_8);
        CompletableFuture<Served.Answer> replay =
                served.send(served.request(token, "PUT " + ANN + "/subscriptions/costly" + since, costly));
        Children.await(
                () -> served.call("GET " + ANN + "/usage")
                                .json()
                                .at("/work/used")
                                .asInt()
                        >= 60,
                () -> "no work");

        served.call("PUT /v1/subscribers/bob/subscriptions/all" + since, "{`filter`:`k = 1`}")
                .is(201);
        assertThat(served.inbox("bob", "?limit=1000")).hasSize(300);
        assertThat(served.inbox("ann", "?limit=1000").size()).isLessThan(300);
        assertThat(replay).isNotDone();
        served.callAs(token, "POST /v1/preview", "{`filter`:`k = 1`}").refuses(429, "quota 'work'");

        served.call("PUT " + ANN, "{`quotas`:{`work`:1000000}}").is(200);
        replay.join().is(201);
        assertThat(served.inbox("ann", "?limit=1000")).hasSize(300);
    }

    @Test
    void aQuotaOfNoneKeepsATenantOutOfSaxon() {
        served.call("PUT " + ANN, "{`quotas`:{`evaluated`:0,`work`:100000}}").is(200);
        for (String xpath : List.of("/order[contains(line,'x')]", "sum(//a) > 1", "not an expression (")) {
            String condition = "{`xpath`:`" + xpath + "`}";
            put("a", condition).refuses(409, "quota 'evaluated' of 0");
            served.callAs(token, "POST /v1/preview", condition).refuses(409, "quota 'evaluated'");
            served.callAs(token, "POST /v1/explain", "{`subscription`:" + condition + ",`message`:`<a/>`}")
                    .refuses(409, "quota 'evaluated'");
        }
        put("a", "{`xpath`:`/order[line[contains(., 'x')]]`}").is(201);
    }

    /** Returns a message whose last item is the one that {@link #COSTLY} wants. */
    static String items(int others, int price) {
        return "{`k`:1,`items`:[" + ("{`price`:" + price + "},").repeat(others) + "{`price`:0}]}";
    }

    private Served.Answer put(String id, String subscription) {
        return served.callAs(token, "PUT " + ANN + "/subscriptions/" + id, subscription);
    }

    private JsonNode status(String id) {
        return served.call("GET " + ANN + "/subscriptions/" + id).json().path("status");
    }

    private JsonNode page(String subscriber, String after) {
        return served.call("GET /v1/subscribers/" + subscriber + "/notifications?after=" + after)
                .is(200)
                .json();
    }
}
