package dev.tamis.broker.delivery;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A number of places for turns, and the couriers that queue for one. A courier is in it at most once. */
final class Lane {
    private final int places;
    private final Queue<Courier> queue = new ArrayDeque<>();

    /** When each took its place, by {@link System#nanoTime}, the earliest first. */
    private final Map<Courier, Long> holders = new LinkedHashMap<>();

    Lane(int places) {
        this.places = places;
    }

    void join(Courier courier) {
        queue.add(courier);
    }

    /** Gives a free place to the courier that has waited longest, if there are both. */
    @Nullable
    Courier admit() {
        Courier next = holders.size() < places ? queue.poll() : null;
        if (next != null) {
            holders.put(next, System.nanoTime());
        }
        return next;
    }

    /** Returns whether the courier still had its place. */
    boolean leave(Courier courier) {
        return holders.remove(courier) != null;
    }

    /** Frees the places that have been held for longer than this. Their turns go on. */
    void evict(Duration timeout) {
        long now = System.nanoTime();
        holders.values().removeIf(since -> now - since > timeout.toNanos());
    }
}
