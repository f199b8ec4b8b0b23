package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tamis.system.faults.Ledger.Seen;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The receiver of a concurrent delivery of everything, ordered by value. It answers out of turn, and fails some requests. */
final class Hook implements AutoCloseable {
    private static final String SUBSCRIBER = "/v1/subscribers/hooked";

    private final Victim broker;
    private final List<Seen> taken = Collections.synchronizedList(new ArrayList<>());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);

    Hook(Victim broker) throws IOException {
        this.broker = broker;
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
        broker.call("PUT " + SUBSCRIBER, "");
        broker.call(
                "PUT " + SUBSCRIBER + "/deliveries/fast",
                "{\"url\":\"http://127.0.0.1:%d/\",\"concurrency\":16,\"orderBy\":\"value\"}"
                        .formatted(server.getAddress().getPort()));
        broker.call("PUT " + SUBSCRIBER + "/subscriptions/all", "{\"filter\":\"TRUE\",\"delivery\":\"fast\"}");
    }

    /** Returns what it has taken, in that order, once the broker has nothing more for it. */
    List<Seen> drained() {
        Children.await(() -> broker.backlog(SUBSCRIBER + "/deliveries/fast") == 0, broker::log);
        return List.copyOf(taken);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Seen seen = Seen.of(Victim.json(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(5_000_000));
            boolean fails = ThreadLocalRandom.current().nextInt(300) == 0;
            if (!fails) {
                taken.add(seen);
            }
            exchange.sendResponseHeaders(fails ? 500 : 204, -1);
        }
    }
}
