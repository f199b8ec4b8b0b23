package dev.tamis.broker.store;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The other nodes that write to the same database. The defaults are those of a lone broker, which has {@link #NONE}. */
public interface Peers extends Ownership {
    Peers NONE = new Peers() {};

    @Override
    default boolean owns(String job) {
        return true;
    }

    @Override
    default void onHandover(Runnable listener) {}

    /**
     * Keeps a table's copy in memory current. {@code reread} gets the keys that other nodes have {@link
     * Transaction#announce announced}, and must not wait for a commit. It never overlaps a transaction of this node.
     * Mirrors run in the order in which they were added, and none before the broker has opened.
     */
    default void mirror(String table, Consumer<Set<String>> reread) {}

    /** Lets the mirrors run. Call it once every copy in memory has been read. */
    default void startMirrors() {}

    /** Returns whether what the calling thread reads may go into a mirror. */
    default boolean isMirroring() {
        return false;
    }

    /** Gives the counters, always on the same thread, whenever a commit of any node may have moved them. */
    default void follow(Consumer<ToLongFunction<Counter>> follower) {}

    /** Completes once memory reflects every commit that was made before the call. */
    default CompletableFuture<Void> catchUp() {
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Runs a change with memory caught up, while no other node runs one. If the turn is lost, as it is during a long
     * pause, what the change then tries to commit is refused.
     */
    default <T> T inTurn(Supplier<T> change) {
        return change.get();
    }

    /** Begins work of several commits, and returns a check for each of them, which throws once another node has begun it. */
    default Consumer<Transaction> claim(Transaction transaction, Counter attempts) {
        return later -> {};
    }

    default void close() {}

    /** Returns keys of letters and digits as the value for {@code CAST(? AS BIGINT[])}, or {@code TEXT[]}. */
    static String array(Collection<?> keys) {
        return keys.stream().map(Object::toString).collect(Collectors.joining(",", "{", "}"));
    }
}
