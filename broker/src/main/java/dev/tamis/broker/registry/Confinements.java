package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Profile;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Quotas;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.store.Storable;
import dev.tamis.toolkit.subscription.Confinement;
import java.util.HashMap;
import java.util.Map;

/** Carries subscribers' profiles through an export and an import. An import adds to a profile, and undoes nothing. */
record Confinements(Tenancy tenancy) {
    /** Has the scope that is in force, since the importing broker may not require one. */
    Confinement of(Profile profile, boolean charged) {
        return new Confinement(
                tenancy.scopeOf(profile), profile.managed(), profile.quotas().text(), charged);
    }

    static Profile profileOf(Confinement confinement) {
        try {
            String scope = confinement.scope();
            return new Profile(
                    scope == null ? null : Storable.require("a scope", scope),
                    confinement.managed(),
                    Quotas.parse(confinement.quotas()));
        } catch (IllegalArgumentException e) {
            throw Kind.MALFORMED.because("'quotas': " + e.getMessage());
        }
    }

    /** Fills in what a profile leaves unset. Of two scopes neither is safe: one may leak, the other lose messages. */
    Profile merge(String subscriber, Profile own, Profile imported) {
        if (imported.equals(Profile.DEFAULT) || imported.equals(own)) {
            return own;
        }
        String scope = own.scope();
        if (imported.scope() != null && !imported.scope().equals(tenancy.scopeOf(own))) {
            if (scope != null) {
                throw Kind.CONFLICT.because(
                        "subscriber '%s' has the scope \"%s\", and the import gives it \"%s\"; change one of them"
                                .formatted(subscriber, scope, imported.scope()));
            }
            scope = imported.scope();
        }
        Map<Quota, Integer> amounts = new HashMap<>(imported.quotas().amounts());
        amounts.putAll(own.quotas().amounts());
        return new Profile(scope, own.managed() || imported.managed(), new Quotas(amounts));
    }
}
