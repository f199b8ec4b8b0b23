package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.inbox.Inboxes.Page;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Outflow;
import dev.tamis.server.http.Problems;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An inbox as Server-Sent Events. The next page is read only when the socket has taken the last, so a reader that stalls
 * holds one page and a cursor, whatever is published meanwhile.
 */
final class EventStream {
    /** A comment goes out after this much silence: it keeps proxies from closing, and finds readers that are gone. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);

    private static final int PAGE_NOTIFICATIONS = 128;
    private static final int PAGE_BYTES = 32 << 10;

    private final Exchange exchange;
    private final Supplier<Duration> pause;
    private final Function<Query, Future<Page>> inbox;
    private final Promise<Void> ended = Promise.promise();

    EventStream(Exchange exchange, Supplier<Duration> pause, Function<Query, Future<Page>> inbox) {
        this.exchange = exchange;
        this.pause = pause;
        this.inbox = inbox;
    }

    /** Streams until the reader goes, loses its right to read, or the server stops. */
    Future<Void> run(OptionalLong after) {
        // The first read does not wait, so that the status line comes at once and can still be a refusal.
        inbox.apply(new Query(after, PAGE_NOTIFICATIONS, PAGE_BYTES, Duration.ZERO))
                .onFailure(ended::fail)
                .onSuccess(page -> {
                    exchange.response()
                            .setChunked(true)
                            .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                            .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                            .putHeader("X-Accel-Buffering", "no");
                    send(page);
                });
        return ended.future();
    }

    private void send(Page page) {
        Query next = new Query(OptionalLong.of(page.position()), PAGE_NOTIFICATIONS, PAGE_BYTES, HEARTBEAT);
        boolean behind = page.notifications().size() >= PAGE_NOTIFICATIONS / 2 || page.messageBytes() >= PAGE_BYTES / 2;
        Future.succeededFuture(page)
                .compose(found -> Outflow.write(exchange, Rendering.of(json -> write(json, found))))
                .compose(taken -> rest(behind))
                .compose(rested -> inbox.apply(next))
                .onSuccess(this::send)
                .onFailure(this::end);
    }

    /** A large page means that the stream is behind, and then it goes straight on. */
    private Future<Void> rest(boolean behind) {
        long millis = pause.get().toMillis();
        return millis == 0 || behind
                ? Future.succeededFuture()
                : Vertx.currentContext().owner().timer(millis);
    }

    /** After a refusal the stream ends in good order; the reader connects again, and is then told why. */
    private void end(Throwable failure) {
        if (Problems.unwrap(failure) instanceof Refusal && !exchange.response().closed()) {
            exchange.response().end().onComplete(ended);
        } else {
            ended.fail(failure);
        }
    }

    private static void write(JsonGenerator json, Page page) throws IOException {
        json.setRootValueSeparator(null);
        if (page.notifications().isEmpty() && !page.gap()) {
            json.writeRaw(":\n\n");
        }
        if (page.gap()) {
            // Its id lies after all that was lost and before all that is left, so a reconnection is not told twice.
            long id = page.notifications().isEmpty()
                    ? page.position()
                    : page.notifications().get(0).cursor() - 1;
            json.writeRaw("id: " + id + "\nevent: gap\ndata: {\"gap\":true,\"cursor\":\"" + id + "\"}\n\n");
        }
        for (Notification notification : page.notifications()) {
            json.writeRaw("id: " + notification.cursor() + "\nevent: notification\ndata: ");
            MessageJson.write(json, notification);
            json.writeRaw("\n\n");
        }
    }
}
