package dev.tamis.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.system.faults.Ledger.Batch;
import dev.tamis.system.faults.Ledger.Range;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Publishers, a churner of subscriptions and readers, who carry on through every fault and write a {@link Ledger}. */
final class Clients implements AutoCloseable {
    private static final int VALUES = 100;
    private static final int STANDING = 20;

    /** Batches that got a 201, and a 429 or 503. */
    final AtomicLong accepted = new AtomicLong();

    final AtomicLong refused = new AtomicLong();

    private final Victim broker;
    private final Duration pause;
    private final Ledger ledger = new Ledger();
    private final List<Reader> readers = new ArrayList<>();
    private final List<Thread> writers = new ArrayList<>();
    private final List<Thread> followers = new ArrayList<>();
    private final Queue<Throwable> surprises = new ConcurrentLinkedQueue<>();
    private Hook hook;
    private Crew crew;
    private volatile boolean ending;
    private volatile boolean abandoned;

    interface Step {
        void take() throws IOException;
    }

    /** Subscribes the readers. Each client will pause between its requests. */
    Clients(Victim broker, Duration pause) throws IOException {
        this.broker = broker;
        this.pause = pause;
        for (String subscriber : List.of("all", "puller", "streamer")) {
            readers.add(new Reader(broker, subscriber));
            put(ledger.range(subscriber, 0, subscriber.equals("all") ? VALUES : VALUES / 10));
        }
    }

    /** Returns the body of a success. A request to come back later counts as a broken connection. */
    static JsonNode served(HttpResponse<String> answer) throws IOException {
        if (isRefusal(answer)) {
            throw new IOException(answer.body());
        }
        assertThat(answer.statusCode())
                .as("%s: %s", answer.request(), answer.body())
                .isBetween(200, 299);
        return Victim.json(answer.body());
    }

    /** Adds a concurrent webhook and a group with two workers. The broker must allow loopback, and retain everything. */
    Clients handingOver() throws IOException {
        hook = new Hook(broker);
        crew = new Crew(broker, ledger);
        followers.addAll(List.of(repeat(crew::work), repeat(crew::work)));
        return this;
    }

    /** Publishers with an idempotency key repeat a batch until it is accepted; the others try it once. */
    Clients start(long seed, int withKeys, int withoutKeys) {
        Random seeds = new Random(seed);
        for (int i = 0; i < withKeys + withoutKeys; i++) {
            Random random = new Random(seeds.nextLong());
            boolean keyed = i < withKeys;
            writers.add(repeat(() -> publish(random, keyed)));
        }
        Random random = new Random(seeds.nextLong());
        List<Range> standing = new ArrayList<>();
        writers.add(repeat(() -> churn(random, standing)));
        for (Reader reader : readers.subList(0, 2)) {
            followers.add(repeat(() -> {
                reader.pull(1);
                reader.acknowledge();
            }));
        }
        followers.add(repeat(() -> readers.get(2).stream(200)));
        return this;
    }

    /** Waits until a count has grown by so much. */
    void await(AtomicLong count, long more) {
        long goal = count.get() + more;
        Children.await(
                () -> count.get() >= goal
                        || !surprises.isEmpty()
                        || !broker.process().isAlive(),
                broker::log);
        assertThat(surprises).isEmpty();
        assertThat(broker.process().isAlive()).as(broker.log()).isTrue();
    }

