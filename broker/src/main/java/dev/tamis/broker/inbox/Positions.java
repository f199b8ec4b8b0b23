package dev.tamis.broker.inbox;

import dev.tamis.broker.account.Account;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Database;
import dev.tamis.toolkit.subscription.Delivery;
import java.util.concurrent.CompletableFuture;

/** The last acknowledged cursor of each inbox. */
final class Positions {
    private final Database database;

    Positions(Database database) {
        this.database = database;
    }

    long get(Account account, Delivery delivery) {
        return database.read(sql -> sql.select(
                        "SELECT entry FROM positions WHERE subscriber_id = ? AND delivery = ?",
                        account.id(),
                        Keys.code(delivery))
                .mapTo(long.class)
                .findOne()
                .orElse(account.madeAfterEntry()));
    }

    /** Does nothing if the position is further already, or the subscriber has just been deleted. */
    CompletableFuture<Void> advance(Account account, Delivery delivery, long cursor) {
        return database.committer()
                .run(transaction -> transaction.defer("""
                        INSERT INTO positions (subscriber_id, delivery, entry) SELECT id, ?, ? FROM subscribers WHERE id = ?
                        ON CONFLICT (subscriber_id, delivery) DO UPDATE SET entry = excluded.entry
                        WHERE positions.entry < excluded.entry""", Keys.code(delivery), cursor, account.id()));
    }
}
