package dev.tamis.broker.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Where SQLite's defaults are not what a broker needs. */
@Tag("once")
@Timeout(60)
class SqliteTest {
    private static final int ROW_BYTES = 64 << 10;
    private static final int LIMIT = 8 * ROW_BYTES;

    private Path file;
    private DataSource source;
    private DatabaseLock wal;

    @BeforeEach
    void create(@TempDir Path folder) {
        file = folder.resolve("tamis.db");
        source = Dialect.sqlite(file).source();
        wal = new SqliteWal(DatabaseLock.GIVEN, file, source, LIMIT);
        Jdbi.create(source).useHandle(sql -> sql.execute("CREATE TABLE ballast (bytes BLOB)"));
    }

    @Test
    void asksMacOsToSyncPastTheDrivesCache() {
        try (Handle sql = Jdbi.open(source)) {
            assertThat(sql.select("PRAGMA fullfsync").mapTo(int.class).one()).isOne();
        }
    }

    @Test
    void theWalStaysSmallThoughSomebodyIsAlwaysReading() {
        AtomicBoolean done = new AtomicBoolean();
        try (Handle writer = Jdbi.open(source);
                Handle one = Jdbi.open(source);
                Handle other = Jdbi.open(source)) {
            beginReading(one);
            CompletableFuture<Void> readers = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    beginReading(other);
                    one.rollback();
                    beginReading(one);
                    other.rollback();
                }
                one.rollback();
            });
            try {
                write(writer, 48);
            } finally {
                done.set(true);
                readers.join();
            }
            assertThat(walBytes()).isLessThan(4L * LIMIT);
        }
    }

    @Test
    void aReadThatDoesNotEndStopsNoWrite() {
        try (Handle writer = Jdbi.open(source);
                Handle backup = Jdbi.open(source)) {
            beginReading(backup);
            write(writer, 10);
            assertThat(walBytes()).isGreaterThan(LIMIT);
            backup.rollback();
            write(writer, 10);
            assertThat(walBytes()).isLessThan(LIMIT);
        }
    }

    @Test
    void aFileThatCannotBeOpenedIsAnOutageAndABadQueryIsNot() {
        Jdbi absent = Jdbi.create(Dialect.sqliteReader(file.resolveSibling("absent.db")));
        assertThat(catchThrowable(absent::open)).matches(failure -> SqlState.isOutage(SqlState.of(failure)));
        assertThat(catchThrowable(() -> Jdbi.create(source).useHandle(sql -> sql.execute("DROP TABLE absent"))))
                .matches(failure -> !SqlState.isOutage(SqlState.of(failure)));
    }

    private void write(Handle writer, int rows) {
        for (int commits = 1; commits <= rows; commits++) {
            writer.execute("INSERT INTO ballast VALUES (zeroblob(?))", ROW_BYTES);
            wal.committed(commits);
        }
    }

    private static void beginReading(Handle reader) {
        reader.begin();
        reader.select("SELECT count(*) FROM ballast").mapTo(int.class).one();
    }

    private long walBytes() {
        return Path.of(file + "-wal").toFile().length();
    }
}
