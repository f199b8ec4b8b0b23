package dev.tamis.bench.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A subscriber that uses all of every quota that the broker tells it of but {@code deliveries}, until it is closed.
 * Messages must be auction items as XML, so that its subscriptions for Saxon run too.
 */
public final class Tenant implements AutoCloseable {
    private static final String HOME = "/v1/subscribers/tenant";
    private static final long PAUSE_MILLIS = 10;
    private static final int READS_IN_A_TURN = 300;
    private static final int MOST_BYTES_FOR_A_TEST = 2_000;

    /** The rest is for the subscription that it keeps replacing. */
    private static final double MEMORY_SHARE = 0.98;

    private final Site site;
    private final String token;
    private final Selector streams = Selector.open();
    private final List<FutureTask<Boolean>> activities = new ArrayList<>();
    private volatile boolean closing;

    private interface Step {
        void take(Connection connection, int number) throws IOException;
    }

    /** Takes ordinary conditions, and a message to have explained. */
    public Tenant(Site site, IntFunction<String> conditions, byte[] message) throws IOException {
        this.site = site;
        token = site.addSubscriber("tenant");
        JsonNode usage = usage();
        subscribe(usage, conditions);
        for (int i = 0; i < quota(usage, "streams"); i++) {
            var stream = new Connection(site.server());
            stream.send(Connection.request(token, "GET " + HOME + "/stream", new byte[0]));
            stream.register(streams);
        }
        String explanation = Site.JSON.writeValueAsString(Map.of(
                "subscription",
                Map.of("xpath", "/lot[sum(for $i in 1 to 50000 return $i * price mod 7) < 0]"),
                "message",
                new String(message, UTF_8)));
        int sellers = (quota(usage, "context") - 20) / "\"100000\",".length();
        repeat((connection, number) -> readStreams());
        repeat((connection, number) -> {
            // All share the quota of requests, so reading takes only what the others leave.
            passes(connection.call(token, "PATCH " + HOME + "/context", context(number, sellers)));
            passes(connection.call(token, "POST /v1/explain", explanation));
            passes(connection.call(token, "PUT " + HOME + "/subscriptions/s0", unindexed(1_000 + number)));
            boolean allowed = true;
            for (int i = 0; i < READS_IN_A_TURN && allowed; i++) {
                allowed = passes(connection.call(token, "GET " + HOME + "/subscriptions/s1", ""));
            }
            pause();
        });
    }

    /** Returns its use of each quota, or throws if one is not nearly used up. */
    public String requireFull() throws IOException {
        var described = new StringJoiner(", ");
        for (Map.Entry<String, JsonNode> use : usage().properties()) {
            long used = use.getValue().get("used").asLong();
            long quota = use.getValue().get("quota").asLong();
            if (used < 0.95 * quota && !use.getKey().equals("deliveries")) {
                throw new IOException("the tenant uses only " + use);
            }
            described.add(String.format(Locale.ROOT, "%s %,d of %,d", use.getKey(), used, quota));
        }
        return described.toString();
    }

    @Override
    public void close() throws IOException {
        closing = true;
        try {
            for (FutureTask<Boolean> activity : activities) {
                activity.get();
            }
        } catch (ExecutionException | InterruptedException e) {
            throw new IOException("the tenant failed: " + e, e);
        }
        for (SelectionKey key : streams.keys()) {
            key.channel().close();
        }
        streams.close();
        site.call(Server.ADMINISTRATOR, "DELETE " + HOME, "").expect(204);
    }

    private void subscribe(JsonNode usage, IntFunction<String> conditions) throws IOException {
        int count = quota(usage, "subscriptions");
        int unindexed = quota(usage, "unindexed");
        int special = unindexed + quota(usage, "evaluated");
        int length = quota(usage, "characters") / (count - special) - 60;
        try (var connection = new Connection(site.server())) {
            for (int i = 0; i < count; i++) {
                String body;
                if (i < unindexed) {
                    body = unindexed(i);
                } else if (i < special) {
                    body = "{\"xpath\":\"/lot[price > 0 and price idiv 1000 = -" + i + "]\"}";
                } else {
                    long due = (long) (MEMORY_SHARE * quota(usage, "memory") * (i + 1) / count);
                    long room = due - usage().get("memory").get("used").asLong();
                    body = padded(i == special ? "seller IN $sellers" : conditions.apply(i), i, room, length);
                }
                while (!passes(connection.call(token, "PUT " + HOME + "/subscriptions/s" + i, body))) {
                    pause();
                }
            }
        }
    }

    /** Spends memory on further tests, which pass, and then characters on blanks. */
    private static String padded(String condition, int number, long room, int length) {
        String tests = LongStream.range(0, room / MOST_BYTES_FOR_A_TEST)
                .mapToObj(test -> " AND seller <> 'n" + number + "x" + test + "'")
                .collect(Collectors.joining());
        return "{\"filter\":\"" + String.format("%-" + length + "s", condition + tests) + "\"}";
    }

    /** Each is another list, so that the index has to follow. */
    private static String context(int number, int sellers) {
        int first = 100_000 + number % 100 * sellers;
        return IntStream.range(first, first + sellers)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\",\"", "{\"sellers\":[\"", "\"]}"));
    }

    private static String unindexed(int number) {
        return "{\"filter\":\"NOT (description LIKE '%q" + number + "%' OR description LIKE '% %')\"}";
    }

    /** After a 429 it waits only a moment, whatever the broker asks. */
    private static void pause() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS));
    }

    private static boolean passes(Connection.Answer answer) throws IOException {
        if (answer.status() == 429) {
            return false;
        }
        if (answer.status() != 201 && answer.status() != 204) {
            answer.expect(200);
        }
        return true;
    }

    private void readStreams() throws IOException {
        streams.select(PAUSE_MILLIS);
        for (SelectionKey key : streams.selectedKeys()) {
            if (!((Connection) key.attachment()).drain()) {
                throw new EOFException("a stream ended");
            }
        }
        streams.selectedKeys().clear();
    }

    private void repeat(Step step) {
        var activity = new FutureTask<>(() -> {
            try (var connection = new Connection(site.server())) {
                for (int number = 0; !closing; number++) {
                    step.take(connection, number);
                }
            }
            return true;
        });
        activities.add(activity);
        new Thread(activity, "tenant").start();
    }

    private JsonNode usage() throws IOException {
        return Site.JSON.readTree(site.call(Server.ADMINISTRATOR, "GET " + HOME + "/usage", "")
                .expect(200)
                .body());
    }

    private static int quota(JsonNode usage, String name) {
        return usage.get(name).get("quota").asInt();
    }
}
