package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import dev.tamis.toolkit.subscription.Delivery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of outlets and digests, and their copy in memory, which changes only after a commit. */
final class Outlets {
    private static final String MIRROR = "outlets";

    private final Database database;
    private final Map<Integer, Outlet> byInbox = new ConcurrentHashMap<>();
    private final Map<Integer, Digest> digests = new ConcurrentHashMap<>();

    Outlets(Database database) {
        this.database = database;
        load(Set.of(), "TRUE");
    }

    /** Follows the other nodes' changes, and tells of each outlet that one of them may have touched. */
    void mirror(BiConsumer<Integer, Delivery> touched) {
        database.peers().mirror(MIRROR, keys -> {
            Set<Long> inboxes = keys.stream()
                    .map(inbox -> Keys.key(Integer.parseInt(inbox), 0))
                    .collect(Collectors.toSet());
            Set<Integer> subscribers = inboxes.stream().map(Keys::subscriberOf).collect(Collectors.toSet());
            load(subscribers, "subscriber_id = ANY(CAST(? AS BIGINT[]))", Peers.array(subscribers));
            inboxes.forEach(key -> touched.accept(Keys.subscriberOf(key), modeOf(Keys.deliveryCodeOf(key))));
        });
    }

    /** Has the node that owns an outlet look at it again. */
    static void announce(Transaction transaction, int subscriber, Delivery mode) {
        transaction.announce(MIRROR, Keys.inbox(subscriber, Keys.code(mode)));
    }

    Optional<Outlet> of(int inbox) {
        return Optional.ofNullable(byInbox.get(inbox));
    }

    Optional<Outlet> of(int subscriber, Delivery mode) {
        return of(Keys.inbox(subscriber, Keys.code(mode)));
    }

    Stream<Outlet> all(Delivery mode) {
        return byInbox.values().stream().filter(outlet -> outlet.mode() == mode);
    }

    Optional<Digest> digestOf(int subscriber) {
        return Optional.ofNullable(digests.get(subscriber));
    }

    Addresses addressesOf(int subscriber) {
        return new Addresses(
                of(subscriber, Delivery.EMAIL).map(Outlet::address).orElse(null),
                digests.get(subscriber),
                of(subscriber, Delivery.WEBHOOK).map(Outlet::address).orElse(null),
                of(subscriber, Delivery.WEBHOOK).map(Outlet::format).orElse(WebhookFormat.NOTIFICATION));
    }

    /** Replaces an outlet, or with null removes it. */
    void save(Transaction transaction, int subscriber, Delivery mode, @Nullable Outlet outlet) {
        int code = Keys.code(mode);
        transaction.sql().execute("DELETE FROM outlets WHERE subscriber_id = ? AND delivery = ?", subscriber, code);
        if (outlet != null) {
            transaction.defer(
                    "INSERT INTO outlets (subscriber_id, delivery, address, secret, state, format) VALUES (?, ?, ?, ?, ?, ?)",
                    subscriber,
                    code,
                    outlet.address(),
                    outlet.secret(),
                    outlet.stage().name(),
                    outlet.format().name());
        }
        transaction.afterCommit(() -> byInbox.compute(Keys.inbox(subscriber, code), (inbox, earlier) -> outlet));
        announce(transaction, subscriber, mode);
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
        transaction.afterCommit(() -> digests.compute(subscriber, (id, earlier) -> digest));
        announce(transaction, subscriber, Delivery.EMAIL);
    }

    /** Moves an outlet to another stage, unless it has changed since it was seen. Returns whether it did. */
    boolean move(Transaction transaction, Outlet seen, Stage stage) {
        int rows = transaction
                .sql()
                .execute(
                        """
                UPDATE outlets SET state = ?
                WHERE subscriber_id = ? AND delivery = ? AND address = ? AND secret = ? AND state = ? AND format = ?""",
                        stage.name(),
                        seen.subscriberId(),
                        Keys.code(seen.mode()),
                        seen.address(),
                        seen.secret(),
                        seen.stage().name(),
                        seen.format().name());
        if (rows > 0) {
            transaction.afterCommit(() -> byInbox.put(seen.inbox(), seen.at(stage)));
            announce(transaction, seen.subscriberId(), seen.mode());
        }
        return rows > 0;
    }

    CompletableFuture<Boolean> move(Outlet seen, Stage stage) {
        return database.committer().submit(0, transaction -> move(transaction, seen, stage));
    }

    /** Reads the rows that meet the condition, and forgets whatever else these subscribers had. */
    private void load(Set<Integer> subscribers, String condition, Object... values) {
        Map<Integer, Outlet> outlets = database.read(sql -> sql.select("""
                        SELECT subscriber_id, name, delivery, address, secret, state, format
                        FROM outlets JOIN subscribers ON id = subscriber_id WHERE\s""" + condition, values)
                .map((row, context) -> outlet(row))
                .collectToMap(Outlet::inbox, outlet -> outlet));
        Map<Integer, Digest> forms = database.read(sql -> sql.select(
                        "SELECT subscriber_id, max_items, interval_seconds, time_of_day, zone FROM digests WHERE "
                                + condition,
                        values)
                .map((row, context) -> Map.entry(row.getInt(1), digest(row)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
        byInbox.putAll(outlets);
        digests.putAll(forms);
        for (int subscriber : subscribers) {
            digests.compute(subscriber, (id, earlier) -> forms.get(id));
            for (Delivery mode : List.of(Delivery.WEBHOOK, Delivery.EMAIL)) {
                byInbox.compute(Keys.inbox(subscriber, Keys.code(mode)), (inbox, earlier) -> outlets.get(inbox));
            }
        }
    }

    private static Delivery modeOf(int code) {
        return code == Keys.code(Delivery.EMAIL) ? Delivery.EMAIL : Delivery.WEBHOOK;
    }

    private static Outlet outlet(ResultSet row) throws SQLException {
        Delivery mode = modeOf(row.getInt(3));
        return new Outlet(
                row.getInt(1),
                row.getString(2),
                mode,
                row.getString(4),
                row.getString(5),
                WebhookFormat.valueOf(row.getString(7)),
                Stage.valueOf(row.getString(6)));
    }

    private static Digest digest(ResultSet row) throws SQLException {
        String time = row.getString(4);
        return time == null
                ? new Digest.Interval(Duration.ofSeconds(row.getLong(3)), row.getInt(2))
                : new Digest.Daily(LocalTime.parse(time), ZoneId.of(row.getString(5)), row.getInt(2));
    }
}
