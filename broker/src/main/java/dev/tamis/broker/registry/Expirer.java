package dev.tamis.broker.registry;

import dev.tamis.broker.store.PeriodicTask;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Deletes the subscriptions that have expired. On a cluster each node deletes those of its own matcher. */
public final class Expirer implements AutoCloseable {
    private static final int AT_ONCE = 1_000;

    private final Registrar registrar;
    private final SubscriptionTable table;
    private final Expirations expirations;
    private final Clock clock;
    private final PeriodicTask task;

    public Expirer(Registrar registrar, SubscriptionTable table, Expirations expirations, Clock clock) {
        this.expirations = expirations;
        this.registrar = registrar;
        this.table = table;
        this.clock = clock;
        task = new PeriodicTask(
                "expiring",
                Duration.ofSeconds(1),
                () -> !expirations.toDelete(clock.instant(), 1).isEmpty()
                        && registrar.supply(this::deleteSome).join());
    }

    @Override
    public void close() {
        task.close();
    }

    private boolean deleteSome() {
        List<Long> keys = expirations.toDelete(clock.instant(), AT_ONCE);
        if (!keys.isEmpty()) {
            registrar.commit(
                    Effect.removing(keys),
                    transaction -> keys.forEach(key -> table.retire(transaction, key, clock.instant())));
            keys.forEach(expirations::noteDeleted);
        }
        return keys.size() == AT_ONCE;
    }
}
