package dev.tamis.broker.delivery;

import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The positions of outlets. Unlike a reader's, they can be moved back while a delivery is under way. */
final class Cursors {
    private final Database database;

    Cursors(Database database) {
        this.database = database;
    }

    /** Gives an inbox the row that the other methods need, unless an earlier address left one. */
    void open(Transaction transaction, Outlet outlet, long start) {
        transaction.defer(
                "INSERT INTO positions (subscriber_id, delivery, entry) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                outlet.subscriberId(),
                Keys.code(outlet.mode()),
                start);
    }

    /** Returns nothing if the subscriber has just been deleted. */
    Optional<Long> of(Outlet outlet) {
        return database.read(sql -> sql.select(
                        "SELECT entry FROM positions WHERE subscriber_id = ? AND delivery = ?",
                        outlet.subscriberId(),
                        Keys.code(outlet.mode()))
                .mapTo(long.class)
                .findOne());
    }

    /** Returns when the entry at a cursor was appended, if there is one. */
    Optional<Instant> madeAt(OptionalLong cursor) {
        return database.read(sql -> sql.select("SELECT made_at FROM entries WHERE id = ?", cursor.orElse(0))
                .mapTo(long.class)
                .findOne()
                .map(Instant::ofEpochMilli));
    }

    /** Records a delivery, unless the owner has moved the position since it began. */
    CompletableFuture<Void> advance(Outlet outlet, long from, long to) {
        return database.committer().run(transaction -> move(transaction, outlet, to, "entry = ?", from));
    }

    void skip(Transaction transaction, Outlet outlet, long to) {
        move(transaction, outlet, to, "entry < ?", to);
    }

    void rewind(Transaction transaction, Outlet outlet, long to) {
        move(transaction, outlet, to, "entry > ?", to);
    }

    private static void move(Transaction transaction, Outlet outlet, long to, String condition, long operand) {
        transaction.defer(
                "UPDATE positions SET entry = ? WHERE subscriber_id = ? AND delivery = ? AND " + condition,
                to,
                outlet.subscriberId(),
                Keys.code(outlet.mode()),
                operand);
    }
}
