package dev.tamis.bench.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.bench.measure.Figure;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The time from publishing a message to reading it from a stream, at a steady rate. It counts from when the message was
 * due, so a broker that stalls the sender is charged for every message that had to wait.
 */
public record Latency(Figure median, Figure p99) {
    public static final int RATE = 1_000;

    private static final long NANOS_APART = 1_000_000_000 / RATE;
    private static final int CONNECTIONS = 64;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final String MESSAGE_ID = "\"messageId\":\"";
    private static final String ID = "\"id\":\"";

    /** Adds a subscriber whose filter must match every message, measures, and deletes it again. */
    public static Latency measure(Site site, String filter, List<byte[]> messages, Duration warmUp, Duration timed)
            throws IOException, InterruptedException, ExecutionException {
        int skipped = (int) (warmUp.toNanos() / NANOS_APART);
        int count = skipped + (int) (timed.toNanos() / NANOS_APART);
        List<byte[]> requests = messages.stream().map(Connection::publication).toList();
        String token = site.addSubscriber("listener");
        site.call(token, "PUT /v1/subscribers/listener/subscriptions/all", "{\"filter\":\"" + filter + "\"}")
                .expect(201);
        var stream = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + site.server().address().getPort() + "/v1/subscribers/listener/stream")
                        .toURL()
                        .openConnection(java.net.Proxy.NO_PROXY);
        stream.setRequestProperty("Authorization", "Bearer " + token);
        stream.setReadTimeout(TIMEOUT_MILLIS);
        var events = new BufferedReader(new InputStreamReader(stream.getInputStream(), UTF_8));
        var arrivals = new FutureTask<>(() -> arrivals(events, count));
        new Thread(arrivals, "listener").start();

        long[] due = new long[count];
        long[] ids = publish(site.server(), requests, due);
        Map<Long, Long> arrived = arrivals.get();
        stream.disconnect();
        site.call(token, "DELETE /v1/subscribers/listener", "").expect(204);
        double[] millis = IntStream.range(skipped, count)
                .mapToDouble(i -> (Objects.requireNonNull(arrived.get(ids[i]), "a notification") - due[i]) / 1e6)
                .sorted()
                .toArray();
        return new Latency(
                Figure.once(millis[millis.length / 2], " ms"), Figure.once(millis[millis.length * 99 / 100], " ms"));
    }

    /** Fills in when each message was due, and returns their ids. An answer is read when its connection's turn recurs. */
    private static long[] publish(Server server, List<byte[]> requests, long[] due) throws IOException {
        var connections = new ArrayList<Connection>();
        try {
            while (connections.size() < CONNECTIONS) {
                connections.add(new Connection(server));
            }
            long[] ids = new long[due.length];
            long start = System.nanoTime();
            for (int i = 0; i < due.length + CONNECTIONS; i++) {
                Connection connection = connections.get(i % CONNECTIONS);
                if (i >= CONNECTIONS) {
                    ids[i - CONNECTIONS] =
                            numberAfter(ID, connection.await().expect(201).body());
                }
                if (i < due.length) {
                    due[i] = start + i * NANOS_APART;
                    while (System.nanoTime() - due[i] < 0) {
                        LockSupport.parkNanos(due[i] - System.nanoTime());
                    }
                    connection.send(requests.get(i % requests.size()));
                }
            }
            return ids;
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    private static Map<Long, Long> arrivals(BufferedReader events, int count) throws IOException {
        Map<Long, Long> arrived = new HashMap<>(2 * count);
        for (int read = 0; read < count; ) {
            String line = events.readLine();
            if (line == null) {
                throw new EOFException("the stream ended after " + read + " notifications of " + count);
            }
            if (line.startsWith("data:")) {
                arrived.put(numberAfter(MESSAGE_ID, line), System.nanoTime());
                read++;
            }
        }
        return arrived;
    }

    private static long numberAfter(String key, String json) {
        int start = json.indexOf(key) + key.length();
        return Long.parseLong(json, start, json.indexOf('"', start), 10);
    }
}
