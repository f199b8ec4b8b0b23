package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.group.Claims;
import dev.tamis.broker.group.Claims.Claim;
import dev.tamis.broker.json.Rendering;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Waits;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What a group's workers do. */
public final class ClaimRoutes {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final int BODY_BYTES = 100 * Claims.MOST_RECEIPTS;

    private record Ack(@Nullable List<String> receipts) {}

    private record Nack(
            @Nullable List<String> receipts, @Nullable Integer delay) {}

    private record Extend(
            @Nullable List<String> receipts, @Nullable Integer lease) {}

    private final Claims claims;
    private final Waits waits;

    public ClaimRoutes(Claims claims, Waits waits) {
        this.claims = claims;
        this.waits = waits;
    }

    public void mount(Api api) {
        api.route(DeliveryRoutes.GROUP + "/claim", Map.of(HttpMethod.POST, taking(this::claim, "limit", "wait")));
        mount(
                api,
                "/ack",
                Ack.class,
                (exchange, ack) -> claims.acknowledge(exchange.caller(), exchange.path("name"), given(ack.receipts())));
        mount(
                api,
                "/nack",
                Nack.class,
                (exchange, nack) -> claims.giveBack(
                        exchange.caller(),
                        exchange.path("name"),
                        given(nack.receipts()),
                        Duration.ofSeconds(Objects.requireNonNullElse(nack.delay(), 0))));
        mount(
                api,
                "/extend",
                Extend.class,
                (exchange, extend) -> claims.extend(
                        exchange.caller(),
                        exchange.path("name"),
                        given(extend.receipts()),
                        extend.lease() == null ? null : Duration.ofSeconds(extend.lease())));
    }

    private static <T extends Record> void mount(
            Api api, String path, Class<T> type, BiFunction<Exchange, T, CompletableFuture<List<String>>> deed) {
        api.route(
                DeliveryRoutes.GROUP + path,
                Map.of(
                        HttpMethod.POST,
                        exchange -> exchange.body(BODY_BYTES, type)
                                .compose(request -> exchange.await(deed.apply(exchange, request)))
                                .compose(stale -> exchange.json(200, Map.of("stale", stale)))));
    }

    private Future<Void> claim(Exchange exchange) {
        Caller caller = exchange.caller();
        String name = exchange.path("name");
        int limit = exchange.query().limit();
        Duration timeout = exchange.query().seconds("wait", LONGEST_WAIT);
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return waits.await(
                        exchange, exchange.read(reservation -> claims.claim(caller, name, limit, timeout, reservation)))
                .compose(claimed -> exchange.render(
                        claimed.stream()
                                .mapToLong(claim -> claim.item().notification().size())
                                .sum(),
                        () -> Rendering.of(json -> write(json, claimed))))
                .compose(json -> exchange.json(200, json));
    }

    private static List<String> given(@Nullable List<String> receipts) {
        if (receipts == null) {
            throw Kind.MALFORMED.because("the body must have {\"receipts\":[...]}");
        }
        return receipts;
    }

    private static void write(JsonGenerator json, List<Claim> claimed) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("claims");
        for (Claim claim : claimed) {
            json.writeStartObject();
            json.writeStringField("receipt", claim.receipt());
            json.writeNumberField("attempt", claim.attempt());
            claim.item().writeMembers(json);
            json.writeEndObject();
        }
        json.writeEndArray();
        if (claimed.stream().anyMatch(claim -> claim.item().gap())) {
            json.writeBooleanField("gap", true);
        }
        json.writeEndObject();
    }
}
