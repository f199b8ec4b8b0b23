package dev.tamis.engine;

import java.util.Arrays;
import java.util.function.Supplier;

/** As many workers as there have been matches at once. A thread tends to get the same one, with its warm caches. */
final class MatchWorkers {
    private final Supplier<Worker> factory;
    private final ThreadLocal<int[]> lastUsed = ThreadLocal.withInitial(() -> new int[1]);
    private volatile Worker[] workers = {};

    MatchWorkers(Supplier<Worker> factory) {
        this.factory = factory;
    }

    /** Returns a worker that has pinned the version and all later ones. */
    Worker pin(long version) {
        int[] hint = lastUsed.get();
        while (true) {
            Worker[] all = workers;
            for (int i = 0, at = hint[0]; i < all.length; i++, at = at + 1 < all.length ? at + 1 : 0) {
                if (all[at].tryPin(version)) {
                    hint[0] = at;
                    return all[at];
                }
            }
            grow(all);
        }
    }

    /** Returns the oldest version that a match may be using, or {@link Long#MAX_VALUE}. */
    long oldestPinned() {
        long oldest = Long.MAX_VALUE;
        for (Worker worker : workers) {
            oldest = Math.min(oldest, worker.pinned());
        }
        return oldest;
    }

    private synchronized void grow(Worker[] allBusy) {
        if (workers == allBusy) {
            Worker[] more = Arrays.copyOf(allBusy, allBusy.length + 1);
            more[allBusy.length] = factory.get();
            workers = more;
        }
    }
}
