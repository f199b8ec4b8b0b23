package dev.tamis.broker.registry;

import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.registry.SubscriptionCompiler.Precompiled;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.engine.Changes;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * What a commit means for the matchers. A row whose key is registered already is compiled anew.
 *
 * @param owners the subscribers of the loaded rows, as they will be
 * @param precompiled by key, those of the rows that came each in a request of its own
 */
public record Effect(
        Collection<Account> owners,
        List<Long> removed,
        List<Row> loaded,
        Map<Long, Precompiled> precompiled,
        Memory.Demand demand) {
    static final Effect NONE = removing(List.of());

    static Effect removing(List<Long> keys) {
        return new Effect(List.of(), keys, List.of(), Map.of(), Memory.Demand.REPLACING);
    }

    static Effect reloading(Collection<Account> owners, List<Row> rows) {
        return new Effect(owners, List.of(), rows, Map.of(), Memory.Demand.REPLACING);
    }

    /** Files some of its rows, and returns when they expire. Throws unless all compile and are admitted. */
    public Map<Long, Instant> file(
            List<Row> rows,
            SubscriptionCompiler compiler,
            Tenancy tenancy,
            Changes<Long> changes,
            LongConsumer admission) {
        Loader loader = new Loader(
                compiler,
                Loader.scopesOf(owners, tenancy),
                precompiled,
                changes,
                Loader.Policy.refusing(changes, admission));
        rows.forEach(loader::add);
        loader.flush();
        return loader.expiring();
    }
}
