package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;
import static dev.tamis.server.http.Endpoint.takingAny;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Notification;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Page;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.quota.Tenants;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import dev.tamis.server.http.Waits;
import dev.tamis.toolkit.subscription.Delivery;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** The inbox: by pull, as a stream, and its acknowledgement. */
public final class InboxRoutes {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final int PAGE_BYTES = 4 << 20;

    private final Inboxes inboxes;
    private final Tenants tenants;
    private final Waits waits;

    public InboxRoutes(Inboxes inboxes, Tenants tenants, Waits waits) {
        this.inboxes = inboxes;
        this.tenants = tenants;
        this.waits = waits;
    }

    public void mount(Api api) {
        api.readable("/v1/subscribers/:name/notifications", taking(this::pull, "after", "limit", "wait", "key"));
        api.readable("/v1/subscribers/:name/stream", takingAny(this::stream));
        api.route("/v1/subscribers/:name/ack", Map.of(HttpMethod.POST, this::acknowledge));
    }

    private Future<Void> pull(Exchange exchange) {
        Parameters parameters = exchange.query();
        Query query = new Query(
                cursor(parameters.one("after")),
                parameters.limit(),
                PAGE_BYTES,
                parameters.seconds("wait", LONGEST_WAIT));
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        Future<Page> read =
                query.timeout().isZero() ? read(exchange, query) : held(exchange, reader -> read(exchange, query));
        return read.compose(page -> exchange.render(page.messageBytes(), () -> Rendering.of(json -> write(json, page))))
                .compose(json -> exchange.json(200, json));
    }

    private Future<Void> stream(Exchange exchange) {
        // A browser that reconnects repeats its URL, so the header is the newer of the two.
        OptionalLong after = cursor(exchange.header("Last-Event-ID")
                .filter(id -> !id.isEmpty())
                .or(() -> exchange.query().one("after")));
        return held(
                exchange,
                reader -> new EventStream(exchange, reader::pause, query -> read(exchange, query)).run(after));
    }

    private Future<Void> acknowledge(Exchange exchange) {
        return exchange.body(Place.BYTES, Place.class)
                .compose(place ->
                        exchange.await(inboxes.acknowledge(exchange.caller(), inbox(exchange), place.number())))
                .compose(done -> exchange.noContent());
    }

    private Future<Page> read(Exchange exchange, Query query) {
        Caller caller = exchange.caller();
        Inbox inbox = inbox(exchange);
        return waits.await(
                exchange, exchange.read(reservation -> inboxes.read(caller, inbox, query.within(reservation))));
    }

    /** Counts a stream or a waiting request against its subscriber's quota for as long as it lasts. */
    private <T> Future<T> held(Exchange exchange, Function<Tenants.Reader, Future<T>> reading) {
        return exchange.await(tenants.admitReader(exchange.caller(), exchange.path("name")))
                .compose(reader ->
                        Future.succeededFuture(reader).compose(reading).andThen(ended -> reader.leave()));
    }

    private static Inbox inbox(Exchange exchange) {
        return new Inbox(exchange.path("name"), Delivery.INBOX);
    }

    private static OptionalLong cursor(Optional<String> text) {
        return text.stream().mapToLong(Ids::cursor).findFirst();
    }

    private static void write(JsonGenerator json, Page page) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("notifications");
        for (Notification notification : page.notifications()) {
            MessageJson.write(json, notification);
        }
        json.writeEndArray();
        if (page.gap()) {
            // The page may be empty, and then has no other cursor with which to move past the gap.
            json.writeBooleanField("gap", true);
            json.writeStringField("cursor", Long.toString(page.position()));
        }
        json.writeEndObject();
    }
}
