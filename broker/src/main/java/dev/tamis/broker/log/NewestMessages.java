package dev.tamis.broker.log;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The newest messages of each key, where there is no log. Past a budget, the keys that have been quiet longest move to a
 * temporary database, which goes with the process. One thread uses it at a time.
 */
public final class NewestMessages implements AutoCloseable {
    private static final int KEY_BYTES = 300;

    private final long budget;

    /** Each is the newest message, after its previous one. */
    private final Map<String, Payload> recent = new LinkedHashMap<>();

    private long bytes;
    private @Nullable Spill spill;

    private record Spill(Connection connection, PreparedStatement put, PreparedStatement get) {}

    public NewestMessages(long budget) {
        this.budget = budget;
    }

    /** Makes the message the newest of its key, and returns the one that was, after its own previous one. */
    public @Nullable Payload replace(String key, Payload message) {
        try {
            Payload previous = recent.remove(key);
            if (previous != null) {
                bytes -= weight(key, previous);
            } else if (spill != null) {
                previous = read(spill.get(), key);
            }
            Payload kept = message.after(previous == null ? null : previous.after(null));
            recent.put(key, kept);
            bytes += weight(key, kept);
            if (bytes > budget) {
                spillOldest();
            }
            return previous;
        } catch (SQLException e) {
            throw new StartFailure("cannot keep the keys in a temporary file: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            if (spill != null) {
                spill.connection().close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void spillOldest() throws SQLException {
        if (spill == null) {
            Connection connection = Dialect.temporarySqlite();
            connection.setAutoCommit(false);
            try (Statement create = connection.createStatement()) {
                create.execute("CREATE TABLE newest (message_key TEXT PRIMARY KEY, messages BLOB NOT NULL)");
            }
            spill = new Spill(
                    connection,
                    connection.prepareStatement("INSERT OR REPLACE INTO newest VALUES (?, ?)"),
                    connection.prepareStatement("SELECT messages FROM newest WHERE message_key = ?"));
        }
        for (var oldest = recent.entrySet().iterator(); bytes > budget - budget / 16; oldest.remove()) {
            Map.Entry<String, Payload> entry = oldest.next();
            spill.put().setString(1, entry.getKey());
            spill.put()
                    .setBytes(
                            2,
                            PackedMessages.column(
                                    0, List.of(new StoredMessage(0, Instant.EPOCH, Format.JSON, entry.getValue()))));
            spill.put().executeUpdate();
            bytes -= weight(entry.getKey(), entry.getValue());
        }
        spill.connection().commit();
    }

    private static @Nullable Payload read(PreparedStatement get, String key) throws SQLException {
        get.setString(1, key);
        try (ResultSet row = get.executeQuery()) {
            return row.next()
                    ? PackedMessages.ofColumn(0, row.getBytes(1)).get(0).payload()
                    : null;
        }
    }

    private static long weight(String key, Payload messages) {
        return KEY_BYTES + key.length() + StoredMessage.sizeOf(messages);
    }
}
