package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.delivery.Deliveries;
import dev.tamis.broker.delivery.Deliveries.Attempt;
import dev.tamis.broker.delivery.Deliveries.Status;
import dev.tamis.broker.delivery.Verdict;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Endpoint;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Fields;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How a subscriber's webhook and email stand, and what its owner can do about that. */
public final class DeliveryRoutes {
    private static final String PATH = "/v1/subscribers/:name/deliveries/:mode";
    private static final int BODY_BYTES = 4 << 10;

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
                .compose(status -> exchange.json(200, json -> write(json, status)));
    }

    private Future<Void> resume(Exchange exchange) {
        return exchange.await(deliveries.resume(exchange.caller(), inbox(exchange)))
                .compose(done -> exchange.noContent());
    }

    private static Endpoint moving(Move move) {
        return exchange -> {
            Inbox inbox = inbox(exchange);
            return exchange.body(BODY_BYTES)
                    .compose(body -> exchange.await(move.apply(exchange.caller(), inbox, cursorIn(body))))
                    .compose(done -> exchange.noContent());
        };
    }

    private static long cursorIn(byte[] body) {
        String cursor = Fields.parse(body, "cursor").text("cursor");
        if (cursor == null) {
            throw Kind.MALFORMED.because("the body must be {\"cursor\":\"...\"}");
        }
        return Ids.cursor(cursor);
    }

    private static Inbox inbox(Exchange exchange) {
        Delivery mode = switch (exchange.path("mode")) {
            case "webhook" -> Delivery.WEBHOOK;
            case "email" -> Delivery.EMAIL;
            default -> throw Kind.NOT_FOUND.because("the deliveries are 'webhook' and 'email'");
        };
        return new Inbox(exchange.path("name"), mode);
    }

    public static void write(JsonGenerator json, Status status) throws IOException {
        json.writeStartObject();
        json.writeStringField("address", status.address());
        json.writeStringField("state", status.state().name().toLowerCase(Locale.ROOT));
        json.writeBooleanField("enabled", status.enabled());
        json.writeStringField("position", Long.toString(status.position()));
        json.writeStringField("pending", cursor(status.pending()));
        json.writeNumberField("failures", status.failures());
        json.writeStringField(
                "nextAttemptAt", status.nextAttemptAt().map(MessageJson::time).orElse(null));
        json.writeArrayFieldStart("attempts");
        for (Attempt attempt : status.attempts()) {
            json.writeStartObject();
            json.writeStringField("at", MessageJson.time(attempt.at()));
            json.writeStringField("cursor", cursor(attempt.cursor()));
            json.writeBooleanField("delivered", attempt.verdict().result() == Verdict.Result.DELIVERED);
            json.writeStringField("detail", attempt.verdict().detail());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static @Nullable String cursor(OptionalLong cursor) {
        return cursor.isPresent() ? Long.toString(cursor.getAsLong()) : null;
    }
}
