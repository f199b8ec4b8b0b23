package dev.tamis.broker.account;

import org.jspecify.annotations.Nullable;

/**
 * What can be set for a subscriber.
 *
 * @param scope a filter; a message outside it does not exist for the subscriber
 * @param managed whether it may only read and acknowledge its notifications
 * @param quotas what it has in place of the broker's defaults
 */
public record Profile(@Nullable String scope, boolean managed, Quotas quotas) {
    public static final Profile DEFAULT = new Profile(null, false, Quotas.NONE);

    public Profile withScope(@Nullable String other) {
        return new Profile(other, managed, quotas);
    }

    public Profile withManaged(boolean other) {
        return new Profile(scope, other, quotas);
    }

    public Profile withQuotas(Quotas other) {
        return new Profile(scope, managed, other);
    }
}
