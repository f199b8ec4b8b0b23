package dev.tamis.broker.account;

import org.jspecify.annotations.Nullable;

/**
 * The rules that hold for every subscriber and publisher.
 *
 * @param requireScope whether a subscriber without a scope is outside every message, rather than none
 * @param quotas what replaces the standard amounts
 * @param publisherRate the bytes a second of a publisher that has no rate of its own, or null for no limit
 * @param memory the bytes that all subscribers may take together, or null for a share of the heap
 */
public record Tenancy(
        boolean requireScope,
        Quotas quotas,
        @Nullable Integer publisherRate,
        @Nullable Long memory) {
    public static final Tenancy DEFAULT = new Tenancy(false, Quotas.NONE);

    public Tenancy(boolean requireScope, Quotas quotas) {
        this(requireScope, quotas, null);
    }

    public Tenancy(boolean requireScope, Quotas quotas, @Nullable Integer publisherRate) {
        this(requireScope, quotas, publisherRate, null);
    }

    /** Returns the filter that confines a subscriber, or null if nothing does. */
    public @Nullable String scopeOf(Profile profile) {
        return profile.scope() == null && requireScope ? "FALSE" : profile.scope();
    }

    public int amount(Quota quota, Profile profile) {
        return profile.quotas().amounts().getOrDefault(quota, quotas.amounts().getOrDefault(quota, quota.standard()));
    }
}
