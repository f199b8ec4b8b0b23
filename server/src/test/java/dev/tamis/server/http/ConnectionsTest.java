package dev.tamis.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.testing.Children;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ConnectionsTest {
    private static final String REQUEST = "GET /%s HTTP/1.1\r\nHost: a\r\n\r\n";
    private static final int LARGE = 1 << 20;

    private final Vertx vertx = Vertx.vertx();
    private final List<Socket> sockets = new ArrayList<>();
    private final AtomicInteger handled = new AtomicInteger();
    private int port;

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        vertx.close().await();
    }

    @Test
    void aLaterHeaderHasADeadlineTooButAnIdleConnectionHasNone() throws IOException {
        start(100, Duration.ofSeconds(1));
        Socket idle = answered(connect());
        Socket trickling = answered(connect());
        send(trickling, "GET / HT");

        assertThat(trickling.getInputStream().read()).isEqualTo(-1);
        answered(idle);
    }

    @Test
    void atTheLimitTheLongestIdleMakesWayAndNoneThatIsBusy() throws IOException {
        Connections connections = start(3, Duration.ofMinutes(1));
        send(connect(), REQUEST.formatted("held"));
        Children.await(() -> handled.get() == 1, () -> "the request has not come");
        Socket oldest = answered(connect());
        Socket younger = answered(connect());

        answered(connect());
        assertThat(oldest.getInputStream().read()).isEqualTo(-1);
        answered(younger);
        assertThat(connections.count()).isEqualTo(3);
    }

    @Test
    void pipelinedRequestsWaitForTheirAnswersToBeRead() throws IOException, InterruptedException {
        start(100, Duration.ofMinutes(1));
        Socket socket = connect();
        send(socket, REQUEST.formatted("large").repeat(100));
        Children.await(() -> handled.get() > 0, () -> "no request has come");
        Thread.sleep(300);
        assertThat(handled.get()).isLessThan(50);

        socket.getInputStream().skipNBytes(100L * LARGE);
        assertThat(handled.get()).isEqualTo(100);
    }

    private Connections start(int limit, Duration timeout) {
        Connections connections = new Connections(limit, timeout);
        vertx.setPeriodic(20, tick -> connections.dropLate());
        port = vertx.createHttpServer(new HttpServerOptions().setHttp2ClearTextEnabled(false))
                .connectionHandler(connections::open)
                .requestHandler(arrived -> connections.serve(arrived, request -> {
                    handled.incrementAndGet();
                    if (!request.path().equals("/held")) {
                        connections.answered(request);
                        request.response()
                                .end(Buffer.buffer(
                                        request.path().equals("/large") ? new byte[LARGE] : new byte[] {'!'}));
                    }
                }))
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        return connections;
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket("127.0.0.1", port);
        socket.setSoTimeout(30_000);
        sockets.add(socket);
        return socket;
    }

    private static Socket answered(Socket socket) throws IOException {
        send(socket, REQUEST.formatted(""));
        for (int next = 0; next != '!'; next = socket.getInputStream().read()) {
            assertThat(next).isNotNegative();
        }
        return socket;
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }
}
