package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Skips;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stored subscriptions that a matcher could not take, because they no longer compile or do not fit. The broker
 * runs without them. Each is marked in its row, its subscriber is told of a gap, and every start tries it again.
 */
public final class Unloaded {
    /** The cause for one that does not fit. */
    public static final String NO_ROOM = "the heap has no room for it; raise -Xmx in JAVA_OPTS";

    private static final Logger LOG = LoggerFactory.getLogger(Unloaded.class);
    private static final int AT_ONCE = 4_096;
    private static final int CAUSES_LOGGED = 5;

    private final Registrar registrar;
    private final SubscriptionTable table;
    private final Accounts accounts;
    private final Skips skips;
    private final Clock clock;
    private Map<Long, String> leftOutAtStart;

    public Unloaded(
            Registrar registrar,
            SubscriptionTable table,
            Accounts accounts,
            Skips skips,
            Map<Long, String> leftOutAtStart,
            Clock clock) {
        this.leftOutAtStart = leftOutAtStart;
        this.registrar = registrar;
        this.table = table;
        this.accounts = accounts;
        this.skips = skips;
        this.clock = clock;
    }

    /** Marks those that this start has left out, and loads those that earlier ones did, so far as it can. */
    public void settleAfterStart() {
        Map<Long, String> leftOut = leftOutAtStart;
        leftOutAtStart = Map.of();

        if (leftOut.isEmpty() && table.countUnloaded() == 0) {
            return;
        }
        registrar
                .run(() -> {
                    for (List<Row> rows = table.unloaded(0, AT_ONCE);
                            !rows.isEmpty();
                            rows = table.unloaded(rows.get(rows.size() - 1).key(), AT_ONCE)) {
                        Set<Integer> inboxes =
                                inboxes(rows.stream().map(Row::key).toList());
                        registrar.commit(Effect.NONE, transaction -> skips.addAtEnd(transaction, inboxes));
                        load(rows);
                    }
                    // They were never in the matcher, and stay stored, so they still have to expire.
                    mark(leftOut, keys -> Effect.NONE);
                })
                .join();
        long count = table.countUnloaded();
        if (count > 0) {
            LOG.warn("Running without {} stored subscriptions, whose status has the cause", count);
        }
    }

    /** Takes the cause for each key that a cluster's node has left out. It never waits. */
    public void report(Map<Long, String> causes) {
        if (!causes.isEmpty()) {
            registrar.run(() -> mark(causes, Effect::removing)).exceptionally(failure -> {
                LOG.warn("Could not mark subscriptions as left out; trying again: {}", failure.getMessage());
                if (!registrar.isClosed()) {
                    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(() -> report(causes));
                }
                return null;
            });
        }
    }

    private void mark(Map<Long, String> causes, Function<List<Long>, Effect> effect) {
        causes.values().stream()
                .distinct()
                .limit(CAUSES_LOGGED)
                .forEach(cause -> LOG.error("A stored subscription is left out: {}", cause));
        List<Long> all = List.copyOf(causes.keySet());
        for (int from = 0; from < all.size(); from += AT_ONCE) {
            List<Long> keys = all.subList(from, Math.min(all.size(), from + AT_ONCE));
            registrar.commit(effect.apply(keys), transaction -> {
                keys.forEach(key -> table.mark(
                        transaction,
                        key,
                        Failures.statusOfUnloaded("it is not loaded: " + causes.get(key), clock.instant())));
                skips.addAtEnd(transaction, inboxes(keys));
            });
        }
    }

    /** Halves the rows until it has found those that still cannot be loaded. */
    private void load(List<Row> rows) {
        List<Account> owners = rows.stream()
                .map(row -> Keys.subscriberOf(row.key()))
                .distinct()
                .flatMap(id -> accounts.withId(id).stream())
                .toList();
        List<Row> unmarked = rows.stream()
                .map(row -> new Row(row.key(), row.id(), row.json(), null))
                .toList();
        try {
            registrar.commit(
                    Effect.reloading(owners, unmarked),
                    transaction -> rows.forEach(row -> table.mark(transaction, row.key(), null)));
        } catch (Refusal refusal) {
            if (rows.size() > 1 && refusal.kind() != Kind.UNAVAILABLE && !registrar.isFull()) {
                load(rows.subList(0, rows.size() / 2));
                load(rows.subList(rows.size() / 2, rows.size()));
            }
        }
    }

    private static Set<Integer> inboxes(List<Long> keys) {
        return keys.stream().map(Keys::inboxOf).collect(Collectors.toSet());
    }
}
