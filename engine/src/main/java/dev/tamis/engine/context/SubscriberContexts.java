package dev.tamis.engine.context;

import dev.tamis.engine.context.ContextOwner.Past;
import dev.tamis.engine.variables.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Every subscriber's context. It is thread-safe.
 *
 * <p>Each update is a new {@link Snapshot}. A match pins one, and reads every context as it was then: a subscriber keeps
 * a former context for just as long as some match has pinned a snapshot in which it held.
 *
 * <p>Updates take turns under a lock of their own, and never touch the shared index, so they do not wait for changes
 * of subscriptions. Whoever needs both locks takes the engine's first.
 */
public final class SubscriberContexts {
    private static final int SUBSCRIBER_BYTES = 200;

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, ContextOwner> subscribers = new ConcurrentHashMap<>();
    private final List<AtomicLong> pins = new CopyOnWriteArrayList<>();
    /** Former contexts that a match was reading when they ended. */
    private final Queue<Past> pinned = new ArrayDeque<>();

    private volatile long bytes;
    private Strays strays = Strays.NONE;
    private volatile Snapshot current = new Snapshot(0, 0, strays);
    private long moves;

    /** The number of the snapshot that a message has read last. */
    private volatile long probed;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
    private double touched;

    /**
     * The contexts as one match sees them, and the entries whose covers it cannot trust.
     *
     * @param moves the updates so far, counting as one those of a subscriber that no message came between
     */
    record Snapshot(long number, long moves, Strays strays) {
        /** What a pin holds between matches. */
        static final long NONE = -1;
    }

    public Context get(String name) {
        ContextOwner subscriber = subscribers.get(name);
        return subscriber == null ? Context.EMPTY : subscriber.latest();
    }

    /** Applies a merge patch, or throws {@link IllegalArgumentException} and changes nothing. */
    public void update(String name, Map<String, ? extends @Nullable Object> patch) {
        lock.lock();
        try {
            ContextOwner known = subscribers.get(name);
            // Asked for now, the region arrives together with the context.
            touched += known == null || known.watched == null || known.headroom > 0 ? 0 : known.watched.touch();
            Context context = (known == null ? Context.EMPTY : known.latest()).patched(patch);
            Past ended = set(known == null ? subscriber(name) : known, context);
            publish();
            release(ended);
        } finally {
            lock.unlock();
        }
    }

    /** Replaces the contexts of these subscribers in one step. */
    public void setAll(Map<String, Context> contexts) {
        List<Past> ended = new ArrayList<>(contexts.size());
        locked(() -> {
            contexts.forEach((name, context) -> ended.add(set(subscriber(name), context)));
            publish();
            ended.forEach(this::release);
        });
    }

    /** Returns about how much memory the current contexts take. */
    public long bytes() {
        return bytes;
    }

    /** Returns what a context adds to {@link #bytes}. */
    public static long bytesOf(Context context) {
        return context.isEmpty() ? 0 : SUBSCRIBER_BYTES + context.bytes();
    }

    Snapshot current() {
        return current;
    }

    void noteProbe(Snapshot snapshot) {
        if (probed < snapshot.number()) {
            probed = snapshot.number();
        }
    }

    /** Returns a new place for one matching thread to announce the snapshot that it reads. */
    AtomicLong newPin() {
        AtomicLong pin = new AtomicLong(Snapshot.NONE);
        pins.add(pin);
        return pin;
    }

    /** Returns the subscriber for one more subscription, whose entries must later be {@linkplain #retire retired}. */
    ContextOwner hold(String name) {
        lock.lock();
        try {
            ContextOwner subscriber = subscriber(name);
            subscriber.subscriptions++;
            return subscriber;
        } finally {
            lock.unlock();
        }
    }

    /** Starts to check updates against an entry that was filed under that context, which may be over already. */
    void watch(ContextEntry entry, Context filedUnder) {
        locked(() -> {
            if (!entry.holds(filedUnder, entry.subscriber.latest())) {
                stray(entry);
                publish();
            } else if (!entry.isEverywhere()) {
                entry.subscriber.watch(entry);
            }
        });
    }

    /** Lets go of entries that the published version lacks. Until then a match may rely on their being watched. */
    void retire(List<ContextEntry> entries) {
        locked(() -> {
            int strayed = 0;
            for (ContextEntry entry : entries) {
                strayed += entry.strayed ? 1 : 0;
                entry.retired = true;
                entry.subscriber.unwatch(entry);
                entry.subscriber.subscriptions -= entry.replaced ? 0 : 1;
                dropIfUnused(entry.subscriber);
            }
            strays = strays.afterRetiring(strayed);
            publish();
        });
    }

    private Past set(ContextOwner subscriber, Context context) {
        Past ended = subscriber.set(context, current.number() + 1);
        moves += subscriber.subscriptions > 0 && ended.since <= probed ? 1 : 0;
        if (!context.hasSizeOf(ended.context)) {
            bytes = bytes + bytesOf(context) - bytesOf(ended.context);
        }
        if (subscriber.watched != null) {
            double headroom = subscriber.headroom > 0 ? subscriber.headroom - context.distanceFrom(ended.context) : 0;
            subscriber.headroom =
                    Math.nextDown((float) (headroom > 0 ? headroom : check(subscriber, ended.context, context)));
        }
        dropIfUnused(subscriber);
        return ended;
    }

    /** Makes strays of the entries whose regions an update has left, and returns the others' least headroom. */
    private double check(ContextOwner subscriber, Context before, Context after) {
        double headroom = Double.MAX_VALUE;
        for (ContextEntry entry = subscriber.watched, next; entry != null; entry = next) {
            next = entry.next;
            double own = entry.headroom(after);
            if (own > 0 || entry.holds(before, after)) {
                headroom = Math.min(headroom, own);
            } else {
                stray(entry);
            }
        }
        return headroom;
    }

    private void stray(ContextEntry entry) {
        entry.subscriber.unwatch(entry);
        entry.strayed = true;
        strays = strays.with(entry);
    }

    private void publish() {
        current = new Snapshot(current.number() + 1, moves, strays);
        forgetUnpinned();
    }

    /** Those still pinned go to the back, so that a slow match holds up no others. */
    private void forgetUnpinned() {
        for (int kept = 0; kept < 2 && !pinned.isEmpty(); ) {
            kept += release(pinned.remove()) ? 0 : 1;
        }
    }

    /** A match pins and then looks for a later snapshot, so one that is not seen here will not read the past. */
    private boolean release(Past ended) {
        if (isPinned(ended)) {
            pinned.add(ended);
            return false;
        }
        ended.subscriber.forget(ended);
        return true;
    }

    private boolean isPinned(Past past) {
        for (int i = 0; i < pins.size(); i++) {
            long snapshot = pins.get(i).get();
            if (past.since <= snapshot && snapshot < past.until) {
                return true;
            }
        }
        return false;
    }

    private ContextOwner subscriber(String name) {
        return subscribers.computeIfAbsent(name, ContextOwner::new);
    }

    private void dropIfUnused(ContextOwner subscriber) {
        if (subscriber.subscriptions == 0 && subscriber.latest().isEmpty()) {
            subscribers.remove(subscriber.name);
        }
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
