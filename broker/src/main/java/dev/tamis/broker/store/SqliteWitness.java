package dev.tamis.broker.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tamis.broker.StartFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses a SQLite database that has lost commits. SQLite takes an emptied file for a new one, and a damaged or missing
 * WAL for a crash in mid-write, so it would silently start from an earlier state.
 *
 * <p>So a file beside the database holds the count of commits, and its complement. It is written after each commit and
 * never synced: after a power cut it may be behind or garbled, and then proves less, but it is never ahead.
 */
final class SqliteWitness implements DatabaseLock {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteWitness.class);

    /** Checking these would make a start as long as the history. The log's rows are checked as they are read. */
    private static final List<String> LARGE_TABLES = List.of("messages", "entries", "postings", "receipts");

    /** From a cold disk its check takes seconds, which can pass while the same rows are compiled. */
    private static final String SUBSCRIPTIONS = "subscriptions";

    private final Path path;
    private final FileChannel file;
    private final ByteBuffer record = ByteBuffer.allocate(2 * Long.BYTES);
    private CompletableFuture<Void> lateCheck = CompletableFuture.completedFuture(null);

    private SqliteWitness(Path path) throws IOException {
        this.path = path;
        file = FileChannel.open(path, CREATE, READ, WRITE);
    }

    static DatabaseLock examine(Path database, DataSource source) {
        Path path = Path.of(database + "-commits");
        try {
            SqliteWitness witness = new SqliteWitness(path);
            try (Handle sql = Jdbi.open(source)) {
                witness.examine(sql, source);
                return witness;
            } catch (IOException | RuntimeException e) {
                witness.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StartFailure("cannot use " + path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void committed(long commits) {
        try {
            file.write(record.clear().putLong(commits).putLong(~commits).flip(), 0);
        } catch (IOException e) {
            LOG.debug("The count of commits stays behind", e);
        }
    }

    @Override
    public void finishChecks() {
        try {
            lateCheck.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The lock on the directory keeps other brokers away. */
    @Override
    public void watch(Consumer<Throwable> lost) {}

    @Override
    public void close() {
        lateCheck.exceptionally(toldOrMoot -> null).join();
        try {
            file.close();
        } catch (IOException e) {
            LOG.debug("Closing {} failed", path, e);
        }
    }

    private void examine(Handle sql, DataSource source) throws IOException {
        List<String> tables = sql.select("SELECT name FROM sqlite_schema WHERE type = 'table'")
                .mapTo(String.class)
                .list();
        for (String table : tables) {
            if (!LARGE_TABLES.contains(table) && !table.equals(SUBSCRIPTIONS)) {
                check(sql, table);
            }
        }
        boolean legible = file.read(record, 0) == record.capacity() && record.getLong(0) == ~record.getLong(Long.BYTES);
        long witnessed = legible ? record.getLong(0) : 0;
        long stored = tables.contains("counters") ? Counter.COMMIT.read(sql) : 0;
        if (stored < witnessed) {
            throw new StartFailure(
                    "the database is damaged, or was replaced by an older one: it lacks commits that were"
                            + " made. Restore a backup, or delete " + path + " to go on with what is left");
        }
        if (tables.contains(SUBSCRIPTIONS)) {
            lateCheck = CompletableFuture.runAsync(
                    () -> Jdbi.create(source).useHandle(own -> check(own, SUBSCRIPTIONS)),
                    task -> Pools.daemons("checking").newThread(task).start());
        }
    }

    private static void check(Handle sql, String table) {
        String verdict = sql.select("SELECT * FROM pragma_quick_check(?)", table)
                .mapTo(String.class)
                .first();
        if (!verdict.equals("ok")) {
            throw new StartFailure("the database is damaged in its table " + table + "; restore a backup");
        }
    }
}
