package dev.tamis.bench.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tamis.bench.broker.Rounds.Rates;
import dev.tamis.bench.broker.Rounds.Sample;
import dev.tamis.bench.measure.Figure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How fast a broker hands its matches to webhooks and to a group. Each count must come out exactly. */
public record Handover(List<byte[]> messages, Rounds rounds) {
    public static final int CONCURRENCY = 64;
    public static final Duration DELAY = Duration.ofMillis(50);
    public static final int BATCH = 500;
    public static final int WEBHOOKS = 1_000;
    public static final int CLAIMED = 100;

    private static final String DELIVERY = "/v1/subscribers/u0/deliveries/hook";
    private static final int BATCH_CONNECTIONS = 4;

    /** What publishing for the length of a round has stored. */
    private record Stored(long requests, double seconds) {}

    /** Measures one slow receiver, against what its delay allows. */
    public Rates slowWebhook() throws IOException {
        double allowed = CONCURRENCY * 1e3 / DELAY.toMillis();
        int count = CONCURRENCY * (int) Math.max(1, 2 * rounds.length().dividedBy(DELAY));
        try (var receiver = new Receiver(DELAY);
                var site = allowingLoopback()) {
            hook(site, 0, receiver, ",\"concurrency\":" + CONCURRENCY);
            return rounds.of(() -> {
                pause(site, DELIVERY, true);
                site.call(Server.ADMINISTRATOR, "POST /v1/messages", batch(0, count))
                        .expect(201);
                long start = System.nanoTime();
                pause(site, DELIVERY, false);
                return new Sample(receiver.tally().rate(count, start), allowed);
            });
        }
    }

    /** Measures one prompt receiver of batches, against storing the same messages in batches of that size. */
    public Rates batches() throws IOException {
        try (var receiver = new Receiver(Duration.ZERO);
                var site = allowingLoopback()) {
            hook(site, 0, receiver, ",\"batch\":" + BATCH);
            return rounds.of(() -> {
                pause(site, DELIVERY, true);
                Stored stored = store(site, BATCH, BATCH_CONNECTIONS, message -> 1);
                long start = System.nanoTime();
                pause(site, DELIVERY, false);
                long count = stored.requests() * BATCH;
                return new Sample(receiver.tally().rate(count, start), count / stored.seconds());
            });
        }
    }

    /** Measures many prompt receivers of every message, against a bare client. */
    public Rates manyWebhooks() throws IOException {
        int count = (int) Math.max(1, rounds.length().toMillis() / 40);
        try (var receiver = new Receiver(Duration.ZERO);
                var site = allowingLoopback()) {
            for (int subscriber = 0; subscriber < WEBHOOKS; subscriber++) {
                hook(site, subscriber, receiver, "");
            }
            Rounds.Round broker = () -> {
                long start = System.nanoTime();
                site.call(Server.ADMINISTRATOR, "POST /v1/messages", batch(0, count))
                        .expect(201);
                return new Sample(receiver.tally().rate((long) count * WEBHOOKS, start), 0);
            };
            broker.run();
            try (var bare = receiver.new BareClient()) {
                return rounds.of(() -> new Sample(broker.run().measured(), bare.post((long) count * WEBHOOKS)));
            }
        }
    }

    /** Measures the jobs that workers claim and acknowledge, against storing single messages. */
    public Rates group(int subscriptions, IntFunction<String> filters, IntUnaryOperator matches) throws IOException {
        try (var site = grouped(subscriptions, filters)) {
            long requests = store(site, 1, Flood.CONNECTIONS, matches, Duration.ofMillis(100))
                    .requests();
            try (var checking = new Workers(site.server(), CLAIMED, true)) {
                checking.tally().await(Flood.total(requests, messages.size(), matches));
            }
            return rounds.of(() -> {
                Stored stored = store(site, 1, Flood.CONNECTIONS, matches);
                long jobs = Flood.total(
                        stored.requests(), messages.size(), number -> Math.min(1, matches.applyAsInt(number)));
                long start = System.nanoTime();
                try (var workers = new Workers(site.server(), CLAIMED, false)) {
                    workers.tally().await(jobs);
                    return new Sample(
                            stored.requests() * 1e9 / (System.nanoTime() - start),
                            stored.requests() / stored.seconds());
                }
            });
        }
    }

    /** Returns the single messages a second that get from a publisher to workers who have acknowledged them. */
    public Figure wholeWay(int subscriptions, IntFunction<String> filters, IntUnaryOperator matches)
            throws IOException {
        try (var site = grouped(subscriptions, filters);
                var workers = new Workers(site.server(), 10 * CLAIMED, true)) {
            return rounds.of(() -> {
                        long start = System.nanoTime();
                        Stored stored = store(site, 1, Flood.CONNECTIONS, matches);
                        workers.tally().await(Flood.total(stored.requests(), messages.size(), matches));
                        return new Sample(stored.requests() * 1e9 / (System.nanoTime() - start), 0);
                    })
                    .measured();
        }
    }

    private Stored store(Site site, int size, int connections, IntUnaryOperator matches) throws IOException {
        return store(site, size, connections, matches, rounds.length());
    }

    private Stored store(Site site, int size, int connections, IntUnaryOperator matches, Duration length)
            throws IOException {
        List<byte[]> bodies = IntStream.range(0, Math.max(1, messages.size() / size))
                .mapToObj(number -> batch(number * size, size).getBytes(UTF_8))
                .toList();
        try (var flood = new Flood(site.server(), bodies, connections)) {
            long start = System.nanoTime();
            flood.rate(Duration.ZERO, length);
            flood.finish(number -> IntStream.range(number * size, (number + 1) * size)
                    .map(matches)
                    .sum());
            return new Stored(flood.sent(), (System.nanoTime() - start) / 1e9);
        }
    }

    private String batch(int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(number -> new String(messages.get(number % messages.size()), UTF_8))
                .collect(Collectors.joining("\n"));
    }

    private static Site allowingLoopback() throws IOException {
        return new Site("--allow-target", "127.0.0.1");
    }

    private static Site grouped(int subscriptions, IntFunction<String> filters) throws IOException {
        var site = new Site();
        site.fill(subscriptions, filters);
        site.call(Server.ADMINISTRATOR, "PUT " + Workers.GROUP, "{\"subscribers\":\"u*\",\"lease\":120}")
                .expect(201);
        return site;
    }

    private static void hook(Site site, int subscriber, Receiver receiver, String settings) throws IOException {
        site.addSubscriber("u" + subscriber);
        String put = "PUT /v1/subscribers/u" + subscriber;
        site.call(
                        Server.ADMINISTRATOR,
                        put + "/deliveries/hook",
                        "{\"url\":\"" + receiver.url() + "\"" + settings + "}")
                .expect(201);
        site.call(Server.ADMINISTRATOR, put + "/subscriptions/all", "{\"filter\":\"item > 0\",\"delivery\":\"hook\"}")
                .expect(201);
    }

    private static void pause(Site site, String path, boolean paused) throws IOException {
        site.call(Server.ADMINISTRATOR, "PUT " + path, "{\"paused\":" + paused + "}")
                .expect(200);
    }
}
