package dev.tamis.cluster.peers;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Transaction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to read, decide and commit while no other node does. An advisory lock makes nodes queue for it. As that can
 * be lost unnoticed, each commit also checks that no other turn has committed since this one began.
 */
final class ClusterLock {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterLock.class);

    /** "Turn" in ASCII. The other half of the lock's key is the schema. */
    private static final int KEY = 0x5475726E;

    private record Held(long before, long own) {}

    private final Jdbi server;

    @SuppressWarnings("ThreadLocalUsage") // Tests run several nodes in one process, and each use removes its value.
    private final ThreadLocal<@Nullable Held> held = new ThreadLocal<>();

    ClusterLock(Jdbi server) {
        this.server = server;
    }

    <T> T take(Runnable catchUp, Supplier<T> change) {
        if (held.get() != null) {
            return change.get();
        }
        Handle sql = null;
        try {
            try {
                sql = server.open();
                held.set(acquire(sql));
            } catch (JdbiException e) {
                throw Kind.UNAVAILABLE.because("the database does not answer");
            }
            catchUp.run();
            return change.get();
        } finally {
            held.remove();
            release(sql);
        }
    }

    /** Returns the work, guarded if the calling thread has the turn. */
    <T> Function<Transaction, T> fence(Function<Transaction, T> work) {
        Held turn = held.get();
        return turn == null
                ? work
                : transaction -> {
                    long last = transaction.get(Counter.TURN);
                    if (last != turn.before() && last != turn.own()) {
                        throw new IllegalStateException("another node took the turn from this one");
                    }
                    transaction.set(Counter.TURN, turn.own());
                    return work.apply(transaction);
                };
    }

    private static Held acquire(Handle sql) {
        sql.begin();
        sql.execute(
                "SELECT pg_advisory_xact_lock(?, oid::int) FROM pg_namespace WHERE nspname = current_schema()", KEY);
        return sql.select("SELECT value, nextval('turns') FROM counters WHERE name = 'TURN'")
                .map((row, context) -> new Held(row.getLong(1), row.getLong(2)))
                .one();
    }

    private static void release(@Nullable Handle sql) {
        try (sql) {
            if (sql != null) {
                sql.rollback();
            }
        } catch (JdbiException e) {
            LOG.debug("The turn has ended with its connection", e);
        }
    }
}
