package dev.tamis.broker.store;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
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
final class ClusterPeers implements Peers, AutoCloseable {
    private static final Duration POLL_PAUSE = Duration.ofMillis(500);

    private final Jdbi readers;
    private final Lineage lineage;
    private final Ownership ownership;
    private final Notices notices;
    private final Turn turn;
    private final Committer committer;
    private final List<Consumer<ToLongFunction<Counter>>> followers = new CopyOnWriteArrayList<>();
    private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();
    private final Chore following;
    private final Chore sweeping;
    private final Bell bell;
    private volatile boolean closed;

    ClusterPeers(CheckedSource source, Jdbi readers, Ownership ownership) {
        this.readers = readers;
        lineage = source.lineage();
        this.ownership = ownership;
        notices = new Notices(readers);
        turn = new Turn(readers);
        committer = new Committer(new SharedWriter(source, notices, turn));
        following = new Chore("following", POLL_PAUSE, this::followOnce);
        sweeping = new Chore("sweeping notices", Duration.ofMinutes(1), () -> owns("notices") && notices.sweep());
        bell = new Bell(source.source(), List.of(Bell.COMMITS), following::wake);
    }

    Committer committer() {
        return committer;
    }

    /** Returns whether what the calling thread reads may go into a mirror. */
    boolean isMirroring() {
        return notices.isHeld();
    }

    void startMirrors() {
        notices.start();
    }

    @Override
    public boolean exist() {
        return true;
    }

    @Override
    public void mirror(String table, Consumer<Set<String>> reread) {
        notices.add(table, reread);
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
        return turn.take(() -> catchUp().join(), change);
    }

    @Override
    public boolean owns(String job) {
        return ownership.owns(job);
    }

    @Override
    public int nodes() {
        return ownership.nodes();
    }

    @Override
    public void onHandover(Runnable listener) {
        ownership.onHandover(listener);
    }

    @Override
    public void close() {
        closed = true;
        bell.close();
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
            notices.applyThrough(counters.applyAsLong(Counter.NOTICE));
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
