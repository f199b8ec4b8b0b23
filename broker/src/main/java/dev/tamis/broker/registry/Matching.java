package dev.tamis.broker.registry;

import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.context.ContextStore;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.Engine;
import dev.tamis.engine.schema.Schema;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Where the subscriptions and contexts are that messages meet: in this process's matcher, or in a journal that a
 * cluster's matchers follow. Either way a message meets every change whose commit has returned, and never one that is
 * not on disk.
 */
public interface Matching extends AutoCloseable {
    /** Has the bytes of what every process holds outside its matcher. */
    record Parts(
            Database database,
            Engine<Long> engine,
            Accounts accounts,
            SubscriptionTable table,
            Expirations expirations,
            Tenancy tenancy,
            LongSupplier otherBytes) {
        public Memory memory(Supplier<Memory.Held> matchers) {
            return new Memory(
                    Objects.requireNonNullElse(tenancy.memory(), Memory.DEFAULT_BUDGET), matchers, otherBytes);
        }
    }

    Memory memory();

    ContextStore contexts();

    /** Takes in what is stored, once, and returns the cause for each key that it had to leave out. */
    Map<Long, String> load();

    /**
     * Changes the database and the matchers, or neither. It needs the registrar's turn.
     *
     * @param schema what the effect's rows are compiled under
     * @param switchOver runs after the commit, and before any message meets the change
     */
    void commit(Effect effect, Schema schema, Consumer<Transaction> write, Runnable switchOver);

    @Override
    void close();
}
