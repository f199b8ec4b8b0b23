package dev.tamis.broker.store;

import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds SQLite's WAL. SQLite starts it over only at a moment when nobody is reading from it, and under readers that
 * overlap there is none. So past a limit the writer pauses, until the reads that are under way have ended.
 */
final class SqliteWal implements DatabaseLock {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteWal.class);
    private static final int TIMEOUT_MILLISECONDS = 1_000;

    private final DatabaseLock databaseLock;
    private final File wal;
    private final DataSource source;
    private final long limit;

    /** The size that the last attempt left. A read that outlasts the timeout, as a backup does, so costs few pauses. */
    private long left;

    SqliteWal(DatabaseLock databaseLock, Path database, DataSource source, long limit) {
        this.databaseLock = databaseLock;
        this.wal = new File(database + "-wal");
        this.source = source;
        this.limit = limit;
    }

    @Override
    public void committed(long commits) {
        databaseLock.committed(commits);
        long size = wal.length();
        left = Math.min(left, size);
        if (size - left > limit) {
            empty();
            left = wal.length();
        }
    }

    @Override
    public void finishChecks() {
        databaseLock.finishChecks();
    }

    @Override
    public void watch(Consumer<Throwable> lost) {
        databaseLock.watch(lost);
    }

    @Override
    public void close() {
        databaseLock.close();
    }

    private void empty() {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA busy_timeout = " + TIMEOUT_MILLISECONDS);
            statement.execute("PRAGMA wal_checkpoint(TRUNCATE)");
        } catch (SQLException e) {
            LOG.warn("{} could not be emptied, and goes on growing: {}", wal, e.getMessage());
        }
    }
}
