package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.delivery.Call;
import dev.tamis.broker.delivery.MailCarrier;
import dev.tamis.broker.delivery.Post;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.delivery.WebhookCarrier;
import dev.tamis.server.Served.Answer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes alone. No carrier of webhooks is attached, and that of email only keeps the links that it would send. */
class DeliveryTest {
    private static final BlockingQueue<String> LINKS = new LinkedBlockingQueue<>();
    private static Served served;

    @BeforeAll
    static void start(@TempDir Path folder) {
        served = new Served(folder);
        served.broker().deliveries().attach(new MailCarrier() {
            @Override
            public CompletableFuture<Verdict> send(Letter letter) {
                return keep(Link.UNSUBSCRIBE, letter.unsubscribeKey());
            }

            @Override
            public CompletableFuture<Verdict> askToConfirm(String subscriber, String address, String key) {
                return keep(Link.CONFIRM, key);
            }

            @Override
            public void close() {}

            private CompletableFuture<Verdict> keep(Link link, String key) {
                LINKS.add(link.path() + key);
                return CompletableFuture.completedFuture(Verdict.delivered("kept"));
            }
        });
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    @Test
    void keepsWhatIsLeftOutAndShowsTheSecretOnce() {
        String put = "PUT /v1/subscribers/keys";
        Answer made = served.call(put, "{`webhook`:`https://a.test/`,`email`:`a@b.test`,`digest`:{`at`:`08:00`}}")
                .is(201);
        assertThat(made.text("webhookSecret")).startsWith("whsec_");
        assertThat(served.call(put, "{`webhook`:`https://b.test/`}").is(200).body())
                .doesNotContain("whsec_");
        assertThat(served.call("GET /v1/subscribers/keys").body())
                .contains("a@b.test", "https://b.test/", "{\"at\":\"08:00\",\"zone\":\"UTC\",\"maxItems\":100}")
                .doesNotContain("whsec_");

        assertThat(served.call(put, "{`webhook`:null,`digest`:{`interval`:60,`maxItems`:5}}")
                        .body())
                .contains("\"webhook\":null", "{\"interval\":60,\"maxItems\":5}");
        Answer again = served.call(put, "{`webhook`:`https://a.test/`,`digest`:null}");
        assertThat(again.text("webhookSecret")).isNotEqualTo(made.text("webhookSecret"));
        assertThat(again.json().get("digest").isNull()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {`email`:`a@b.test, c@d.test`} | one plain address
            {`email`:`a@b.test\\r\\nBcc: c@d.test`} | one plain address
            {`webhook`:`ftp://a.test/`} | must start with
            {`webhook`:`http://a b.test/`} | no valid host
            {`webhook`:`http:///a`} | no valid host
            {`digest`:60} | must be an object
            {`digest`:{}} | either
            {`digest`:{`interval`:60,`at`:`08:00`}} | either
            {`digest`:{`interval`:0}} | from 1 to
            {`digest`:{`interval`:1.5}} | whole number
            {`digest`:{`at`:`24:00`}} | time of day
            {`digest`:{`at`:`08:00`,`zone`:`Paris`}} | time zone
            {`digest`:{`at`:`08:00`,`maxItems`:0}} | maxItems
            {`digest`:{`every`:1}} | the keys are digest.interval
            {`digest.at`:`08:00`} | unknown key
            """)
    void refusesBadAddresses(String body, String words) {
        served.call("PUT /v1/subscribers/bad", body).refuses(400, words);
        served.call("GET /v1/subscribers/bad").is(404);
    }

    @Test
    void eachModeNeedsAnAddressAndHasItsOwnPosition() {
        String ann = " /v1/subscribers/ann";
        String subscription = "{`filter`:`ann = 1`,`delivery`:`webhook`}";
        String token = served.call("PUT" + ann, "{}").text("token");
        served.call("PUT" + ann + "/subscriptions/w", subscription).refuses(409, "no address");
        served.call("GET" + ann + "/deliveries/webhook").refuses(404, "no address");
        served.call("PUT" + ann, "{`webhook`:`https://a.test/`}").is(200);
        served.call("PUT" + ann + "/subscriptions/w", subscription).is(201);
        served.subscribe("ann", "i", "ann = 1");
        served.publish("{`ann`:1}");

        Answer waiting =
                served.callAs(token, "GET" + ann + "/deliveries/webhook", "").is(200);
        assertThat(waiting.text("enabled")).isEqualTo("false");
        served.callAs(token, "POST" + ann + "/deliveries/webhook/skip", "{`cursor`:`" + waiting.text("pending") + "`}")
                .is(204);
        assertThat(served.call("GET" + ann + "/deliveries/webhook")
                        .json()
                        .get("pending")
                        .isNull())
                .isTrue();
        assertThat(served.inbox("ann", "")).hasSize(1);
        served.call("POST" + ann + "/deliveries/webhook/rewind", "{`cursor`:`" + waiting.text("position") + "`}")
                .is(204);
        assertThat(served.call("GET" + ann + "/deliveries/webhook").text("pending"))
                .isEqualTo(waiting.text("pending"));

        served.call("POST" + ann + "/deliveries/webhook/resume").is(204);
        served.call("POST" + ann + "/deliveries/webhook/skip", "{`cursor`:`999999`}")
                .refuses(400, "not issued");
        served.call("GET" + ann + "/deliveries/inbox").is(404);
        served.callAs(token, "GET /v1/subscribers/keys/deliveries/webhook", "").is(403);
        served.call("PUT" + ann, "{`managed`:true}");
        served.callAs(token, "POST" + ann + "/deliveries/webhook/resume", "").is(403);
    }

    @Test
    void onlyAPostFollowsALink() throws InterruptedException {
        String bob = " /v1/subscribers/%3Cbob%3E";
        String token = served.call("PUT" + bob, "{}").text("token");
        served.callAs(token, "PUT" + bob, "{`email`:`bob@b.test`}").is(200);
        served.call("PUT" + bob + "/subscriptions/m", "{`filter`:`bob = 1`,`delivery`:`email`}")
                .is(201);
        served.publish("{`bob`:1}");

        for (List<String> states : List.of(List.of("unconfirmed", "active"), List.of("active", "unsubscribed"))) {
            String link = LINKS.poll(60, TimeUnit.SECONDS);
            assertThat(served.callAs(null, "GET " + link, "").is(200).body())
                    .contains("<form method=\"post\">", "&lt;bob&gt;");
            served.callAs(null, "POST " + link + "0", "").is(404);
            assertThat(served.call("GET" + bob + "/deliveries/email").text("state"))
                    .isEqualTo(states.get(0));
            served.callAs(null, "POST " + link, "List-Unsubscribe=One-Click").is(200);
            served.callAs(null, "POST " + link, "").is(200);
            assertThat(served.call("GET" + bob + "/deliveries/email").text("state"))
                    .isEqualTo(states.get(1));
        }
    }

    @Test
    @Timeout(60)
    void attemptsAreCountedInTheMetrics(@TempDir Path folder) throws InterruptedException {
        try (Served own = new Served(folder)) {
            own.broker().deliveries().attach(new WebhookCarrier() {
                @Override
                public CompletableFuture<Verdict> post(String url, Supplier<Post> request) {
                    throw new UnsupportedOperationException();
                }

                @Override
                public CompletableFuture<Verdict> post(Call call) {
                    return CompletableFuture.completedFuture(
                            call.address().contains("up.test") ? Verdict.delivered("200") : Verdict.failed("500"));
                }

                @Override
                public CompletableFuture<Void> vet(String what, String url) {
                    return CompletableFuture.allOf();
                }

                @Override
                public void close() {}
            });
            for (String name : List.of("up", "down")) {
                own.call("PUT /v1/subscribers/" + name, "{`webhook`:`https://" + name + ".test/`}")
                        .is(201);
                own.call("PUT /v1/subscribers/" + name + "/subscriptions/w", "{`filter`:`TRUE`,`delivery`:`webhook`}")
                        .is(201);
            }
            own.publish("{}\n{}").is(201);
            List<String> due = List.of(
                    "tamis_delivery_attempts_total{mode=\"webhook\",result=\"delivered\"} 2.0",
                    "tamis_delivery_attempts_total{mode=\"email\",result=\"delivered\"} 0.0",
                    "tamis_delivery_failing{mode=\"webhook\"} 1.0");
            while (!own.call("GET /metrics").body().lines().toList().containsAll(due)) {
                Thread.sleep(20);
            }
        }
    }
}
