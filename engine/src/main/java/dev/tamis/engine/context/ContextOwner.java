package dev.tamis.engine.context;

import dev.tamis.engine.variables.Context;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose context some entries read. Only a holder of the lock of {@link SubscriberContexts} changes it; any thread
 * may ask what the context was in a snapshot that it has pinned.
 */
final class ContextOwner {
    final String name;

    /** How many of its registered subscriptions read the context. */
    int subscriptions;
    /** How many values of lists the covers of its entries spell out. Only the engine's writer uses it. */
    int coveredValues;

    /** The first of the entries that an update must be checked against. */
    @Nullable
    ContextEntry watched;

    /** Until its numbers have moved so far in all, no watched entry's region can be left, and none is looked at. */
    float headroom;

    // Written in this order and read in the other, so whoever sees a context also sees since when it holds.
    private volatile @Nullable Past past;
    private volatile long since;
    private volatile Context latest = Context.EMPTY;

    /** A context that held from one snapshot until just before another. */
    static final class Past {
        final ContextOwner subscriber;
        final Context context;
        final long since;
        final long until;
        private volatile @Nullable Past older;

        private Past(ContextOwner subscriber, long until) {
            this.subscriber = subscriber;
            this.context = subscriber.latest;
            this.since = subscriber.since;
            this.until = until;
            older = subscriber.past;
        }
    }

    ContextOwner(String name) {
        this.name = name;
    }

    Context latest() {
        return latest;
    }

    long since() {
        return since;
    }

    void watch(ContextEntry entry) {
        headroom = 0;
        entry.next = watched;
        if (watched != null) {
            watched.previous = entry;
        }
        watched = entry;
    }

    /** Takes any of its entries, watched or not. */
    void unwatch(ContextEntry entry) {
        if (entry.previous != null) {
            entry.previous.next = entry.next;
        } else if (watched == entry) {
            watched = entry.next;
        }
        if (entry.next != null) {
            entry.next.previous = entry.previous;
        }
        entry.previous = null;
        entry.next = null;
    }

    Context at(long snapshot) {
        Context context = latest;
        if (since <= snapshot) {
            return context;
        }
        Past then = Objects.requireNonNull(past);
        while (then.since > snapshot) {
            then = Objects.requireNonNull(then.older);
        }
        return then.context;
    }

    /** Sets the context from the next snapshot on, and returns the one that it ends, which must later be forgotten. */
    Past set(Context context, long snapshot) {
        Past ended = new Past(this, snapshot);
        past = ended;
        since = snapshot;
        latest = context;
        return ended;
    }

    /** Leaves the forgotten one's own link as it is, for a reader that stands on it. */
    void forget(Past unused) {
        if (past == unused) {
            past = unused.older;
            return;
        }
        for (Past newer = past; newer != null; newer = newer.older) {
            if (newer.older == unused) {
                newer.older = unused.older;
            }
        }
    }
}
