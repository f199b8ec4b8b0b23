package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Sink.Ending;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.window.Window;
import dev.tamis.broker.window.Windows;
import dev.tamis.toolkit.subscription.Delivery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of sinks. They have no copy in memory, so any node of a cluster can serve any of them. */
public final class SinkTable {
    private static final String LIFE = """
            window_id, subscriber_id, name, expires_at, ending, end_url IS NOT NULL,
            EXISTS (SELECT 1 FROM subscriptions s WHERE s.subscriber_id = sinks.subscriber_id AND s.name = sinks.name
            AND s.retired_at IS NULL AND s.delivery = %d)""".formatted(Keys.code(Delivery.SOAP));
    private static final String ONE = " WHERE subscriber_id = ? AND name = ?";

    /** Names a sink. */
    public record SinkKey(int subscriber, String id) {}

    /**
     * How far a sink is from its end.
     *
     * @param tellsOfEnd whether it has an address for that
     * @param subscribed whether its subscription is in force
     */
    public record Life(
            long window,
            SinkKey key,
            Optional<Instant> expires,
            @Nullable Ending ending,
            boolean tellsOfEnd,
            boolean subscribed) {
        public boolean isLive(Instant now) {
            return subscribed && ending == null && !hasExpired(now);
        }

        boolean hasExpired(Instant now) {
            return expires.filter(time -> !now.isBefore(time)).isPresent();
        }
    }

    public record Row(Life life, Sink sink) {}

    private final Database database;
    private final Outlets outlets;

    SinkTable(Database database, Outlets outlets) {
        this.database = database;
        this.outlets = outlets;
    }

    public Optional<Row> find(SinkKey key) {
        return find(ONE, key.subscriber(), key.id());
    }

    public int countOf(int subscriber) {
        return database.read(sql -> sql.select("SELECT count(*) FROM sinks WHERE subscriber_id = ?", subscriber)
                .mapTo(int.class)
                .one());
    }

    /** Starts at the end of the log. The transaction may just have made the subscriber. */
    public void insert(Transaction transaction, Sink sink, Optional<Instant> expires) {
        long window = Windows.open(transaction, transaction.get(Counter.ENTRY));
        transaction.defer(
                """
                INSERT INTO sinks (subscriber_id, name, subscriber, url, end_url, style, expires_at, window_id)
                VALUES ((SELECT id FROM subscribers WHERE name = ?), ?, ?, ?, ?, ?, ?, ?)""",
                sink.subscriber(),
                sink.id(),
                sink.subscriber(),
                sink.url(),
                sink.endUrl(),
                sink.style(),
                expires.map(Instant::toEpochMilli).orElse(null),
                window);
        outlets.touch(transaction, window);
    }

    public void renew(Transaction transaction, SinkKey key, Optional<Instant> expires) {
        transaction.defer(
                "UPDATE sinks SET expires_at = ?" + ONE,
                expires.map(Instant::toEpochMilli).orElse(null),
                key.subscriber(),
                key.id());
        windowOf(transaction, key).ifPresent(window -> outlets.touch(transaction, window));
    }

    public void delete(Transaction transaction, SinkKey key) {
        windowOf(transaction, key).ifPresent(window -> {
            transaction.sql().execute("DELETE FROM sinks WHERE window_id = ?", window);
            Windows.delete(transaction, window);
            outlets.touch(transaction, window);
        });
    }

    Optional<Row> withWindow(long window) {
        return find(" WHERE window_id = ?", window);
    }

    List<Life> survey() {
        return database.read(sql -> sql.select("SELECT " + LIFE + " FROM sinks")
                .map((row, context) -> life(row))
                .list());
    }

    /** Ends the sink of a window, whose pauses start afresh for announcing that. */
    void end(Transaction transaction, Window window, Ending ending) {
        transaction
                .sql()
                .execute(
                        "UPDATE sinks SET ending = ? WHERE window_id = ? AND ending IS NULL",
                        ending.name(),
                        window.id());
        window.hurry();
        window.noteSuccess(0);
        outlets.touch(transaction, window.id());
    }

    private Optional<Row> find(String condition, Object... values) {
        return database.read(sql -> sql.select(
                        "SELECT " + LIFE + ", subscriber, url, end_url, style FROM sinks" + condition, values)
                .map((row, context) -> new Row(
                        life(row),
                        new Sink(
                                row.getString(8),
                                row.getString(3),
                                row.getString(9),
                                row.getString(10),
                                row.getString(11))))
                .findOne());
    }

    private static Optional<Long> windowOf(Transaction transaction, SinkKey key) {
        return transaction
                .sql()
                .select("SELECT window_id FROM sinks" + ONE, key.subscriber(), key.id())
                .mapTo(long.class)
                .findOne();
    }

    private static Life life(ResultSet row) throws SQLException {
        String ending = row.getString(5);
        return new Life(
                row.getLong(1),
                new SinkKey(row.getInt(2), row.getString(3)),
                row.getObject(4) == null ? Optional.empty() : Optional.of(Instant.ofEpochMilli(row.getLong(4))),
                ending == null ? null : Ending.valueOf(ending),
                row.getBoolean(6),
                row.getBoolean(7));
    }
}