    /** Ends the traffic, and judges what the readers got as it ran. Returns an account. */
    String verify() throws IOException, InterruptedException {
        ending = true;
        for (Thread writer : writers) {
            writer.join();
        }
        // An orderly stop ends the stream. The verdict is then on what a new process finds on disk.
        broker.stop();
        for (Thread follower : followers) {
            follower.join();
        }
        assertThat(surprises).isEmpty();
        broker.start();
        for (Reader reader : readers) {
            reader.catchUp();
            JsonNode list = broker.call("GET /v1/subscribers/" + reader.subscriber + "/subscriptions", "");
            assertThat(list.findValuesAsText("id"))
                    .containsExactlyInAnyOrderElementsOf(ledger.standing(reader.subscriber));
        }
        ledger.checkLog(readers.get(0).seen);
        readers.forEach(reader -> ledger.checkInbox(reader.subscriber, reader.seen, readers.get(0).seen));
        if (hook != null) {
            crew.drain();
            ledger.checkJobs(crew.jobs, readers.get(0).seen);
            ledger.checkDelivery(hook.drained(), readers.get(0).seen);
        }
        return ledger.toString();
    }

    /** Checks that each inbox still holds exactly what was read from it, as it must without retention. */
    void verifyKept() throws IOException {
        for (Reader reader : readers) {
            Reader anew = new Reader(broker, reader.subscriber);
            anew.catchUp();
            assertThat(anew.seen.equals(reader.seen))
                    .as("%s reads the same again", reader.subscriber)
                    .isTrue();
        }
    }

    @Override
    public void close() {
        ending = true;
        abandoned = true;
        if (hook != null) {
            hook.close();
        }
    }

    private void publish(Random random, boolean keyed) throws IOException {
        Batch batch = ledger.batch(random.ints(1 + random.nextInt(5), 0, VALUES).toArray());
        batch.span.begin();
        if (keyed) {
            insist(() -> accept(batch, send(batch, "Idempotency-Key", "batch-" + batch.number)));
            return;
        }
        try {
            HttpResponse<String> answer = send(batch);
            if (isRefusal(answer) && !answer.body().contains("halted")) {
                batch.refuse();
            }
            accept(batch, answer);
        } catch (ConnectException neverSent) {
            ledger.forget(batch);
        }
    }

    private HttpResponse<String> send(Batch batch, String... headers) throws IOException {
        HttpResponse<String> answer = broker.send("POST /v1/messages", batch.body(), headers);
        if (isRefusal(answer)) {
            refused.incrementAndGet();
        }
        return answer;
    }

    private void accept(Batch batch, HttpResponse<String> answer) throws IOException {
        batch.acknowledge(Ledger.texts(served(answer).get("ids")));
        accepted.incrementAndGet();
    }

    private void churn(Random random, List<Range> standing) {
        int low = random.nextInt(VALUES);
        Range added = ledger.range(readers.get(1 + random.nextInt(2)).subscriber, low, low + 1 + random.nextInt(20));
        put(added);
        standing.add(added);
        if (standing.size() > STANDING) {
            Range removed = standing.remove(random.nextInt(standing.size()));
            removed.delete().begin();
            insist(() -> {
                HttpResponse<String> answer = broker.send("DELETE " + path(removed), "");
                // An earlier try may have worked. The ledger notices a subscription that vanished by itself.
                if (answer.statusCode() != 404) {
                    served(answer);
                }
            });
            removed.delete().end();
        }
    }

    private void put(Range range) {
        range.put().begin();
        insist(() -> served(broker.send("PUT " + path(range), "{\"filter\":\"" + range.filter() + "\"}")));
        range.put().end();
    }

    private static String path(Range range) {
        return "/v1/subscribers/" + range.subscriber() + "/subscriptions/" + range.id();
    }

    private static boolean isRefusal(HttpResponse<String> answer) {
        return answer.statusCode() == 503 || answer.statusCode() == 429;
    }

    private void insist(Step step) {
        boolean done = false;
        while (!done && !abandoned) {
            done = attempt(step);
        }
    }

    private Thread repeat(Step step) {
        Thread thread = new Thread(() -> {
            while (!ending) {
                attempt(step);
                LockSupport.parkNanos(pause.toNanos());
            }
        });
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, cause) -> surprises.add(cause));
        thread.start();
        return thread;
    }

    private static boolean attempt(Step step) {
        try {
            step.take();
            return true;
        } catch (IOException down) {
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            return false;
        }
    }
}
