package dev.tamis.broker.context;

import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.store.Database;
import dev.tamis.engine.Engine;
import dev.tamis.engine.variables.Context;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Keeps the contexts in the matcher, and has the database follow. Its lock gives both one order of updates. */
public final class MatcherContexts implements ContextStore, AutoCloseable {
    private final Engine<Long> engine;
    private final Accounts accounts;
    private final Memory memory;
    private final WriteBehind unsaved;

    /** Fills the matcher. Do that before it gets its subscriptions, so that each is filed only once. */
    public MatcherContexts(Engine<Long> engine, Accounts accounts, Database database, Memory memory) {
        this.memory = memory;
        this.engine = engine;
        this.accounts = accounts;
        ContextLog.recover(
                database,
                (transaction, left) -> left.forEach((id, json) -> ContextColumn.write(transaction, id, json)));
        setInMatcher(ContextColumn.readAll(database));
        unsaved = new WriteBehind(database.committer());
    }

    @Override
    public Context of(int subscriber) {
        return engine.context(Keys.contextName(subscriber));
    }

    @Override
    public synchronized CompletableFuture<Void> apply(List<Update> updates, boolean sync) {
        unsaved.requireWorking();
        Map<Integer, Context> changed = new HashMap<>(2 * updates.size());
        for (Update update : updates) {
            if (accounts.withId(update.subscriber()).isPresent()) {
                changed.compute(
                        update.subscriber(),
                        (id, earlier) -> update.change().apply(earlier == null ? of(id) : earlier));
            }
        }
        memory.requireRoom(changed.entrySet().stream()
                .mapToLong(change -> ContextStore.growth(of(change.getKey()), change.getValue()))
                .sum());
        setInMatcher(changed);
        return unsaved.add(changed, sync);
    }

    @Override
    public synchronized void forget(int subscriber) {
        setInMatcher(Map.of(subscriber, Context.EMPTY));
    }

    /** Saves what is left. */
    @Override
    public void close() {
        unsaved.close();
    }

    private void setInMatcher(Map<Integer, Context> contexts) {
        Map<String, Context> named = new HashMap<>(2 * contexts.size());
        contexts.forEach((subscriber, context) -> named.put(Keys.contextName(subscriber), context));
        engine.setContexts(named);
    }
}
