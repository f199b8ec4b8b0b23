package dev.tamis.broker.registry;

import dev.tamis.broker.Tenancy;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Transaction;
import dev.tamis.engine.Changes;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a commit adds to a cluster's journal. */
final class Revisions {
    private static final Changes<Long> UNHELD = new Changes<>() {
        @Override
        public boolean put(Long key, Compiled subscription) {
            return false;
        }

        @Override
        public boolean remove(Long key) {
            return false;
        }

        @Override
        public long bytes() {
            return 0;
        }
    };

    private final List<Revision> all = new ArrayList<>();

    /** Throws unless all compiles under the schema, since the matchers can no longer refuse it. */
    Revisions(Registrar.Effect effect, Engine<Long> engine, Schema schema, Tenancy tenancy) {
        Loader loader = new Loader(engine, schema, UNHELD, effect.owners(), tenancy);
        effect.loaded().forEach(loader::add);
        loader.flush();

        if (schema != engine.schema()) {
            all.add(new Revision(Revision.Sort.SCHEMA, 0, schema.document(), null));
        }
        effect.removed().forEach(key -> all.add(new Revision(Revision.Sort.SUBSCRIPTION, key, null, null)));
        Map<Integer, @Nullable String> scopes = new HashMap<>();
        effect.owners().forEach(owner -> scopes.put(owner.id(), owner.profile().scope()));
        for (SubscriptionTable.Row row : effect.loaded()) {
            String scope = row.suspension() == null ? scopes.get(Keys.subscriberOf(row.key())) : Revision.NOWHERE;
            all.add(new Revision(Revision.Sort.SUBSCRIPTION, row.key(), row.json(), scope));
        }
    }

    void append(Transaction transaction) {
        all.forEach(revision -> revision.append(transaction));
    }
}
