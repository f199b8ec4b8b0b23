package dev.tamis.broker.store;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;

/**
 * Notices that the database has lost commits which this process knows of, as after a failover to a lagging copy. Memory
 * would then point at rows that are gone, so the process must read nothing more.
 *
 * <p>It remembers the last commit that it has seen. The database has lost that one exactly if its count is lower, or a
 * {@link SequenceJumps jump} has passed over it: no writer commits on a new connection without either jumping, or finding just
 * the count that it left.
 */
public final class Lineage {
    private final SequenceJumps jumps = new SequenceJumps();
    private final CompletableFuture<Session.Diverged> broken = new CompletableFuture<>();

    /** Changed only under this object's lock. */
    private volatile long seen;

    public SequenceJumps jumps() {
        return jumps;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listener has the outcome.
    void onLoss(Consumer<Throwable> listener) {
        broken.thenAccept(listener);
    }

    /** Throws once a loss has been noticed. It is never mended. */
    public void requireIntact() {
        if (broken.isDone()) {
            throw broken.join();
        }
    }

    /** Returns the counters. Throws {@link Session.Diverged} unless the database has every commit seen so far. */
    public ToLongFunction<Counter> check(Handle sql) {
        long known = seen;
        ToLongFunction<Counter> counters = Counter.readAll(sql);
        check(sql, known, counters.applyAsLong(Counter.COMMIT), counters.applyAsLong(Counter.LEAP));
        return counters;
    }

    /** Checks the database's last commit and last jump, which were read after {@link #seen} gave {@code known}. */
    public void check(Handle sql, long known, long commit, long jump) {
        jumps.follow(sql, jump);
        require(commit >= known);
        saw(commit);
    }

    public long seen() {
        return seen;
    }

    /** Notes a commit that was made. Threads come here in any order, so either of the two may be the lost one. */
    public synchronized void saw(long commit) {
        require(!jumps.skipCommit(seen) && !jumps.skipCommit(commit));
        seen = Math.max(seen, commit);
    }

    private void require(boolean intact) {
        if (!intact) {
            broken.complete(new Session.Diverged("the database has lost commits, as after a failover or a restore"));
        }
        requireIntact();
    }
}
