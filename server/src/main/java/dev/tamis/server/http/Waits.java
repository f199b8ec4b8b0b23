package dev.tamis.server.http;

import dev.tamis.broker.Refusal.Kind;
import io.vertx.core.Future;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The reads that are being held back, so that they end at once when their client goes or the server stops. */
public final class Waits {
    private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    /** Awaits a read. It fails as unavailable if the server stops, or the client goes away, first. */
    @SuppressWarnings("CollectionUndefinedEquality") // Identity is meant.
    public <T> Future<T> await(Exchange exchange, CompletableFuture<T> read) {
        open.add(read);
        exchange.onDisconnect(() -> end(read));
        if (stopping) {
            end(read);
        }
        // The broker ends a read whose token ends, but a stream has no read open while it writes.
        return exchange.checkToken()
                .onFailure(read::completeExceptionally)
                .compose(still -> exchange.await(read))
                .andThen(outcome -> open.remove(read));
    }

    public void endAll() {
        stopping = true;
        open.forEach(Waits::end);
    }

    private static void end(CompletableFuture<?> read) {
        read.completeExceptionally(Kind.UNAVAILABLE.because("the broker is stopping"));
    }
}
