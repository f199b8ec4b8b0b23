package dev.tamis.broker.publish;

import dev.tamis.broker.Inlets;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Workers;
import dev.tamis.engine.read.Payload;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Keeps the inlets' positions, and moves them by compare-and-set. */
public record LocalInlets(Database database, LocalMessages messages, Supplier<String> name, Workers reading)
        implements Inlets {
    @Override
    public CompletableFuture<String> brokerName() {
        return reading.supply(
                () -> name.get() + "-" + database.read(database::site).address());
    }

    @Override
    public CompletableFuture<Long> open(String inlet, long start) {
        return database.committer().submit(0, transaction -> {
            transaction.defer("INSERT INTO inlets (name, reached) VALUES (?, ?) ON CONFLICT DO NOTHING", inlet, start);
            return transaction
                    .sql()
                    .select("SELECT reached FROM inlets WHERE name = ?", inlet)
                    .mapTo(long.class)
                    .one();
        });
    }

    @Override
    public CompletableFuture<Optional<List<String>>> publish(String inlet, long from, long to, List<Payload> payloads) {
        return messages.publishIf(
                        payloads,
                        (transaction, refusals) -> (refusals.isEmpty() || payloads.size() == 1)
                                && transaction
                                                .sql()
                                                .execute(
                                                        "UPDATE inlets SET reached = ? WHERE name = ? AND reached = ?",
                                                        to,
                                                        inlet,
                                                        from)
                                        == 1)
                .thenApply(stored -> stored.map(refusals -> List.copyOf(refusals.values())));
    }
}
