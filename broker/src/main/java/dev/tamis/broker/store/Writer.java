package dev.tamis.broker.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries the committer across broken connections. When {@link #commit} ends, it is known whether the transaction is
 * stored, or else the broker must halt: memory follows the database only if that is never guessed.
 */
public abstract class Writer {
    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);
    private static final Duration LONGEST_DOUBT = Duration.ofSeconds(30);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    protected final DataSource source;
    protected final Lineage lineage;
    private @Nullable Session current;

    protected Writer(CheckedSource source) {
        this.source = source;
        lineage = source.lineage();
    }

    final Session begin() throws SQLException {
        if (current != null) {
            try {
                start(current, /* connected= */ false);
                return current;
            } catch (SQLException e) {
                LOG.warn("The writing connection broke while it was idle: {}", e.toString());
                disconnect();
            }
        }
        current = new Session(source);
        start(current, /* connected= */ true);
        return current;
    }

    /** Returns if the transaction is stored. Throws {@link Session.Diverged} if that cannot be found out. */
    final void commit(Session session) throws SQLException {
        try {
            session.commit();
        } catch (SQLException e) {
            // Perhaps only the answer was lost.
            disconnect();
            if (!resolveDoubt()) {
                throw e;
            }
        }
        stored(session);
    }

    /** Rolls back whatever was not committed. */
    final void disconnect() {
        try {
            if (current != null) {
                current.close();
            }
        } catch (SQLException e) {
            LOG.warn("Closing the writing connection failed: {}", e.toString());
        }
        current = null;
    }

    /** Is given each write on the thread that submits it, and returns what is to be done in its place. */
    protected <T> Function<Transaction, T> admit(Function<Transaction, T> work) {
        return work;
    }

    /** Is called after each {@link #begin}, once the transaction has failed or memory reflects it. */
    protected void end() {}

    /**
     * Starts a transaction, on memory that reflects every earlier one.
     *
     * @param connected whether the session is new
     */
    protected abstract void start(Session session, boolean connected) throws SQLException;

    /** Asks on a new connection whether the last transaction was stored. Returns nothing if it has not ended yet. */
    protected abstract Optional<Boolean> wasStored();

    protected abstract void stored(Session session);

    private boolean resolveDoubt() {
        long start = System.nanoTime();
        do {
            try {
                Optional<Boolean> stored = wasStored();
                if (stored.isPresent()) {
                    return stored.get();
                }
            } catch (JdbiException e) {
                LOG.debug("The fate of a commit is still unknown", e);
            }
            LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        } while (System.nanoTime() - start < LONGEST_DOUBT.toNanos());
        throw new Session.Diverged("the database has not told whether it made the last commit");
    }
}
