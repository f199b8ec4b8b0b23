package dev.tamis.broker.log;

import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The entries of a cluster's log that have an id, and that readers cannot see until every matcher has answered. */
final class Backlog {
    private final NavigableMap<Long, CompletableFuture<Void>> waiting = new TreeMap<>();
    private volatile long last;
    private long settled;

    /** When it last shrank or was empty, by {@link System#nanoTime}. */
    private long movedAt = System.nanoTime();

    /** Returns the last id that is known to have been given out. */
    long last() {
        return last;
    }

    void update(long lastGiven, long lastSettled) {
        List<CompletableFuture<Void>> done;
        synchronized (this) {
            movedAt = settled >= last || lastSettled > settled ? System.nanoTime() : movedAt;
            last = Math.max(last, lastGiven);
            settled = Math.max(settled, lastSettled);
            var reached = waiting.headMap(settled, true);
            done = List.copyOf(reached.values());
            reached.clear();
        }
        done.forEach(wait -> wait.complete(null));
    }

    synchronized Duration stalledFor() {
        return Duration.ofNanos(settled >= last ? 0 : System.nanoTime() - movedAt);
    }

    /** Completes when the present backlog is gone. */
    synchronized CompletableFuture<Void> cleared() {
        return settled >= last
                ? CompletableFuture.completedFuture(null)
                : waiting.computeIfAbsent(last, entry -> new CompletableFuture<>())
                        .copy();
    }
}
