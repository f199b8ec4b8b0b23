package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Sink.Ending;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.toolkit.subscription.Delivery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The rows of sinks. They have no copy in memory, so any node of a cluster can serve any of them. */
public final class SinkTable {
    private static final String IN_FORCE = """
            EXISTS (SELECT 1 FROM subscriptions s WHERE s.subscriber_id = sinks.subscriber_id AND s.name = sinks.name
                AND s.retired_at IS NULL AND s.delivery = %d)""".formatted(Keys.code(Delivery.SOAP));
    private static final String ONE = " WHERE subscriber_id = ? AND name = ?";

    /** Names a sink. */
    public record SinkKey(int subscriber, String id) {}

    /**
     * A sink as it stands.
     *
     * @param subscribed whether its subscription is in force
     */
    public record Row(
            SinkKey key,
            Sink sink,
            Optional<Instant> expires,
            long position,
            boolean gap,
            Optional<Instant> failingSince,
            Optional<Ending> ending,
            boolean subscribed) {
        public boolean isLive(Instant now) {
            return subscribed && ending.isEmpty() && !hasExpired(now);
        }

        boolean hasExpired(Instant now) {
            return expires.filter(time -> !now.isBefore(time)).isPresent();
        }
    }

    private final Database database;

    SinkTable(Database database) {
        this.database = database;
    }

    public Optional<Row> find(SinkKey key) {
        String columns = "subscriber, url, end_url, style, expires_at, entry, gap, failing_since, ending, " + IN_FORCE;
        return database.read(sql -> sql.select("SELECT " + columns + " FROM sinks" + ONE, key.subscriber(), key.id())
                .map((row, context) -> new Row(
                        key,
                        new Sink(row.getString(1), key.id(), row.getString(2), row.getString(3), row.getString(4)),
                        time(row, 5),
                        row.getLong(6),
                        row.getBoolean(7),
                        time(row, 8),
                        Optional.ofNullable(row.getString(9)).map(Ending::valueOf),
                        row.getBoolean(10)))
                .findOne());
    }

    public int countOf(int subscriber) {
        return database.read(sql -> sql.select("SELECT count(*) FROM sinks WHERE subscriber_id = ?", subscriber)
                .mapTo(int.class)
                .one());
    }

    /** Starts at the end of the log. The transaction may just have made the subscriber. */
    public void insert(Transaction transaction, Sink sink, Optional<Instant> expires) {
        transaction.flush();
        transaction.defer(
                """
                INSERT INTO sinks (subscriber_id, name, subscriber, url, end_url, style, expires_at, entry, gap)
                VALUES ((SELECT id FROM subscribers WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, FALSE)""",
                sink.subscriber(),
                sink.id(),
                sink.subscriber(),
                sink.url(),
                sink.endUrl(),
                sink.style(),
                expires.map(Instant::toEpochMilli).orElse(null),
                transaction.get(Counter.ENTRY));
    }

    public void renew(Transaction transaction, SinkKey key, Optional<Instant> expires) {
        transaction.defer(
                "UPDATE sinks SET expires_at = ?" + ONE,
                expires.map(Instant::toEpochMilli).orElse(null),
                key.subscriber(),
                key.id());
    }

    public void delete(Transaction transaction, SinkKey key) {
        transaction.defer("DELETE FROM sinks" + ONE, key.subscriber(), key.id());
    }

    /** Returns every sink, and whether it has yet to learn that its subscription is gone. */
    Map<SinkKey, Boolean> survey() {
        return database.read(sql -> sql.select(
                        "SELECT subscriber_id, name, ending IS NULL AND NOT " + IN_FORCE + " FROM sinks")
                .map((row, context) -> Map.entry(new SinkKey(row.getInt(1), row.getString(2)), row.getBoolean(3)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    CompletableFuture<Void> advance(SinkKey key, long to, boolean gap) {
        return write(
                "UPDATE sinks SET entry = ?, gap = ?, failing_since = NULL" + ONE + " AND entry < ? AND ending IS NULL",
                to,
                gap,
                key.subscriber(),
                key.id(),
                to);
    }

    CompletableFuture<Void> noteFailing(SinkKey key, Instant since) {
        return write("UPDATE sinks SET failing_since = ?" + ONE, since.toEpochMilli(), key.subscriber(), key.id());
    }

    CompletableFuture<Void> end(SinkKey key, Ending ending) {
        return write(
                "UPDATE sinks SET ending = ?, failing_since = NULL" + ONE, ending.name(), key.subscriber(), key.id());
    }

    CompletableFuture<Void> forget(SinkKey key) {
        return database.committer().run(transaction -> delete(transaction, key));
    }

    private CompletableFuture<Void> write(String statement, Object... values) {
        return database.committer().run(transaction -> transaction.defer(statement, values));
    }

    private static Optional<Instant> time(ResultSet row, int column) throws SQLException {
        long milliseconds = row.getLong(column);
        return row.wasNull() ? Optional.empty() : Optional.of(Instant.ofEpochMilli(milliseconds));
    }
}
