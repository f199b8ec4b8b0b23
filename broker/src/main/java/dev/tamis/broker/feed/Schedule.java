package dev.tamis.broker.feed;

import dev.tamis.broker.store.Ownership;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.store.Pools;
import dev.tamis.broker.store.WorkerPool;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a poll of each feed that is due and that this process owns. The table is the queue. */
final class Schedule implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);
    private static final int POLLS_AT_ONCE = Pools.POLLING.threads();
    private static final Duration TICK = Duration.ofMillis(250);

    /** A feed whose poll could not store even its next time, and when it may be polled again. */
    private record Rest(Instant due, Instant until) {}

    private final Polling shared;
    private final Ownership ownership;
    private final Set<String> running = ConcurrentHashMap.newKeySet();
    private final Map<String, Rest> resting = new ConcurrentHashMap<>();
    private final WorkerPool polls = Pools.POLLING.start();
    private final PeriodicTask ticking;

    Schedule(Polling shared, Ownership ownership) {
        this.shared = shared;
        this.ownership = ownership;
        this.ticking = new PeriodicTask("feeds", TICK, this::startDue);
    }

    /** Cuts polls short. Each has stored whole steps or nothing. */
    @Override
    public void close() {
        ticking.close();
        polls.interrupt();
        polls.close();
    }

    private boolean startDue() {
        if (running.size() < POLLS_AT_ONCE) {
            Instant now = shared.clock().instant();
            Map<String, Instant> due = shared.database().read(sql -> FeedTable.due(sql, now));
            // A feed that was put again is due at another time.
            resting.entrySet()
                    .removeIf(rest -> rest.getValue().until().isBefore(now)
                            || !rest.getValue().due().equals(due.get(rest.getKey())));
            due.keySet().stream()
                    .filter(name -> ownership.owns("feed/" + name) && !resting.containsKey(name))
                    .takeWhile(name -> running.size() < POLLS_AT_ONCE)
                    .filter(running::add)
                    .forEach(name -> polls.executor().execute(() -> poll(name)));
        }
        return false;
    }

    private void poll(String name) {
        try {
            pollIfDue(name);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            LOG.warn("A poll of feed '{}' could not be stored, and will be repeated: {}", name, e.toString());
        } finally {
            running.remove(name);
        }
    }

    /** A poll may have ended since the feed was seen to be due, so it is read again. */
    private void pollIfDue(String name) throws InterruptedException {
        Optional<FeedTable.Row> row = shared.database().read(sql -> FeedTable.find(sql, name));
        Instant due = row.map(found -> found.entry().health().nextPollAt()).orElse(Instant.MAX);
        if (!due.isAfter(shared.clock().instant())) {
            try {
                new Poll(shared, row.orElseThrow()).run();
            } catch (RuntimeException | Error e) {
                Duration interval = row.orElseThrow().entry().feed().options().interval();
                resting.put(name, new Rest(due, shared.clock().instant().plus(interval)));
                throw e;
            }
        }
    }
}
