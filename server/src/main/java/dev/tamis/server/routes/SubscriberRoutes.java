package dev.tamis.server.routes;

import dev.tamis.broker.account.Profile;
import dev.tamis.broker.delivery.Deliveries;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.registry.Subscribers;
import dev.tamis.broker.registry.Subscribers.Saved;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Fields;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Subscribers and their tokens. */
public final class SubscriberRoutes {
    private static final int BODY_BYTES = 8 << 20;
    private static final String[] KEYS = Stream.of(List.of("scope", "managed"), AddressJson.KEYS, QuotaJson.KEYS)
            .flatMap(List::stream)
            .toArray(String[]::new);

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
        return exchange.body(BODY_BYTES)
                .map(body -> Fields.parse(body, KEYS))
                .compose(fields -> exchange.await(subscribers.put(
                        exchange.caller(),
                        exchange.path("name"),
                        profile -> patch(profile, fields),
                        addresses -> AddressJson.patch(addresses, fields))))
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
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.await(subscribers.issueToken(exchange.caller(), exchange.path("name")))
                .compose(token -> exchange.json(200, json -> Json.writeStrings(json, Map.of("token", token))));
    }

    /** A key that is left out keeps its value, and {@code null} clears it. */
    private static Profile patch(Profile profile, Fields fields) {
        Profile patched = profile;
        if (fields.has("scope")) {
            patched = patched.withScope(fields.text("scope"));
        }
        if (fields.has("managed")) {
            patched = patched.withManaged(fields.flag("managed"));
        }
        return patched.withQuotas(QuotaJson.patch(profile.quotas(), fields));
    }

    private static Future<Void> send(Exchange exchange, Saved saved) {
        Profile profile = saved.profile();
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.json(saved.token() == null ? 200 : 201, json -> {
            json.writeStartObject();
            json.writeStringField("name", exchange.path("name"));
            json.writeStringField("scope", profile.scope());
            json.writeBooleanField("managed", profile.managed());
            AddressJson.writeMembers(json, saved.addresses());
            QuotaJson.writeMember(json, profile.quotas());
            if (saved.token() != null) {
                json.writeStringField("token", saved.token());
            }
            if (saved.webhookSecret() != null) {
                json.writeStringField("webhookSecret", saved.webhookSecret());
            }
            json.writeEndObject();
        });
    }
}
