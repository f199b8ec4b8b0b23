package dev.tamis.server.http;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in request bodies, each within its route's limit and all within one budget of memory. */
public final class Bodies {
    private static final Logger LOG = LoggerFactory.getLogger(Bodies.class);
    private static final int UPLOADS = 4;
    private static final long LINGER_MILLISECONDS = 10_000;

    /** A body in memory keeps others out, so it must keep coming: this many bytes in each period. */
    private static final int PACE_BYTES = 1_024;

    private static final Duration PACE_PERIOD = Duration.ofSeconds(10);

    /** A body is copied and parsed, so a larger one would exhaust the heap even alone. */
    private static final long LARGEST_IN_MEMORY = Runtime.getRuntime().maxMemory() / 8;

    private final long budget;
    private final Path scratch;
    private final AtomicLong held = new AtomicLong();
    private final Semaphore uploads = new Semaphore(UPLOADS);

    public Bodies(long budget, Path scratch) {
        this.budget = budget;
        this.scratch = scratch;
    }

    /** Returns whether the request has a body that has not been read to its end. */
    static boolean isComing(HttpServerRequest request) {
        return (declaredLength(request) > 0 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING))
                && !request.isEnded();
    }

    /**
     * Drops the rest of an answered request, and closes if the answer said so or the rest is long in coming. Closing at
     * once would reset the connection, and a client that is still sending would lose the answer.
     */
    static void discard(HttpServerRequest request) {
        Vertx vertx = Vertx.currentContext().owner();
        long timer =
                vertx.setTimer(LINGER_MILLISECONDS, late -> request.connection().close());
        request.handler(chunk -> {})
                .exceptionHandler(gone -> vertx.cancelTimer(timer))
                .endHandler(end -> {
                    vertx.cancelTimer(timer);
                    if (request.response().headers().contains(HttpHeaders.CONNECTION, HttpHeaders.CLOSE, true)) {
                        request.connection().close();
                    }
                })
                .resume();
    }

    /** Memory is charged as bytes arrive, so that merely announcing a large body takes nothing from others. */
    Future<byte[]> read(HttpServerRequest request, int limit, Consumer<Runnable> afterwards) {
        boolean gzipped = Gzip.isDeclared(request);
        long most = Math.min(limit, LARGEST_IN_MEMORY);
        AtomicLong own = new AtomicLong();
        afterwards.accept(() -> held.addAndGet(-own.get()));
        Buffer body = Buffer.buffer();
        Future<Void> received = receive(request, most, chunk -> {
            charge(own, chunk.length());
            body.appendBuffer(chunk);
        });
        return keepingPace(received, body)
                .map(end -> body.getBytes())
                .compose(bytes -> gzipped && bytes.length > 0
                        ? Vertx.currentContext()
                                .executeBlocking(
                                        () -> Gzip.unpack(bytes, most, more -> charge(own, more)), /* ordered= */ false)
                        : Future.succeededFuture(bytes));
    }

    /** One body alone is always let in, or a small heap would refuse it for ever with "try again". */
    private void charge(AtomicLong own, int bytes) {
        long all = held.addAndGet(bytes);
        if (all > own.addAndGet(bytes) && all > budget) {
            throw Kind.UNAVAILABLE.because("the server holds as many request bodies as it can");
        }
    }

    private static Future<Void> keepingPace(Future<Void> received, Buffer body) {
        if (received.isComplete()) {
            return received;
        }
        Promise<Void> inTime = Promise.promise();
        Vertx vertx = Vertx.currentContext().owner();
        int[] before = {0};
        long timer = vertx.setPeriodic(PACE_PERIOD.toMillis(), tick -> {
            if (body.length() - before[0] < PACE_BYTES) {
                inTime.tryFail(Kind.MALFORMED.because("the body came too slowly: under %d bytes in %d seconds"
                        .formatted(PACE_BYTES, PACE_PERIOD.toSeconds())));
            }
            before[0] = body.length();
        });
        received.onSuccess(inTime::tryComplete).onFailure(inTime::tryFail);
        return inTime.future().andThen(outcome -> vertx.cancelTimer(timer));
    }

    /** A gzipped body is saved as it came, for its reader to unpack. */
    Future<Path> save(Vertx vertx, HttpServerRequest request, long limit, Consumer<Runnable> afterwards) {
        boolean gzipped = Gzip.isDeclared(request);
        if (!uploads.tryAcquire()) {
            throw Kind.TOO_MANY.because("the limit of " + UPLOADS + " uploads at once is reached");
        }
        afterwards.accept(uploads::release);
        Path path = scratch.resolve(UUID.randomUUID() + ".upload");
        return vertx.fileSystem()
                .open(path.toString(), new OpenOptions().setCreateNew(true))
                .compose(file -> {
                    afterwards.accept(() -> vertx.fileSystem().delete(path.toString()));
                    return copy(request, limit, file, gzipped)
                            .eventually(file::close)
                            .map(path);
                });
    }

    private static Future<Void> copy(HttpServerRequest request, long limit, AsyncFile file, boolean gzipped) {
        var writes = new Object() {
            Future<Void> all = Future.succeededFuture();
        };
        return receive(request, limit, chunk -> {
                    if (gzipped
                            && file.getWritePos() == 0
                            && chunk.length() > 0
                            && chunk.getByte(0) != Gzip.FIRST_BYTE) {
                        throw Gzip.damaged();
                    }
                    Future<Void> write = file.write(chunk);
                    writes.all = writes.all.compose(earlier -> write);
                    if (file.writeQueueFull()) {
                        request.pause();
                        writes.all.onComplete(drained -> request.resume());
                    }
                })
                // A file that silently lacked its end would be imported as if it were whole.
                .compose(end -> writes.all.recover(failure -> {
                    LOG.error("Saving an upload failed: {}", failure.toString());
                    return Future.failedFuture(Kind.UNAVAILABLE.because("the upload could not be saved"));
                }));
    }

    private static Future<Void> receive(HttpServerRequest request, long limit, Consumer<Buffer> sink) {
        if (declaredLength(request) > limit) {
            return Future.failedFuture(tooLarge(limit));
        }
        if (request.response().closed()) {
            return Future.failedFuture(cutOff());
        }
        if (!isComing(request)) {
            return Future.succeededFuture();
        }
        Promise<Void> received = Promise.promise();
        long[] bytes = {0};
        request.exceptionHandler(failure -> received.tryFail(cutOff()))
                .endHandler(end -> received.tryComplete())
                .handler(chunk -> {
                    bytes[0] += chunk.length();
                    try {
                        if (bytes[0] > limit) {
                            throw tooLarge(limit);
                        }
                        if (!received.future().isComplete()) {
                            sink.accept(chunk);
                        }
                    } catch (Refusal e) {
                        received.tryFail(e);
                    }
                });
        if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
            request.response().writeContinue();
        }
        request.resume();
        return received.future();
    }

    private static long declaredLength(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Long.parseLong(length); // Netty has refused any that is no number.
    }

    private static Refusal tooLarge(long limit) {
        return Kind.TOO_LARGE.because("the body is larger than this route's limit of " + limit + " bytes"
                + (limit == LARGEST_IN_MEMORY ? ", an eighth of the heap; -Xmx in JAVA_OPTS raises it" : ""));
    }

    private static Refusal cutOff() {
        return Kind.MALFORMED.because("the body was cut off");
    }
}
