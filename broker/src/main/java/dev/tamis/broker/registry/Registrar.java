package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Pool;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.store.Workers;
import dev.tamis.engine.Engine;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.schema.Schema;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Keeps the matcher equal to the database: fills it at start, and applies each change to both, one at a time. On a
 * cluster the matchers are elsewhere, so a change goes into the journal, and the one here stays empty.
 */
public final class Registrar implements AutoCloseable {

    /** What a commit means for the matcher. A row whose key is registered already is compiled anew. */
    record Effect(Collection<Account> owners, List<Long> removed, List<Row> loaded, Weight weight) {
        Effect(Collection<Account> owners, List<Long> removed, List<Row> loaded) {
            this(owners, removed, loaded, Weight.REPLACING);
        }

        static final Effect NONE = new Effect(List.of(), List.of(), List.of());
    }

    /** The arguments of a change's {@linkplain Memory#admission admission}. */
    record Weight(boolean replaces, long besides, long passing) {
        static final Weight REPLACING = new Weight(true, 0, 0);
    }

    private final Engine<Long> engine;
    private final Committer committer;
    private final Peers peers;

    private final Tenancy tenancy;
    private final Expirations expirations;
    private final Memory memory;
    private Map<Long, String> leftOut = new HashMap<>();
    private final Workers thread = Pool.REGISTERING.start();

    public Registrar(
            Engine<Long> engine,
            Expirations expirations,
            Database database,
            Accounts accounts,
            SubscriptionTable table,
            Tenancy tenancy,
            Memory memory) {
        this.memory = memory;
        this.engine = engine;
        this.expirations = expirations;
        this.committer = database.committer();
        this.peers = database.peers();

        this.tenancy = tenancy;
        if (peers.exist()) {
            return;
        }
        Memory.Loading loading = memory.loading();
        engine.change(changes -> {
            Loader.Policy lenient = new Loader.Policy() {
                @Override
                public boolean hasRoom(long more) {
                    return loading.hasRoom(changes.bytes() + engine.contextBytes(), more);
                }

                @Override
                public void leaveOut(Row row, Refusal cause) {
                    leftOut.put(row.key(), cause.detail());
                }
            };
            Loader loader = new Loader(engine, engine.schema(), changes, accounts.all(), tenancy, lenient);
            table.forEach(loader::add);
            loader.flush();
            expirations.add(loader.expiring());
        });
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

    /** Takes subscriptions out of the matchers only. They stay stored, so they still have to expire. */
    void unload(List<Long> keys, Consumer<Transaction> write) {
        commit(new Effect(List.of(), keys, List.of()), engine.schema(), write, () -> {});
    }

    /** Returns the cause for each subscription that the start left out, and forgets them. */
    Map<Long, String> takeLeftOut() {
        Map<Long, String> taken = leftOut;
        leftOut = Map.of();
        return taken;
    }

    public Memory memory() {
        return memory;
    }

    boolean isFull() {
        return memory.used() >= memory.budget();
    }

    boolean isClosed() {
        return thread.isClosed();
    }

    /** Compiles under the given schema, and runs {@code switchOver} between the commit and the end of the batch. */
    void commit(Effect effect, Schema schema, Consumer<Transaction> write, Runnable switchOver) {
        Weight weight = effect.weight();
        LongConsumer admission = memory.admission(weight.replaces(), weight.besides(), weight.passing());
        if (peers.exist()) {
            Revisions revisions = new Revisions(effect, engine, schema, tenancy, admission);
            committer.commit(write.andThen(revisions::append));
            switchOver.run();
            return;
        }
        AtomicBoolean stored = new AtomicBoolean();
        try {
            engine.change(changes -> {
                effect.removed().forEach(changes::remove);
                Loader loader = new Loader(
                        engine, schema, changes, effect.owners(), tenancy, Loader.Policy.refusing(changes, admission));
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
