package dev.tamis.broker.delivery;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A number of places for steps, and the couriers that queue for one, each at most once. */
final class Lane {
    /** A step's hold on a place, since that time by {@link System#nanoTime}. */
    static final class Place {
        private final long since = System.nanoTime();
    }

    private final int places;
    private final Set<Courier> queue = new LinkedHashSet<>();

    /** The earliest first. */
    private final Set<Place> held = new LinkedHashSet<>();

    Lane(int places) {
        this.places = places;
    }

    /** Returns whether there is a place that nobody queues for. */
    boolean isFree() {
        return held.size() < places && queue.isEmpty();
    }

    void join(Courier courier) {
        queue.add(courier);
        courier.queuedIn = this;
    }

    void withdraw(Courier courier) {
        queue.remove(courier);
        courier.queuedIn = null;
    }

    /** Takes the courier that has waited longest out of the queue, if there is a place for it. */
    @Nullable
    Courier admit() {
        Courier next =
                held.size() < places && !queue.isEmpty() ? queue.iterator().next() : null;
        if (next != null) {
            withdraw(next);
        }
        return next;
    }

    Place enter() {
        Place place = new Place();
        held.add(place);
        return place;
    }

    /** Returns whether the step still had its place. */
    boolean leave(Place place) {
        return held.remove(place);
    }

    /** Frees the places that have been held for longer than this. Their steps go on. */
    void evict(Duration timeout) {
        long now = System.nanoTime();
        held.removeIf(place -> now - place.since > timeout.toNanos());
    }
}
