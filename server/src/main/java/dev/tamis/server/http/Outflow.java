package dev.tamis.server.http;

import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.log.Reservation;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.util.function.Supplier;

/** Sends a rendering piece by piece, each when the socket has taken the last, and then frees the memory of its page. */
public final class Outflow {
    private final Exchange exchange;
    private final Reservation reservation;
    private final Rendering rendering;
    private final Supplier<Future<byte[]>> pieces;
    private final Promise<Void> sent = Promise.promise();

    private Outflow(Exchange exchange, Rendering rendering, Supplier<Future<byte[]>> pieces) {
        this.exchange = exchange;
        this.rendering = rendering;
        this.pieces = pieces;
        reservation = exchange.reservation();
    }

    public static Future<Void> write(Exchange exchange, Rendering rendering) {
        return write(exchange, rendering, () -> Future.succeededFuture(rendering.next()));
    }

    /** Each call of {@code pieces} takes the rendering's next, and returns what to send for it. */
    public static Future<Void> write(Exchange exchange, Rendering rendering, Supplier<Future<byte[]>> pieces) {
        Outflow outflow = new Outflow(exchange, rendering, pieces);
        outflow.reservation.count(rendering.written());
        outflow.proceed();
        return outflow.sent.future();
    }

    private void proceed() {
        reservation.sending(exchange::abort);
        Future.succeededFuture()
                .compose(ready -> pieces.get())
                .compose(piece -> piece.length == 0
                        ? Future.succeededFuture()
                        : exchange.response().write(Buffer.buffer(piece)))
                .onFailure(sent::fail)
                .onSuccess(taken -> {
                    if (rendering.hasNext()) {
                        // Other connections get their turn in between.
                        exchange.later(this::proceed);
                    } else {
                        reservation.release();
                        sent.complete();
                    }
                });
    }
}
