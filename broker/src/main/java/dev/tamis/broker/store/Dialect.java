package dev.tamis.broker.store;

import dev.tamis.broker.StartFailure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** All that differs between databases. Every statement elsewhere is SQL that SQLite and PostgreSQL both take. */
public final class Dialect {
    private static final int WAL_BYTES_KEPT = 64 << 20;

    private final DataSource source;
    private final Map<String, String> types;
    private final Supplier<DatabaseLock> claim;
    private final Function<Handle, DatabaseLocation> site;
    private final boolean streamsOnlyInTransactions;

    private Dialect(
            DataSource source,
            Map<String, String> types,
            Supplier<DatabaseLock> claim,
            Function<Handle, DatabaseLocation> site,
            boolean streamsOnlyInTransactions) {
        this.source = source;
        this.types = types;
        this.claim = claim;
        this.site = site;
        this.streamsOnlyInTransactions = streamsOnlyInTransactions;
    }

    public static Dialect sqlite(Path file) {
        SqliteLibrary.load();
        createShrinking(file);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(5_000);
        config.setCacheSize(-16_384); // Negative means KiB.
        config.setJournalSizeLimit(WAL_BYTES_KEPT); // Gives back the space that a large import took.
        config.setGetGeneratedKeys(false); // Otherwise the driver runs a query after each insert.
        DataSource source = sqliteSource(file, config);
        // Only a key spelled INTEGER is the table's own row id, and so needs no second tree.
        return new Dialect(
                source,
                Map.of("key", "INTEGER", "bytes", "BLOB", "name", "TEXT"),
                () -> new SqliteWal(SqliteWitness.examine(file, source), file, source, 2L * WAL_BYTES_KEPT),
                sql -> DatabaseLocation.ofFile(file),
                /* streamsOnlyInTransactions= */ false);
    }

    /** Returns connections that change nothing, for looking at a file that another process may have open. */
    public static DataSource sqliteReader(Path file) {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setBusyTimeout(5_000);
        return sqliteSource(file, config);
    }

    /** Opens a database in a temporary file, which SQLite deletes when the connection or the process ends. */
    public static Connection temporarySqlite() throws SQLException {
        SqliteLibrary.load();
        return new SQLiteConfig().createConnection("jdbc:sqlite:");
    }

    private static DataSource sqliteSource(Path file, SQLiteConfig config) {
        SqliteLibrary.load();
        SQLiteDataSource source = new FullySyncing(config);
        source.setUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri());
        return source;
    }

    /** Takes a JDBC URL, or one as psql takes it. No failure quotes it. */
    public static Dialect postgresql(String url) {
        DataSource source = new PostgresSource(url);
        return new Dialect(
                source,
                Map.of("key", "BIGINT", "bytes", "BYTEA", "name", "TEXT COLLATE \"C\""),
                () -> new AdvisoryLock(source),
                DatabaseLocation::ofPostgresql,
                /* streamsOnlyInTransactions= */ true);
    }

    /** Makes this PostgreSQL database know later connections by a name, as {@code application_name}. */
    public void nameConnections(String name) {
        if (!(source instanceof PostgresSource postgres)) {
            throw new StartFailure("a cluster needs PostgreSQL; give --database too");
        }
        postgres.setApplicationName(name);
    }

    /** Returns the source of connections, whose commits are durable. */
    public DataSource source() {
        return source;
    }

    /** Returns the migrations' placeholders: a 64-bit primary key, a string of bytes, and text in code point order. */
    Map<String, String> types() {
        return types;
    }

    /** Throws if another broker has the database, or if it is found damaged. */
    DatabaseLock claim() {
        return claim.get();
    }

    DatabaseLocation site(Handle sql) {
        return site.apply(sql);
    }

    /** Tells whether, outside a transaction, the driver would hold a query's whole result in memory. */
    boolean streamsOnlyInTransactions() {
        return streamsOnlyInTransactions;
    }

    /** Makes a new file one that shrinks as rows are deleted, which can be chosen only before anything is written. */
    private static void createShrinking(Path file) {
        if (file.toFile().length() > 0) {
            return;
        }
        String url = "jdbc:sqlite:" + file.toAbsolutePath().toUri();
        try (Connection connection = new SQLiteConfig().createConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA auto_vacuum = FULL");
        } catch (SQLException e) {
            throw new StartFailure("cannot open the database: " + e.getMessage(), e);
        }
    }

    /** Otherwise macOS leaves a commit in the drive's cache. The driver's own setting misspells the pragma. */
    private static final class FullySyncing extends SQLiteDataSource {
        FullySyncing(SQLiteConfig config) {
            super(config);
        }

        @Override
        public SQLiteConnection getConnection(String user, String password) throws SQLException {
            SQLiteConnection connection = super.getConnection(user, password);
            try (Statement statement = connection.createStatement()) {
                statement.execute("PRAGMA fullfsync = ON");
                return connection;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
    }
}
