package dev.tamis.broker.store;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** The other nodes that write to the same database. A broker that is no cluster has {@link #NONE}. */
public interface Peers extends Ownership {
    Peers NONE = new Peers() {
        @Override
        public boolean exist() {
            return false;
        }

        @Override
        public void mirror(String table, Consumer<Set<String>> reread) {}

        @Override
        public void follow(Consumer<ToLongFunction<Counter>> follower) {}

        @Override
        public CompletableFuture<Void> catchUp() {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public <T> T inTurn(Supplier<T> change) {
            return change.get();
        }

        @Override
        public boolean owns(String job) {
            return true;
        }

        @Override
        public int nodes() {
            return 1;
        }

        @Override
        public void onHandover(Runnable listener) {}
    };

    /** Returns whether this is a node of a cluster, even its only one. */
    boolean exist();

    /**
     * Keeps a table's copy in memory current. {@code reread} gets the keys that other nodes have {@link
     * Transaction#announce announced}, and must not wait for a commit. It never overlaps a transaction of this node.
     * Mirrors run in the order in which they were added, and none before the broker has opened.
     */
    void mirror(String table, Consumer<Set<String>> reread);

    /** Gives the counters, always on the same thread, whenever a commit of any node may have moved them. */
    void follow(Consumer<ToLongFunction<Counter>> follower);

    /** Completes once memory reflects every commit that was made before the call. */
    CompletableFuture<Void> catchUp();

    /**
     * Runs a change with memory caught up, while no other node runs one. If the turn is lost, as it is during a long
     * pause, what the change then tries to commit is refused.
     */
    <T> T inTurn(Supplier<T> change);

    /** Returns keys of letters and digits as the value for {@code CAST(? AS BIGINT[])}, or {@code TEXT[]}. */
    static String array(Collection<?> keys) {
        return keys.stream().map(Object::toString).collect(Collectors.joining(",", "{", "}"));
    }
}
