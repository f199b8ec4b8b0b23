package dev.tamis.bench.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import java.io.IOException;
import java.time.Duration;

/** The far end of webhooks, on loopback. It counts the notifications that it has answered for. */
final class Receiver implements AutoCloseable {
    private static final int BARE_CONNECTIONS = 128;

    private final Vertx vertx = oneLoop();
    private final Tally tally = new Tally();
    private final Duration delay;
    private final int port;
    private volatile Buffer latest = Buffer.buffer();

    Receiver(Duration delay) {
        this.delay = delay;
        port = vertx.createHttpServer(
                        new HttpServerOptions().setHttp2ClearTextEnabled(false).setAcceptBacklog(4_096))
                .requestHandler(this::take)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    String url() {
        return "http://127.0.0.1:" + port + "/hook";
    }

    Tally tally() {
        return tally;
    }

    /** The least that Vert.x can do for a webhook: post the latest body again, with no log, signature or position. */
    final class BareClient implements AutoCloseable {
        private final Vertx own = oneLoop();
        private final HttpClient client = own.createHttpClient(new PoolOptions().setHttp1MaxSize(BARE_CONNECTIONS));
        private final Buffer body = latest;
        private long left;

        /** Returns requests a second. */
        double post(long count) throws IOException {
            long start = System.nanoTime();
            own.runOnContext(now -> {
                left = count;
                for (int i = 0; i < BARE_CONNECTIONS; i++) {
                    next();
                }
            });
            return tally.rate(count, start);
        }

        private void next() {
            if (left-- > 0) {
                Future<Buffer> answer = client.request(HttpMethod.POST, port, "127.0.0.1", "/hook")
                        .compose(request -> request.putHeader("Content-Type", "application/json")
                                .send(body)
                                .compose(HttpClientResponse::body));
                answer.onSuccess(done -> next()).onFailure(tally::fail);
            }
        }

        @Override
        public void close() {
            own.close().await();
        }
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void take(HttpServerRequest request) {
        request.body().onSuccess(body -> {
            latest = body;
            if (delay.isZero()) {
                answer(request, body);
            } else {
                vertx.setTimer(delay.toMillis(), late -> answer(request, body));
            }
        });
    }

    private void answer(HttpServerRequest request, Buffer body) {
        request.response().setStatusCode(204).end();
        tally.add(Tally.occurrences(body.toString(ISO_8859_1), "\"messageId\":"));
    }

    private static Vertx oneLoop() {
        return Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    }
}
