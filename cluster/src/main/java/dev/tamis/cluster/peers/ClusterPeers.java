package dev.tamis.cluster.peers;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.CheckedSource;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.broker.store.Lineage;
import dev.tamis.broker.store.Ownership;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.store.Session;
import dev.tamis.broker.store.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** The peers of a cluster's node. One thread follows their commits, and serves all waiting requests with one query. */
public final class ClusterPeers implements Peers {
    private static final Duration POLL_PAUSE = Duration.ofMillis(500);

    private final Jdbi readers;
    private final Lineage lineage;
    private final Ownership ownership;
    private final Invalidations invalidations;
    private final ClusterLock lock;
    private final Committer committer;
    private final List<Consumer<ToLongFunction<Counter>>> followers = new CopyOnWriteArrayList<>();
    private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();
    private final PeriodicTask following;
    private final PeriodicTask sweeping;
    private final ChangeListener listener;
    private volatile boolean closed;

    private ClusterPeers(CheckedSource source, Jdbi readers, Ownership ownership) {
        this.readers = readers;
        lineage = source.lineage();
        this.ownership = ownership;
        invalidations = new Invalidations(readers);
        lock = new ClusterLock(readers);
        committer = new Committer(new ClusterWriter(source, invalidations, lock));
        following = new PeriodicTask("following", POLL_PAUSE, this::followOnce);
        sweeping = new PeriodicTask(
                "sweeping notices", Duration.ofMinutes(1), () -> owns("notices") && invalidations.sweep());
        listener = new ChangeListener(source.source(), List.of(Session.CHANNEL), following::wake);
    }

    /** Opens a PostgreSQL database as one node of a cluster. From then on a lone broker refuses it. */
    public static Database join(Dialect dialect, Ownership ownership) {
        return Database.join(dialect, "dev/tamis/cluster/migrations", (source, readers) -> {
            ClusterPeers peers = new ClusterPeers(source, readers, ownership);
            return new Database.Writing(peers.committer, peers);
        });
    }

    @Override
    public boolean isMirroring() {
        return invalidations.isHeld();
    }

    @Override
    public void startMirrors() {
        invalidations.start();
    }

    @Override
    public Consumer<Transaction> claim(Transaction transaction, Counter attempts) {
        long attempt = transaction.get(attempts) + 1;
        transaction.set(attempts, attempt);
        return later -> {
            if (later.get(attempts) != attempt) {
                throw new IllegalStateException("another node has taken over this work");
            }
        };
    }

    @Override
    public void mirror(String table, Consumer<Set<String>> reread) {
        invalidations.add(table, reread);
    }

    @Override
    public void follow(Consumer<ToLongFunction<Counter>> follower) {
        followers.add(follower);
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        CompletableFuture<Void> caughtUp = new CompletableFuture<>();
        waiting.add(caughtUp);
        following.wake();
        if (closed) {
            caughtUp.completeExceptionally(Kind.UNAVAILABLE.because("the broker is stopping"));
        }
        return caughtUp;
    }

    @Override
    public <T> T inTurn(Supplier<T> change) {
        return lock.take(() -> catchUp().join(), change);
    }

    @Override
    public boolean owns(String job) {
        return ownership.owns(job);
    }

    @Override
    public void onHandover(Runnable listener) {
        ownership.onHandover(listener);
    }

    @Override
    public void close() {
        closed = true;
        listener.close();
        sweeping.close();
        following.close();
        followOnce();
    }

    private boolean followOnce() {
        List<CompletableFuture<Void>> served = new ArrayList<>();
        for (CompletableFuture<Void> next = waiting.poll(); next != null; next = waiting.poll()) {
            served.add(next);
        }
        try {
            lineage.requireIntact(); // Otherwise it would wait for a connection that never comes.
            ToLongFunction<Counter> counters = readers.withHandle(lineage::check);
            invalidations.applyThrough(counters.applyAsLong(Counter.NOTICE));
            followers.forEach(follower -> follower.accept(counters));
            served.forEach(request -> request.complete(null));
        } catch (JdbiException | Refusal e) {
            refuse(served, "the database does not answer");
        } catch (RuntimeException | Error e) {
            committer.halt(e);
            refuse(served, "the broker has halted");
        }
        return false;
    }

    private static void refuse(List<CompletableFuture<Void>> requests, String cause) {
        requests.forEach(request -> request.completeExceptionally(Kind.UNAVAILABLE.because(cause)));
    }
}
