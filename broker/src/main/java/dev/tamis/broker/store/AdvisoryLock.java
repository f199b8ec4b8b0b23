package dev.tamis.broker.store;

import dev.tamis.broker.StartFailure;
import java.time.Duration;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second broker off a PostgreSQL schema. The lock ends with its connection, and is then taken again as soon as
 * the server answers. Safety in between rests on the count of commits; see {@link Session#begin}.
 */
final class AdvisoryLock implements DatabaseLock {
    /** "Tami" in ASCII. The other half of the lock's key is the schema. */
    private static final int KEY = 0x54616D69;

    private static final Duration WATCH_PAUSE = Duration.ofSeconds(1);

    /** A server process, told apart from a later one with the same id. */
    private static final String PROCESS = "pid || ' ' || extract(epoch FROM backend_start)";

    private final Jdbi server;
    private @Nullable Handle holder;
    private String holdingProcess = "";
    private @Nullable PeriodicTask watching;

    AdvisoryLock(DataSource source) {
        server = Jdbi.create(source);
        if (!take()) {
            throw new StartFailure("another broker is using this database; stop it, or choose another database");
        }
    }

    @Override
    public void watch(Consumer<Throwable> lost) {
        watching = new PeriodicTask("locking", WATCH_PAUSE, () -> {
            if (!isHeld() && !take()) {
                lost.accept(new IllegalStateException("another broker has taken over the database"));
            }
            return false;
        });
    }

    @Override
    public void close() {
        if (watching != null) {
            watching.close();
        }
        release();
    }

    private boolean isHeld() {
        try {
            return holder != null
                    && holder.select("SELECT TRUE").mapTo(boolean.class).one();
        } catch (JdbiException e) {
            release();
            return false;
        }
    }

    /** Waits a moment, since the server lets go of a lock a little after its holder has gone. */
    private boolean take() {
        Handle sql = server.open();
        try {
            requireUsable(sql);
            // After a broken connection, the server may still be holding the lock for this very broker.
            sql.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE " + PROCESS + " = ?", holdingProcess);
            holdingProcess = text(sql, "SELECT " + PROCESS + " FROM pg_stat_activity WHERE pid = pg_backend_pid()");
            sql.execute("SET lock_timeout = '2s'");
            sql.execute("SELECT pg_advisory_lock(?, oid::int) FROM pg_namespace WHERE nspname = current_schema()", KEY);
            holder = sql;
            return true;
        } catch (RuntimeException e) {
            sql.close();
            if (SqlState.of(e).equals(SqlState.LOCK_NOT_AVAILABLE)) {
                return false;
            }
            throw e;
        }
    }

    private static void requireUsable(Handle sql) {
        String encoding = text(sql, "SHOW server_encoding");
        if (!encoding.equals("UTF8")) {
            throw new StartFailure("the database must have the encoding UTF8, not " + encoding);
        }
        if (text(sql, "SELECT coalesce(current_schema(), '')").isEmpty()) {
            throw new StartFailure("the database has no such schema, or this user may not use it");
        }
    }

    private static String text(Handle sql, String query) {
        return sql.select(query).mapTo(String.class).one();
    }

    private void release() {
        Handle released = holder;
        holder = null;
        if (released != null) {
            try {
                released.close();
            } catch (JdbiException broken) {
                // The lock has ended with the connection.
            }
        }
    }
}
