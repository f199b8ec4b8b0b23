package dev.tamis.server.routes;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Deliveries;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Endpoint;
import dev.tamis.server.http.Exchange;
import dev.tamis.toolkit.subscription.Delivery;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** How a subscriber's webhook and email stand, and what its owner can do about that. */
public final class DeliveryRoutes {
    private static final String PATH = "/v1/subscribers/:name/deliveries/:mode";

    private interface Move {
        CompletableFuture<Void> apply(Caller caller, Inbox inbox, long cursor);
    }

    private final Deliveries deliveries;

    public DeliveryRoutes(Deliveries deliveries) {
        this.deliveries = deliveries;
    }

    public void mount(Api api) {
        api.route(PATH, Map.of(HttpMethod.GET, this::status));
        api.route(PATH + "/skip", Map.of(HttpMethod.POST, moving(deliveries::skip)));
        api.route(PATH + "/rewind", Map.of(HttpMethod.POST, moving(deliveries::rewind)));
        api.route(PATH + "/resume", Map.of(HttpMethod.POST, this::resume));
    }

    private Future<Void> status(Exchange exchange) {
        return exchange.await(deliveries.status(exchange.caller(), inbox(exchange)))
                .compose(status -> exchange.json(200, DeliveryJson.of(status)));
    }

    private Future<Void> resume(Exchange exchange) {
        return exchange.await(deliveries.resume(exchange.caller(), inbox(exchange)))
                .compose(done -> exchange.noContent());
    }

    private static Endpoint moving(Move move) {
        return exchange -> {
            Inbox inbox = inbox(exchange);
            return exchange.body(Place.BYTES, Place.class)
                    .compose(place -> exchange.await(move.apply(exchange.caller(), inbox, place.number())))
                    .compose(done -> exchange.noContent());
        };
    }

    private static Inbox inbox(Exchange exchange) {
        Delivery mode = switch (exchange.path("mode")) {
            case "webhook" -> Delivery.WEBHOOK;
            case "email" -> Delivery.EMAIL;
            default -> throw Kind.NOT_FOUND.because("the deliveries are 'webhook' and 'email'");
        };
        return new Inbox(exchange.path("name"), mode);
    }
}
