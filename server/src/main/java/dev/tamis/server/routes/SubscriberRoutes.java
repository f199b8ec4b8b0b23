package dev.tamis.server.routes;

import dev.tamis.broker.delivery.Deliveries;
import dev.tamis.broker.registry.Subscribers;
import dev.tamis.broker.registry.Subscribers.Saved;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.Map;

/** Subscribers and their tokens. */
public final class SubscriberRoutes {
    private static final int BODY_BYTES = 8 << 20;

    private final Subscribers subscribers;
    private final Deliveries deliveries;

    public SubscriberRoutes(Subscribers subscribers, Deliveries deliveries) {
        this.subscribers = subscribers;
        this.deliveries = deliveries;
    }

    public void mount(Api api) {
        api.registration(
                "/v1/subscribers/:name",
                Map.of(HttpMethod.PUT, this::put, HttpMethod.GET, this::get, HttpMethod.DELETE, this::delete));
        api.route("/v1/subscribers/:name/token", Map.of(HttpMethod.POST, this::issueToken));
    }

    private Future<Void> put(Exchange exchange) {
        return exchange.body(BODY_BYTES, SubscriberJson.Request.class)
                .compose(request -> exchange.await(subscribers.put(
                        exchange.caller(), exchange.path("name"), request::profile, request::addresses)))
                .compose(saved -> send(exchange, saved));
    }

    private Future<Void> get(Exchange exchange) {
        String name = exchange.path("name");
        return exchange.await(subscribers
                        .get(exchange.caller(), name)
                        .thenCombine(
                                deliveries.addresses(exchange.caller(), name),
                                (profile, addresses) -> new Saved(profile, null, addresses, null)))
                .compose(stored -> send(exchange, stored));
    }

    private Future<Void> delete(Exchange exchange) {
        return exchange.await(subscribers.delete(exchange.caller(), exchange.path("name")))
                .compose(done -> exchange.noContent());
    }

    private Future<Void> issueToken(Exchange exchange) {
        return exchange.token(subscribers.issueToken(exchange.caller(), exchange.path("name")));
    }

    private static Future<Void> send(Exchange exchange, Saved saved) {
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.json(saved.token() == null ? 200 : 201, SubscriberJson.of(exchange.path("name"), saved));
    }
}
