package dev.tamis.broker.account;

import dev.tamis.engine.table.Footprint;
import org.jspecify.annotations.Nullable;

/**
 * A subscriber as it is stored. Everything else refers to it by its id, which a later one of the same name does not get.
 *
 * @param tokenHash null until a token is issued
 * @param madeAfterEntry the end of the log when it was made, where its inboxes begin
 * @param lastSubscription the number of its newest subscription
 */
public record Account(
        int id, String name, @Nullable String tokenHash, Profile profile, long madeAfterEntry, long lastSubscription) {
    /** With a token's hash, and its places in the tables. */
    private static final int OVERHEAD_BYTES = 350;

    /** Returns about how much memory it takes. */
    public long bytes() {
        return OVERHEAD_BYTES + 2L * name.length() + Footprint.of(profile.scope());
    }

    public Account withTokenHash(@Nullable String other) {
        return new Account(id, name, other, profile, madeAfterEntry, lastSubscription);
    }

    public Account withProfile(Profile other) {
        return new Account(id, name, tokenHash, other, madeAfterEntry, lastSubscription);
    }

    public Account withLastSubscription(long other) {
        return new Account(id, name, tokenHash, profile, madeAfterEntry, other);
    }
}
