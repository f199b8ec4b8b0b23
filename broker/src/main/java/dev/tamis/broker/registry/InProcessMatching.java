package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.context.ContextStore;
import dev.tamis.broker.context.MatcherContexts;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.Engine;
import dev.tamis.engine.schema.Schema;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Keeps this process's matcher equal to the database.
 *
 * <p>A commit is the last step of the matcher's batch, which no match sees until it has ended, and which is undone if
 * any step throws. Filing after the commit would hold the matcher's lock for less time, but only filing tells what a
 * change weighs, and by then it could not be refused. Matches never wait for that lock.
 */
public final class InProcessMatching implements Matching {
    private final Parts parts;
    private final Engine<Long> engine;
    private final Memory memory;
    private final MatcherContexts contexts;

    public InProcessMatching(Parts parts) {
        this.parts = parts;
        engine = parts.engine();
        memory = parts.memory(() -> new Memory.Held(engine.subscriptionBytes(), engine.contextBytes(), 1));
        contexts = new MatcherContexts(engine, parts.accounts(), parts.database(), memory);
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public ContextStore contexts() {
        return contexts;
    }

    @Override
    public Map<Long, String> load() {
        Map<Long, String> leftOut = new HashMap<>();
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
            Map<Integer, String> scopes = Loader.scopesOf(parts.accounts().all(), parts.tenancy());
            Loader loader =
                    new Loader(new SubscriptionCompiler(engine, engine.schema()), scopes, Map.of(), changes, lenient);
            parts.table().forEach(loader::add);
            loader.flush();
            loader.expiring().forEach(parts.expirations()::add);
        });
        return leftOut;
    }

    @Override
    public void commit(Effect effect, Schema schema, Consumer<Transaction> write, Runnable switchOver) {
        Committer committer = parts.database().committer();
        LongConsumer admission = memory.admission(effect.demand());
        AtomicBoolean stored = new AtomicBoolean();
        try {
            engine.change(changes -> {
                effect.removed().forEach(changes::remove);
                Map<Long, Instant> expiring = effect.file(
                        effect.loaded(), new SubscriptionCompiler(engine, schema), parts.tenancy(), changes, admission);
                committer.commit(write);
                stored.set(true);
                switchOver.run();
                expiring.forEach(parts.expirations()::add);
            });
        } catch (RuntimeException | Error e) {
            if (stored.get()) {
                // Going on might miss matches for subscriptions that are on disk.
                committer.halt(e);
            }
            throw e;
        }
        effect.removed().forEach(parts.expirations()::remove);
    }

    @Override
    public void close() {
        contexts.close();
    }
}
