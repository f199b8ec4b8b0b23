package dev.tamis.broker.delivery;

import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The table of digests, and its copy in memory, which changes only after a commit. */
final class Digests {
    private static final String MIRROR = "digests";

    private final Database database;
    private final Map<Integer, Digest> bySubscriber = new ConcurrentHashMap<>();

    Digests(Database database) {
        this.database = database;
        bySubscriber.putAll(read("TRUE"));
        database.peers().mirror(MIRROR, ids -> {
            Map<Integer, Digest> found = read("subscriber_id = ANY(CAST(? AS BIGINT[]))", Peers.array(ids));
            ids.forEach(id -> bySubscriber.compute(Integer.valueOf(id), (same, earlier) -> found.get(same)));
        });
    }

    @Nullable
    Digest of(int subscriber) {
        return bySubscriber.get(subscriber);
    }

    /** Replaces a digest, or with null removes it. */
    void save(Transaction transaction, int subscriber, @Nullable Digest digest) {
        transaction.sql().execute("DELETE FROM digests WHERE subscriber_id = ?", subscriber);
        if (digest instanceof Digest.Interval interval) {
            transaction.defer(
                    "INSERT INTO digests (subscriber_id, max_items, interval_seconds) VALUES (?, ?, ?)",
                    subscriber,
                    interval.maxItems(),
                    interval.length().toSeconds());
        } else if (digest instanceof Digest.Daily daily) {
            transaction.defer(
                    "INSERT INTO digests (subscriber_id, max_items, time_of_day, zone) VALUES (?, ?, ?, ?)",
                    subscriber,
                    daily.maxItems(),
                    daily.time().toString(),
                    daily.zone().getId());
        }
        transaction.afterCommit(() -> bySubscriber.compute(subscriber, (id, earlier) -> digest));
        transaction.announce(MIRROR, subscriber);
    }

    private Map<Integer, Digest> read(String condition, Object... values) {
        return database.read(sql -> sql.select(
                        "SELECT subscriber_id, max_items, interval_seconds, time_of_day, zone FROM digests WHERE "
                                + condition,
                        values)
                .map((row, context) -> Map.entry(row.getInt(1), digest(row)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static Digest digest(ResultSet row) throws SQLException {
        String time = row.getString(4);
        return time == null
                ? new Digest.Interval(Duration.ofSeconds(row.getLong(3)), row.getInt(2))
                : new Digest.Daily(LocalTime.parse(time), ZoneId.of(row.getString(5)), row.getInt(2));
    }
}
