package dev.tamis.connectors.webhook;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static dev.tamis.connectors.webhook.Receiver.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.standardwebhooks.Webhook;
import dev.tamis.broker.delivery.Addresses;
import dev.tamis.broker.delivery.Definitions;
import dev.tamis.broker.delivery.DeliveryRequest;
import dev.tamis.broker.delivery.Status;
import dev.tamis.broker.delivery.Status.State;
import dev.tamis.broker.delivery.WebhookFormat;
import dev.tamis.broker.json.Member;
import dev.tamis.broker.json.Requests;
import dev.tamis.connectors.Rig;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.Proxies;
import dev.tamis.connectors.outbound.Targets;
import dev.tamis.connectors.webhook.Receiver.Request;
import dev.tamis.toolkit.subscription.Delivery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every name that resolves at all leads to this test's own server. Only the names that are allowed may use it. */
class WebhooksTest {
    private static final Duration NEVER = Duration.ofHours(1);

    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private Rig rig;
    private Receiver receiver;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        names.addAll(List.of("hook.test", "secure.test", "barred.test"));
        receiver = Receiver.plain();
        rig = new Rig(folder, Delivery.WEBHOOK);
    }

    @AfterEach
    void stop() {
        receiver.close();
        rig.close();
    }

    @Test
    void signsAndKeepsOrderThroughFailuresAndARestart() throws Exception {
        attach(NEVER);
        receiver.replies.put("/in", status(500));
        String secret = hook("ann", receiver.url("hook.test", "/in?a=b%20c"));
        rig.publish("[{`n`:1.50,`s`:`é`},{`n`:2},{`n`:3}]");

        Status failed = rig.awaitFailure("ann", 1);
        assertThat(pause(failed)).isBetween(Duration.ofMillis(800), Duration.ofSeconds(1));
        assertThat(failed.attempts().get(0).verdict().detail()).isEqualTo("HTTP 500");
        rig.restart();
        receiver.replies.clear();
        attach(NEVER);
        rig.awaitAll("ann");

        assertThat(receiver.numbers()).containsExactly("1.50", "1.50", "2", "3");
        List<String> ids = receiver.requests.stream()
                .map(request -> request.headers().getFirst("webhook-id"))
                .toList();
        assertThat(ids.get(0)).isEqualTo(ids.get(1));
        assertThat(ids.subList(1, 4)).doesNotHaveDuplicates();
        for (Request request : receiver.requests) {
            new Webhook(secret).verify(request.body(), HttpHeaders.of(request.headers(), (name, value) -> true));
            assertThat(request.target()).isEqualTo("/in?a=b%20c");
            assertThat(request.headers().getFirst("Host")).startsWith("hook.test:");
            assertThat(request.body()).contains("\"subscriptions\":[\"all\"]").doesNotContain("gap");
        }
    }

    @Test
    void sendsBatchesWithItsHeadersAndBothSignaturesAndKeepsTheAnswer() throws Exception {
        receiver.replies.put("/", exchange -> {
            receiver.replies.clear();
            exchange.sendResponseHeaders(413, 0);
            exchange.getResponseBody().write("too long ".repeat(100).getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        String old = hook("ann", receiver.url("ann:p%40ss@hook.test", "/"));
        Definitions definitions = rig.broker.deliveries().definitions();
        byte[] keys = "{`batch`:9,`format`:`cloudevents`}".replace('`', '"').getBytes(StandardCharsets.UTF_8);
        definitions
                .put(ADMINISTRATOR, rig.delivery("ann"), Requests.read(keys, DeliveryRequest.class))
                .join();
        String secret = definitions
                .replaceSecret(ADMINISTRATOR, rig.delivery("ann"), NEVER)
                .join();
        rig.publish("[{`n`:1},{`n`:2},{`n`:3}]");
        attach(NEVER);
        assertThat(rig.awaitAll("ann").attempts().get(2).verdict().answer())
                .startsWith("too long too")
                .hasSize(500);
        assertThat(receiver.requests)
                .map(request -> Member.of(request.body()).size())
                .containsExactly(3, 1, 2);
        for (Request request : receiver.requests) {
            assertThat(request.headers().getFirst("Authorization")).isEqualTo("Basic YW5uOnBAc3M=");
            assertThat(request.headers().getFirst("Content-Type")).startsWith("application/cloudevents-batch+json");
            for (String key : List.of(old, secret)) {
                new Webhook(key).verify(request.body(), HttpHeaders.of(request.headers(), (name, value) -> true));
            }
        }
    }

    @Test
    void backsOffUpToAnHourAndHonoursRetryAfter() {
        attach(NEVER);
        receiver.replies.put("/", status(503, "Retry-After", "soon"));
        hook("ann", receiver.url("hook.test", ""));
        rig.publish("{`n`:1}");
        for (int failures = 1; failures < 15; failures++) {
            Status status = rig.awaitFailure("ann", failures);
            long full = Math.min(3_600, 1 << (failures - 1)) * 1_000L;
            assertThat(pause(status).toMillis()).isBetween(full * 4 / 5, full);
            if (failures == 14) {
                receiver.replies.put("/", status(429, "Retry-After", "7200"));
            }
            rig.setTime(status.nextAttemptAt().orElseThrow());
        }
        Status told = rig.awaitFailure("ann", 15);
        assertThat(pause(told)).isEqualTo(Duration.ofHours(2));
        assertThat(told.attempts()).hasSize(10);

        Instant date = rig.clock.instant().plus(Duration.ofHours(9)).truncatedTo(ChronoUnit.SECONDS);
        receiver.replies.put(
                "/",
                status(503, "Retry-After", DateTimeFormatter.RFC_1123_DATE_TIME.format(date.atOffset(ZoneOffset.UTC))));
        rig.setTime(told.nextAttemptAt().orElseThrow());
        assertThat(rig.awaitFailure("ann", 16).nextAttemptAt()).hasValue(date);
        assertThat(receiver.requests).hasSize(16);

        receiver.replies.put("/other", status(500));
        assertThat(hook("ann", receiver.url("hook.test", "/other"))).isNull();
        assertThat(pause(rig.awaitFailure("ann", 1))).isLessThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void stopsAtGoneUntilResumed() {
        attach(NEVER);
        receiver.replies.put("/", status(410));
        hook("ann", receiver.url("hook.test", "/"));
        rig.publish("[{`n`:1},{`n`:2}]");
        rig.await("ann", status -> status.state() == State.GONE);
        rig.restart();
        receiver.replies.clear();
        attach(NEVER);
        assertThat(rig.awaitPending("ann").state()).isEqualTo(State.GONE);

        rig.broker.deliveries().resume(ADMINISTRATOR, rig.delivery("ann")).join();
        rig.awaitAll("ann");
        assertThat(receiver.numbers()).containsExactly("1", "1", "2");
    }

    @Test
    void tellsOfAGapUntilThatIsDelivered() {
        hook("ann", receiver.url("hook.test", "/"));
        rig.publish("{`n`:1}");
        rig.lose("ann");
        attach(NEVER);
        receiver.replies.put("/", status(500));
        rig.publish("[{`n`:2},{`n`:3}]");
        Status failed = rig.awaitFailure("ann", 1);
        receiver.replies.clear();
        rig.setTime(failed.nextAttemptAt().orElseThrow());
        rig.awaitAll("ann");
        assertThat(receiver.numbers()).containsExactly("2", "2", "3");
        assertThat(receiver.requests)
                .map(request -> request.body().endsWith(",\"gap\":true}"))
                .containsExactly(true, true, false);
    }

    @Test
    void skipsAndRewinds() {
        attach(NEVER);
        receiver.replies.put("/", status(400));
        hook("ann", receiver.url("hook.test", "/"));
        rig.publish("[{`n`:1},{`n`:2}]");
        Status stuck = rig.awaitFailure("ann", 1);
        receiver.replies.clear();
        rig.broker
                .deliveries()
                .skip(ADMINISTRATOR, rig.delivery("ann"), stuck.pending().orElseThrow())
                .join();
        rig.awaitAll("ann");
        rig.broker
                .deliveries()
                .rewind(ADMINISTRATOR, rig.delivery("ann"), stuck.position())
                .join();
        rig.awaitAll("ann");
        assertThat(receiver.numbers()).containsExactly("1", "2", "1", "2");
    }

    @Test
    void aRewindOutlastsTheRequestThatIsUnderWay() {
        attach(NEVER);
        hook("ann", receiver.url("hook.test", "/"));
        rig.publish("{`n`:1}");
        rig.awaitAll("ann");
        receiver.replies.put("/", exchange -> {
            receiver.replies.clear();
            rig.broker
                    .deliveries()
                    .rewind(ADMINISTRATOR, rig.delivery("ann"), 0)
                    .join();
            status(204).to(exchange);
        });
        rig.publish("{`n`:2}");
        rig.awaitAll("ann");
        assertThat(receiver.numbers()).containsExactly("1", "2", "1", "2");
    }

    @Test
    void moreSilentReceiversThanPlacesHoldUpNobody() {
        attach(NEVER);
        receiver.replies.put("/silent", Receiver.SILENCE);
        for (int i = 0; i < 140; i++) {
            hook("silent" + i, receiver.url("hook.test", "/silent"));
        }
        hook("ann", receiver.url("hook.test", "/"));
        rig.publish("[{`n`:1},{`n`:2},{`n`:3}]");
        rig.awaitAll("ann");
        Rig.until(receiver.requests::size, count -> count == 143);
    }

    @Test
    void sendsLargeMessagesWhole() {
        attach(NEVER);
        hook("ann", receiver.url("hook.test", "/"));
        hook("bob", receiver.url("hook.test", "/"));
        String text = "é".repeat(1 << 20);
        rig.publish("{`text`:`" + text + "`}");
        rig.awaitAll("ann");
        rig.awaitAll("bob");
        assertThat(receiver.requests)
                .map(request -> request.body().contains(text))
                .containsExactly(true, true);
    }

    @Test
    void givesUpOnSilenceButNotOnAnEndlessBody() {
        attach(Duration.ofSeconds(2));
        receiver.replies.put("/silent", Receiver.SILENCE);
        receiver.replies.put("/endless", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(1);
            exchange.getResponseBody().flush();
        });
        hook("ann", receiver.url("hook.test", "/silent"));
        hook("bob", receiver.url("hook.test", "/endless"));
        rig.publish("{`n`:1}");
        assertThat(failure("ann")).isEqualTo("no answer within 2 s");
        rig.awaitAll("bob");
    }

    @Test
    void vetsWhenSetAndAtEveryRequest() {
        attach(NEVER);
        assertThatThrownBy(() -> hook("ann", receiver.url("barred.test", "/"))).hasMessageContaining("--allow-target");
        assertThatThrownBy(() -> hook("ann", receiver.url("127.0.0.1", "/"))).hasMessageContaining("--allow-target");

        hook("later", receiver.url("later.test", "/inside"));
        hook("unknown", receiver.url("unknown.test", "/"));
        names.add("later.test");
        rig.publish("{`n`:1}");

        assertThat(failure("later")).contains("later.test", "--allow-target");
        assertThat(failure("unknown")).isEqualTo("no address was found for unknown.test");
        assertThat(receiver.requests).isEmpty();
    }

    @Test
    void aRedirectIsAFailureAndTheBodyGoesNowhereElse() {
        attach(NEVER);
        List<Integer> statuses = List.of(301, 302, 303, 307, 308);
        for (int status : statuses) {
            receiver.replies.put("/" + status, status(status, "Location", "/sign-in"));
            hook("s" + status, receiver.url("hook.test", "/" + status));
        }
        rig.publish("{`n`:1}");

        statuses.forEach(status -> assertThat(failure("s" + status)).startsWith("HTTP " + status + ": a redirect"));
        assertThat(receiver.requests).extracting(Request::target).doesNotContain("/sign-in");
    }

    @Test
    void aReceiverOfCloudEventsThatWantsTheHandshakeGetsIt() {
        attach(NEVER);
        Set<String> granted = ConcurrentHashMap.newKeySet();
        receiver.replies.put("/strict", exchange -> {
            String origin = exchange.getRequestHeaders().getFirst("WebHook-Request-Origin");
            if (exchange.getRequestMethod().equals("OPTIONS")) {
                granted.add(origin);
                status(200, "WebHook-Allowed-Origin", origin).to(exchange);
            } else {
                status(granted.contains(origin) ? 204 : 403).to(exchange);
            }
        });
        receiver.replies.put("/closed", status(403));
        for (String name : List.of("strict", "closed")) {
            String url = receiver.url("hook.test", "/" + name);
            rig.address(ADMINISTRATOR, name, new Addresses(null, null, url, WebhookFormat.CLOUDEVENTS));
            rig.subscribe(name, "all", "`filter`:`TRUE`");
        }
        rig.publish("[{`n`:1},{`n`:2}]");

        rig.awaitAll("strict");
        assertThat(failure("closed")).isEqualTo("HTTP 403");
        assertThat(granted).containsExactly("localhost");
        assertThat(receiver.requests.stream().filter(request -> request.target().equals("/strict")))
                .map(Request::number)
                .containsExactly("1", "", "1", "2");
    }

    @Test
    void checksTheCertificateAgainstTheName() throws IOException {
        try (Receiver secure = Receiver.secure()) {
            attach(NEVER);
            hook("right", secure.url("secure.test", "/"));
            hook("wrong", secure.url("hook.test", "/"));
            rig.publish("{`n`:1}");
            rig.awaitAll("right");
            assertThat(failure("wrong")).startsWith("TLS failed");
        }
    }

    @Test
    void reachesAnIpv6Address() throws IOException {
        assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getByName("::1")) != null);
        try (Receiver six = Receiver.on("::1")) {
            attach(NEVER);
            hook("ann", six.url("[::1]", "/"));
            rig.publish("{`n`:1}");
            rig.awaitAll("ann");
            assertThat(six.requests.get(0).headers().getFirst("Host")).startsWith("[::1]:");
        }
    }

    @Test
    void aNameUsedAgainInheritsNoWebhook() {
        attach(NEVER);
        receiver.replies.put("/old", status(500));
        String secret = hook("ann", receiver.url("hook.test", "/old"));
        rig.publish("{`n`:1}");
        rig.awaitFailure("ann", 1);
        rig.broker.subscribers().delete(ADMINISTRATOR, "ann").join();
        assertThatThrownBy(() -> rig.subscribe("ann", "all", "`filter`:`TRUE`")).hasMessageContaining("no address");

        assertThat(hook("ann", receiver.url("hook.test", "/new"))).isNotEqualTo(secret);
        rig.publish("{`n`:2}");
        rig.awaitAll("ann");
        assertThat(receiver.numbers()).containsExactly("1", "2");
    }

    private void attach(Duration timeout) {
        Gate gate = new Gate(
                new Targets(List.of("hook.test", "secure.test", "::1")),
                host -> {
                    if (!names.contains(host)) {
                        throw new UnknownHostException(host);
                    }
                    return List.of(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
                },
                Proxies.NONE);
        rig.broker.deliveries().attach(new Webhooks(gate, timeout, rig.clock));
    }

    /** Subscribes to everything, and returns the secret. */
    private String hook(String name, String url) {
        String secret =
                rig.address(ADMINISTRATOR, name, new Addresses(null, null, url)).webhookSecret();
        rig.subscribe(name, "all", "`filter`:`TRUE`");
        return secret;
    }

    private String failure(String name) {
        return rig.awaitFailure(name, 1).attempts().get(0).verdict().detail();
    }

    private Duration pause(Status status) {
        return Duration.between(rig.clock.instant(), status.nextAttemptAt().orElseThrow());
    }
}
