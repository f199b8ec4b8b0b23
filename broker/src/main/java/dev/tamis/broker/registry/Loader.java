package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.Tenancy;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.engine.Changes;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.schema.Schema;
import dev.tamis.engine.subscription.InvalidSubscription;
import dev.tamis.engine.subscription.SubscriptionEntry;
import dev.tamis.engine.subscription.SubscriptionJson;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Compiles stored subscriptions into a batch of changes, on the other cores while the calling thread reads and files.
 * The matcher is fed in no other way, so it holds after a restart exactly what it held before.
 */
final class Loader {
    /** How many shares may be compiled ahead of the matcher. */
    private static final int AHEAD = 4 * Runtime.getRuntime().availableProcessors();

    /** The rows that one thread reads together, since setting up a reader costs more than reading a row. */
    private static final int SHARE = 256;

    private final Engine<Long> engine;
    private final Schema schema;
    private final Changes<Long> changes;
    private final Map<Integer, Compiled> scopes = new HashMap<>();
    private final Queue<Share> pending = new ArrayDeque<>();
    private final List<Row> gathered = new ArrayList<>();
    private final Map<Long, Instant> expiring = new ConcurrentHashMap<>();

    /** Takes the accounts of at least those subscribers whose subscriptions will be added. */
    Loader(Engine<Long> engine, Schema schema, Changes<Long> changes, Collection<Account> owners, Tenancy tenancy) {
        this.engine = engine;
        this.schema = schema;
        this.changes = changes;
        Map<String, Compiled> distinct = new HashMap<>();
        for (Account owner : owners) {
            String scope = tenancy.scopeOf(owner.profile());
            if (scope != null) {
                scopes.put(
                        owner.id(),
                        distinct.computeIfAbsent(scope, text -> compileScope(engine, schema, text, Standing.STORED)));
            }
        }
    }

    static Compiled compileScope(Engine<Long> engine, Schema schema, String scope, Standing standing) {
        try {
            Compiled compiled = engine.compile(Definition.of(Language.FILTER, scope), schema, standing);
            if (compiled.readsContext()) {
                throw Kind.MALFORMED.because("scope: it cannot read context, which the subscriber itself can change");
            }
            return compiled;
        } catch (InvalidCondition e) {
            throw Refusal.of("scope: ", e);
        }
    }

    /** Returns when each of the flushed subscriptions expires, if it does. */
    Map<Long, Instant> expiring() {
        return expiring;
    }

    void add(Row row) {
        if (row.suspension() != null) {
            noteExpiry(row, SubscriptionJson.read(row.json().getBytes(StandardCharsets.UTF_8), null, null));
            return;
        }
        gathered.add(row);
        if (gathered.size() == SHARE) {
            ForkJoinPool.commonPool().execute(enqueue()::compileUnlessTaken);
            if (pending.size() > AHEAD) {
                fileOldest();
            }
        }
    }

    void flush() {
        if (!gathered.isEmpty()) {
            enqueue();
        }
        while (!pending.isEmpty()) {
            fileOldest();
        }
    }

    private Share enqueue() {
        Share share = new Share(List.copyOf(gathered));
        gathered.clear();
        pending.add(share);
        return share;
    }

    /** Compiles rather than waits, so it depends on no other thread being free. */
    private void fileOldest() {
        Share oldest = pending.element();
        for (Iterator<Share> next = pending.iterator(); next.hasNext() && !oldest.compiled.isDone(); ) {
            next.next().compileUnlessTaken();
        }
        changes.putAll(
                oldest.rows.stream().map(Row::key).toList(), pending.remove().result());
    }

    private List<Compiled> compile(List<Row> rows) {
        List<Compiled> compiled = new ArrayList<>(rows.size());
        Function<String, SubscriptionEntry> reader = SubscriptionJson.reader();
        for (Row row : rows) {
            try {
                compiled.add(compile(row, reader.apply(row.json())));
            } catch (InvalidSubscription fault) {
                throw Kind.MALFORMED.because("subscription '" + row.id() + "': " + fault.reason());
            }
        }
        return compiled;
    }

    private void noteExpiry(Row row, SubscriptionEntry entry) {
        if (entry.expires() != null) {
            expiring.put(row.key(), entry.expires());
        }
    }

    private Compiled compile(Row row, SubscriptionEntry entry) {
        noteExpiry(row, entry);
        try {
            Compiled condition = engine.compile(entry.definition(), schema)
                    .forSubscriber(Keys.contextName(Keys.subscriberOf(row.key())));
            Compiled scope = scopes.get(Keys.subscriberOf(row.key()));
            return (scope == null ? condition : condition.within(scope)).screened();
        } catch (InvalidCondition e) {
            throw Refusal.of("subscription '" + entry.name() + "': ", e);
        }
    }

    private final class Share {
        private final List<Row> rows;
        private final AtomicBoolean taken = new AtomicBoolean();
        private final CompletableFuture<List<Compiled>> compiled = new CompletableFuture<>();

        Share(List<Row> rows) {
            this.rows = rows;
        }

        void compileUnlessTaken() {
            if (!taken.getAndSet(true)) {
                try {
                    compiled.complete(compile(rows));
                } catch (RuntimeException | Error e) {
                    compiled.completeExceptionally(e);
                }
            }
        }

        List<Compiled> result() {
            try {
                return compiled.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
    }
}
