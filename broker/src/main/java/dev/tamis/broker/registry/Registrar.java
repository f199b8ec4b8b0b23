package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.StartFailure;
import dev.tamis.broker.Tenancy;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.store.Workers;
import dev.tamis.engine.Engine;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.schema.Schema;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps the matcher equal to the database: fills it at start, and applies each change to both, one at a time. On a
 * cluster the matchers are elsewhere, so a change goes into the journal, and the one here stays empty.
 */
public final class Registrar implements AutoCloseable {
    private static final int WAITING_CHANGES = 4_096;

    /** What a commit means for the matcher. A row whose key is registered already is compiled anew. */
    record Effect(Collection<Account> owners, List<Long> removed, List<Row> loaded) {
        static final Effect NONE = new Effect(List.of(), List.of(), List.of());
    }

    private final Engine<Long> engine;
    private final Committer committer;
    private final Peers peers;
    private final SubscriptionTable table;
    private final Tenancy tenancy;
    private final Expirations expirations;
    private final Workers thread = new Workers("registering", 1, WAITING_CHANGES);

    public Registrar(
            Engine<Long> engine,
            Expirations expirations,
            Database database,
            Accounts accounts,
            SubscriptionTable table,
            Tenancy tenancy) {
        this.engine = engine;
        this.expirations = expirations;
        this.committer = database.committer();
        this.peers = database.peers();
        this.table = table;
        this.tenancy = tenancy;
        if (peers.exist()) {
            return;
        }
        try {
            engine.change(changes -> {
                Loader loader = new Loader(engine, engine.schema(), changes, accounts.all(), tenancy);
                table.forEach(loader::add);
                loader.flush();
                expirations.add(loader.expiring());
            });
        } catch (Refusal e) {
            if (e.kind() == Refusal.Kind.UNAVAILABLE) {
                throw e;
            }
            throw new StartFailure("a stored condition no longer compiles; was a limit lowered? " + e.detail(), e);
        }
    }

    /** Runs a change when it is its turn. */
    public <T> CompletableFuture<T> supply(Supplier<T> change) {
        return thread.supply(() -> peers.inTurn(change));
    }

    public CompletableFuture<Void> run(Runnable change) {
        return thread.run(() -> peers.inTurn(() -> {
            change.run();
            return true;
        }));
    }

    /**
     * Changes the database and the matcher, or neither; for use within a change. The commit is the last step of the
     * matcher's batch, which no match sees until it has ended, and which is undone if any step throws.
     */
    void commit(Effect effect, Consumer<Transaction> write) {
        commit(effect, engine.schema(), write, () -> {});
        expirations.remove(effect.removed());
    }

    /** Takes a subscription out of the matcher only. It stays stored, so it still has to expire. */
    void suspend(long key, Consumer<Transaction> write) {
        if (peers.exist()) {
            table.inForce(key)
                    .ifPresent(row -> committer.commit(write.andThen(
                            new Revision(Revision.Sort.SUBSCRIPTION, key, row.json(), Revision.NOWHERE)::append)));
            return;
        }
        commit(new Effect(List.of(), List.of(key), List.of()), engine.schema(), write, () -> {});
    }

    /** Compiles under the given schema, and runs {@code switchOver} between the commit and the end of the batch. */
    void commit(Effect effect, Schema schema, Consumer<Transaction> write, Runnable switchOver) {
        if (peers.exist()) {
            Revisions revisions = new Revisions(effect, engine, schema, tenancy);
            committer.commit(write.andThen(revisions::append));
            switchOver.run();
            return;
        }
        AtomicBoolean stored = new AtomicBoolean();
        try {
            engine.change(changes -> {
                effect.removed().forEach(changes::remove);
                Loader loader = new Loader(engine, schema, changes, effect.owners(), tenancy);
                effect.loaded().forEach(loader::add);
                loader.flush();
                committer.commit(write);
                stored.set(true);
                switchOver.run();
                expirations.add(loader.expiring());
            });
        } catch (RuntimeException | Error e) {
            if (stored.get()) {
                // Going on might miss matches for subscriptions that are on disk.
                committer.halt(e);
            }
            throw e;
        }
    }

    Tenancy tenancy() {
        return tenancy;
    }

    /** Throws if the scope does not compile. */
    void checkScope(String scope) {
        Loader.compileScope(engine, engine.schema(), scope, Standing.NEW);
    }

    @Override
    public void close() {
        thread.close();
    }
}
