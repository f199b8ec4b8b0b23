package dev.tamis.broker.log;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A budget for messages on their way from the log to readers. Each reader has a {@link Reservation}, and asks before a
 * message is loaded. Readers of one large message share its body, so they cost little more than one.
 *
 * <p>Large and small messages have a pool each, so neither kind waits for the other. A reader waits only while it holds
 * nothing, which rules out deadlock, and one that is alone in a pool may exceed it, so no message is too large ever to be
 * read. This object's lock guards the pools and all allotments.
 */
public final class ReadMemory {
    /** From this size on, a message is loaded only once there is room for it. */
    public static final int LARGE_BYTES = 256 << 10;

    /** How long a reader may take nothing while others need its memory. */
    public static final Duration TIMEOUT = Duration.ofSeconds(2);

    static final class Pool {
        final long budget;
        final Set<Reservation> holders = new HashSet<>();
        final Set<Reservation> waiting = new LinkedHashSet<>();
        long held;

        Pool(long budget) {
            this.budget = budget;
        }
    }

    final Pool small;
    final Pool large;
    final int freeBytes;
    /** The large bodies that readers hold, by message. */
    final Map<Long, Reservation.Body> bodies = new HashMap<>();

    /** A reader's first {@code freeBytes} are not counted, so a small notification never waits. */
    public ReadMemory(long budget, int freeBytes) {
        small = new Pool(budget / 4);
        large = new Pool(budget - small.budget);
        this.freeBytes = freeBytes;
    }

    /** Takes how many copies of each message the reader makes. It must be closed. */
    public Reservation reserve(int copies) {
        return new Reservation(this, copies);
    }

    public synchronized long heldBytes() {
        return small.held + large.held;
    }

    public synchronized int waitingReaders() {
        return small.waiting.size() + large.waiting.size();
    }

    /** Cuts off the readers that have stalled, where memory is short. Call it regularly. */
    public void cutOffStalled() {
        List<Runnable> cuts = new ArrayList<>();
        synchronized (this) {
            for (Pool pool : List.of(small, large)) {
                if (!pool.waiting.isEmpty() || (pool.held > pool.budget && pool.holders.size() > 1)) {
                    pool.holders.forEach(holder -> holder.cutIfStalled().ifPresent(cuts::add));
                }
            }
        }
        cuts.forEach(Runnable::run);
    }
}
