package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.server.Served.Answer;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TenantsTest extends ServedTest {
    private static final String ANN = "/v1/subscribers/ann";
    private static final String EXPLAIN = "{`subscription`:{`filter`:`a = 1`},`message`:{`a`:1}}";

    private String token;

    @Test
    void aSubscriberWithoutAScopeMatchesNothingWhileOneIsRequired() {
        ann("");
        put("a", "{`filter`:`a = 1`}").is(201);
        restart(new Tenancy(true, Quotas.NONE));
        put("b", "{`filter`:`NOT b = 1`}").is(201);
        assertThat(matches()).isZero();
        served.callAs(token, "POST /v1/explain", EXPLAIN).refuses(404, "outside the scope");
        served.callAs(token, "POST /v1/explain", "{`subscription`:`a`,`messageId`:`1`}")
                .refuses(404, "no message");

        served.call("PUT " + ANN, "{`scope`:`TRUE`}").is(200);
        assertThat(matches()).isEqualTo(2);
        served.call("PUT " + ANN, "{`scope`:null}").is(200);
        assertThat(matches()).isZero();
        restart(Tenancy.DEFAULT);
        assertThat(matches()).isEqualTo(2);
    }

    @Test
    void aFullSubscriberCanReplaceAndDeleteButNotAdd() {
        ann("`subscriptions`:2");
        put("a", "{`filter`:`a = 2`}").is(201);
        put("b", "{`filter`:`a = 2`}").is(201);
        restart(Tenancy.DEFAULT);
        put("c", "{`filter`:`a = 1`}").refuses(409, "quota 'subscriptions' of 2");
        served.call("GET " + ANN + "/subscriptions/c").is(404);
        assertThat(matches()).isZero();

        put("b", "{`filter`:`a = 1`}").is(200);
        served.callAs(token, "DELETE " + ANN + "/subscriptions/a", "").is(204);
        put("c", "{`filter`:`a = 1`}").is(201);
        assertThat(matches()).isEqualTo(2);
        assertThat(usage("subscriptions")).isEqualTo(Served.parse("{\"used\":2,\"quota\":2}"));
    }

    @Test
    void aRefusedReplacementLeavesTheEarlierSubscription() {
        ann("`unindexed`:1");
        put("a", "{`filter`:`NOT a = 1`}").is(201);
        put("b", "{`filter`:`a = 1`}").is(201);
        put("b", "{`filter`:`NOT a = 1`}").refuses(409, "quota 'unindexed' of 1");
        assertThat(matches()).isEqualTo(1);
    }

    @Test
    void aPrefilterDoesNotHideASubscriptionThatNeedsSaxon() {
        ann("`evaluated`:1");
        put("a", "{`xpath`:`/order[line/@qty = total]`}").is(201);
        put("b", "{`xpath`:`/order[@country = 'FR'][line/@qty = total]`}").refuses(409, "quota 'evaluated'");
        put("b", "{`xquery`:`for $o in /order return $o/line`}").refuses(409, "quota 'evaluated'");
        put("b", "{`xpath`:`/order[@country = 'FR']`}").is(201);
    }

    @Test
    void charactersAddUpOverSubscriptions() {
        ann("`characters`:1000");
        String large = "{`filter`:`a = '" + "x".repeat(600) + "'`}";
        put("a", large).is(201);
        put("a", large.replace('x', 'y')).is(200);
        put("b", large).refuses(409, "quota 'characters' of 1000");
    }

    @Test
    void whatTheAdministratorRegistersIsNeitherRefusedNorCounted() {
        ann("`subscriptions`:1");
        served.call(
                        "POST /v1/subscriptions",
                        "{`subscriber`:`ann`,`id`:`x`,`filter`:`a = 1`}\n{`subscriber`:`ann`,`id`:`y`,`filter`:`a = 1`}")
                .is(200);
        served.subscribe("ann", "z", "a = 1");
        put("a", "{`filter`:`a = 1`}").is(201);
        put("x", "{`filter`:`a = 2`}").refuses(409, "quota 'subscriptions'");
        assertThat(matches()).isEqualTo(4);
    }

    @Test
    void onlyTheAdministratorSetsQuotasAndNullRestoresTheDefault() {
        restart(new Tenancy(false, Quotas.parse("streams=7, work=5")));
        ann("`streams`:9,`work`:6");
        served.callAs(token, "PUT " + ANN, "{`quotas`:{`streams`:99}}").refuses(403, "set quotas");
        served.callAs(token, "PUT " + ANN, "{`quotas`:null}").refuses(403, "set quotas");
        served.call("PUT " + ANN, "{`quotas`:{`stream`:1}}").refuses(400, "unknown key");
        served.call("PUT " + ANN, "{`quotas`:{`streams`:-1}}").refuses(400, "negative");
        assertThat(usage("streams").get("quota").asInt()).isEqualTo(9);

        Answer saved = served.call("PUT " + ANN, "{`quotas`:{`streams`:null}}").is(200);
        assertThat(saved.json().get("quotas")).hasToString("{\"work\":6}");
        assertThat(usage("streams").get("quota").asInt()).isEqualTo(7);
        served.call("PUT " + ANN, "{`quotas`:null}").is(200);
        assertThat(usage("work").get("quota").asInt()).isEqualTo(5);
    }

    @Test
    void streamsAndWaitingRequestsShareAQuotaAndGiveTheirPlacesBack() {
        ann("`streams`:2");
        put("a", "{`filter`:`a = 1`}").is(201);
        Iterator<String> stream = served.stream(token, ANN + "/stream");
        CompletableFuture<Answer> waiting =
                served.send(served.request(token, "GET " + ANN + "/notifications?wait=30", new byte[0]));
        awaitStreams(2);
        served.callAs(token, "GET " + ANN + "/stream", "").refuses(429, "quota 'streams' of 2");
        served.callAs(token, "GET " + ANN + "/notifications?wait=1", "").refuses(429, "quota 'streams'");
        served.callAs(token, "GET " + ANN + "/notifications", "").is(200);

        matches();
        waiting.join().is(200);
        awaitStreams(1);
        served.callAs(token, "GET " + ANN + "/stream?after=999", "").is(400);
        awaitStreams(1);
        token = served.call("POST " + ANN + "/token").text("token");
        matches();
        stream.forEachRemaining(line -> {});
        awaitStreams(0);
    }

    @Test
    void changesOverTheRateWaitAndChangeNothing() {
        ann("`changes`:1");
        put("a", "{`filter`:`a = 1`}").is(201);
        Answer answer = put("b", "{`filter`:`a = 2`}");
        while (answer.response().statusCode() != 429) {
            answer = put("b", "{`filter`:`a = 2`}");
        }
        answer.refuses(429, "quota 'changes' of 1");
        assertThat(Long.parseLong(answer.header("Retry-After"))).isPositive();
        assertThat(matches()).isEqualTo(1);
    }

    @Test
    void explainingUsesUpOnlyItsOwnSubscribersWork() {
        ann("`work`:1");
        Answer answer = served.callAs(token, "POST /v1/explain", EXPLAIN).is(200);
        while (answer.response().statusCode() == 200) {
            answer = served.callAs(token, "POST /v1/explain", EXPLAIN);
        }
        answer.refuses(429, "quota 'work' of 1");
        String bob = served.call("PUT /v1/subscribers/bob").text("token");
        served.callAs(bob, "POST /v1/explain", EXPLAIN).is(200);
        served.call("POST /v1/explain", EXPLAIN).is(200);

        served.call("PUT " + ANN, "{`quotas`:{`work`:0}}").is(200);
        assertThat(served.callAs(token, "POST /v1/explain", EXPLAIN).header("Retry-After"))
                .isEqualTo("60");
    }

    @Test
    void everyOneOfManyStreamsGetsEverythingInOrder() {
        ann("");
        put("a", "{`filter`:`a = 1`}").is(201);
        List<Iterator<String>> streams = Stream.generate(() -> served.stream(token, ANN + "/stream"))
                .limit(4)
                .toList();
        for (int i = 0; i < 20; i++) {
            matches();
        }
        for (Iterator<String> stream : streams) {
            assertThat(Stream.generate(stream::next)
                            .filter(line -> line.startsWith("id: "))
                            .limit(20))
                    .containsExactlyElementsOf(IntStream.rangeClosed(1, 20)
                            .mapToObj(id -> "id: " + id)
                            .toList());
        }
    }

    @Test
    void aFifthImportAtOnceMustWait() throws IOException {
        List<Socket> uploads = new ArrayList<>();
        while (uploads.size() < 4) {
            Socket upload = served.raw("POST /v1/subscriptions", "Content-Length: 99", "Expect: 100-continue");
            uploads.add(upload);
            assertThat(Served.lines(upload).readLine()).contains("100");
        }
        String line = "{`id`:`x`,`filter`:`a = 1`}";
        Answer answer = served.call("POST /v1/subscriptions", line).refuses(429, "4 uploads");
        assertThat(answer.header("Retry-After")).isEqualTo("1");
        assertThat(matches()).isZero();

        for (Socket upload : uploads) {
            upload.close();
        }
        while (answer.response().statusCode() == 429) {
            answer = served.call("POST /v1/subscriptions", line);
        }
        assertThat(matches()).isEqualTo(1);
    }

    @Test
    void aPublisherOverItsRateIsToldHowLongToWait() {
        ann("");
        put("a", "{`filter`:`a = 1`}").is(201);
        String slow = served.call("PUT /v1/publishers/slow", "{`bytesPerSecond`:1}")
                .is(201)
                .text("token");
        String usual = served.call("PUT /v1/publishers/usual").text("token");
        served.call("PUT /v1/publishers/slow", "{`bytesPerSecond`:0}").refuses(400, "from 1");
        served.callAs(slow, "PUT /v1/publishers/slow", "{`bytesPerSecond`:null}")
                .is(403);
        restart(new Tenancy(false, Quotas.NONE, 2));
        String message = "{`a`:1,`b`:`" + "x".repeat(986) + "`}";

        served.callAs(slow, "POST /v1/messages", message).is(201);
        Answer refused = served.callAs(slow, "POST /v1/messages", message).refuses(429, "rate of 1 bytes");
        assertThat(Integer.parseInt(refused.header("Retry-After"))).isBetween(900, 1_000);
        served.callAs(usual, "POST /v1/messages", message).is(201);
        served.callAs(usual, "POST /v1/messages", message).refuses(429, "rate of 2 bytes");
        served.publish(message).is(201);
        served.publish(message).is(201);
        assertThat(served.inbox("ann", "")).hasSize(4);

        served.call("PUT /v1/publishers/slow", "{`bytesPerSecond`:1000000}").is(200);
        served.callAs(slow, "POST /v1/messages", message).is(201);
    }

    private void ann(String quotas) {
        token = served.call("PUT " + ANN, "{`quotas`:{" + quotas + "}}").is(201).text("token");
    }

    private Answer put(String id, String subscription) {
        return served.callAs(token, "PUT " + ANN + "/subscriptions/" + id, subscription);
    }

    private int matches() {
        return served.publish("{`a`:1}").is(201).json().get("matches").asInt();
    }

    private JsonNode usage(String quota) {
        return served.callAs(token, "GET " + ANN + "/usage", "").is(200).json().get(quota);
    }

    private void awaitStreams(int open) {
        while (usage("streams").get("used").asInt() != open) {
            assertThat(Thread.interrupted()).as("timed out").isFalse();
        }
    }

    private void restart(Tenancy tenancy) {
        served.close();
        served = new Served(folder, tenancy);
    }
}
