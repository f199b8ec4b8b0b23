package dev.tamis.cluster.journal;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.context.ContextColumn;
import dev.tamis.broker.context.ContextLog;
import dev.tamis.broker.context.ContextStore;
import dev.tamis.broker.context.ContextStore.Update;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.context.SubscriberContexts;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.ContextJson;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A cluster's contexts. An update is merged within its transaction, so that those of different nodes cannot undo each
 * other, and goes to the matchers through the journal. It is therefore always on disk when it is answered.
 */
final class JournalContexts implements ContextStore {
    private static final int UPDATE_BYTES = 256;

    private final Database database;
    private final Memory memory;

    JournalContexts(Database database, Memory memory) {
        this.memory = memory;
        this.database = database;
        // The database may have been a lone broker's until that was killed.
        ContextLog.recover(
                database,
                (transaction, left) -> left.forEach((subscriber, json) ->
                        save(transaction, subscriber, Context.EMPTY.patched(ContextJson.parse(json)))));
    }

    @Override
    public Context of(int subscriber) {
        return database.read(sql -> ContextColumn.read(sql, List.of(subscriber)))
                .getOrDefault(subscriber, Context.EMPTY);
    }

    @Override
    public CompletableFuture<Void> apply(List<Update> updates, boolean sync) {
        return database.committer()
                .submit((long) UPDATE_BYTES * updates.size(), transaction -> write(transaction, updates))
                .thenAccept(refusal -> refusal.ifPresent(cause -> {
                    throw cause;
                }));
    }

    /** If this fails, the matchers merely keep a context that nothing reads. */
    @Override
    public void forget(int subscriber) {
        database.committer()
                .run(new Revision(Revision.Sort.CONTEXT, subscriber, null, null)::append)
                .exceptionally(failure -> null)
                .join();
    }

    private Optional<Refusal> write(Transaction transaction, List<Update> updates) {
        Map<Integer, Context> contexts = ContextColumn.read(
                transaction.sql(),
                updates.stream().map(Update::subscriber).distinct().toList());
        Map<Integer, Context> before = Map.copyOf(contexts);
        try {
            updates.forEach(update -> contexts.computeIfPresent(
                    update.subscriber(), (id, earlier) -> update.change().apply(earlier)));
            memory.requireRoom(before.entrySet().stream()
                    .mapToLong(was ->
                            ContextStore.growth(was.getValue(), contexts.getOrDefault(was.getKey(), Context.EMPTY)))
                    .sum());
        } catch (Refusal e) {
            return Optional.of(e);
        }
        contexts.forEach((subscriber, context) -> save(transaction, subscriber, context));
        return Optional.empty();
    }

    private static void save(Transaction transaction, int subscriber, Context context) {
        String json = context.json();
        ContextColumn.write(transaction, subscriber, json);
        new Revision(
                        Revision.Sort.CONTEXT,
                        subscriber,
                        context.isEmpty() ? null : json,
                        null,
                        SubscriberContexts.bytesOf(context))
                .append(transaction);
    }
}
