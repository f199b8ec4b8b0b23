package dev.tamis.broker.registry;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.Changes;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What a commit adds to a cluster's journal. */
final class Revisions {
    private final List<Revision> all = new ArrayList<>();

    /** Throws unless all compiles under the schema and fits in memory, since the matchers can no longer refuse it. */
    Revisions(Registrar.Effect effect, Engine<Long> engine, Schema schema, Tenancy tenancy, LongConsumer admission) {
        Scale scale = new Scale();
        Loader loader =
                new Loader(engine, schema, scale, effect.owners(), tenancy, Loader.Policy.refusing(scale, admission));
        effect.loaded().forEach(loader::add);
        loader.flush();
        long each = effect.loaded().isEmpty()
                ? 0
                : 1 + scale.bytes() / effect.loaded().size();
        if (schema != engine.schema()) {
            all.add(new Revision(Revision.Sort.SCHEMA, 0, schema.document(), null));
        }
        effect.removed().forEach(key -> all.add(new Revision(Revision.Sort.SUBSCRIPTION, key, null, null)));
        Map<Integer, @Nullable String> scopes = new HashMap<>();
        effect.owners().forEach(owner -> scopes.put(owner.id(), owner.profile().scope()));
        for (SubscriptionTable.Row row : effect.loaded()) {
            if (row.suspension() == null) {
                String scope = scopes.get(Keys.subscriberOf(row.key()));
                all.add(new Revision(Revision.Sort.SUBSCRIPTION, row.key(), row.json(), scope, each));
            }
        }
    }

    void append(Transaction transaction) {
        all.forEach(revision -> revision.append(transaction));
    }

    /** Weighs subscriptions, by filing them in matchers that are then thrown away. */
    private static final class Scale implements Changes<Long> {
        private static final long MOST_AT_ONCE = Runtime.getRuntime().maxMemory() / 32;

        private Engine<Long> pan = new Engine<>(Settings.DEFAULT);
        private long emptied;

        @Override
        public boolean put(Long key, Compiled subscription) {
            putAll(List.of(key), List.of(subscription));
            return false;
        }

        @Override
        public void putAll(List<Long> keys, List<Compiled> subscriptions) {
            pan.change(changes -> changes.putAll(keys, subscriptions));
            if (pan.subscriptionBytes() > MOST_AT_ONCE) {
                emptied += pan.subscriptionBytes();
                pan = new Engine<>(Settings.DEFAULT);
            }
        }

        @Override
        public boolean remove(Long key) {
            return false;
        }

        @Override
        public long bytes() {
            return emptied + pan.subscriptionBytes();
        }
    }
}
