package dev.tamis.cluster.peers;

import dev.tamis.broker.store.PeriodicTask;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Listens for PostgreSQL's notifications. They only shorten waits: nothing depends on one arriving. */
public final class ChangeListener implements AutoCloseable {

    private static final int TIMEOUT_MILLISECONDS = 250;

    private final DataSource source;
    private final List<String> channels;
    private final Runnable listener;
    private final PeriodicTask listening;
    private @Nullable Connection connection;

    public ChangeListener(DataSource source, List<String> channels, Runnable listener) {
        this.source = source;
        this.channels = channels;
        this.listener = listener;
        listening = new PeriodicTask("listening", Duration.ofSeconds(1), this::listen);
    }

    @Override
    public void close() {
        listening.close();
        disconnect();
    }

    private boolean listen() {
        try {
            if (connection == null) {
                connection = source.getConnection();
                try (Statement statement = connection.createStatement()) {
                    for (String channel : channels) {
                        statement.execute("LISTEN " + channel);
                    }
                }
            }
            if (connection.unwrap(PGConnection.class).getNotifications(TIMEOUT_MILLISECONDS).length > 0) {
                listener.run();
            }
            return true;
        } catch (SQLException e) {
            disconnect();
            return false;
        }
    }

    private void disconnect() {
        Connection broken = connection;
        connection = null;
        try {
            if (broken != null) {
                broken.close();
            }
        } catch (SQLException e) {
            // It is of no further use either way.
        }
    }
}
