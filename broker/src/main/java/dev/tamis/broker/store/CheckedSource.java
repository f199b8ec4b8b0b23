package dev.tamis.broker.store;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Gives out a new connection only once it has passed the check of {@link Lineage}: it may lead to another server. */
public record CheckedSource(DataSource source, Lineage lineage) implements DataSource {
    private static final int CLOSING_SECONDS = 5;

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = source.getConnection();
        try (Handle sql = Jdbi.create(connection).open()) { // Closing this handle leaves the connection open.
            lineage.check(sql);
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public PrintWriter getLogWriter() throws SQLException {
        return source.getLogWriter();
    }

    @Override
    public void setLogWriter(PrintWriter writer) throws SQLException {
        source.setLogWriter(writer);
    }

    /** A pool that closes waits this long for a connection that is being made. */
    @Override
    public int getLoginTimeout() {
        return CLOSING_SECONDS;
    }

    /** Does nothing: the pool's limit would end an attempt at a silent host, before the next host has been tried. */
    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return source.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return source.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return source.isWrapperFor(type);
    }
}
