package dev.tamis.broker.registry;

import dev.tamis.broker.account.Profile;
import dev.tamis.broker.quota.Charge;
import dev.tamis.broker.registry.Amendment.Name;
import dev.tamis.broker.registry.SubscriptionCompiler.Precompiled;
import dev.tamis.toolkit.subscription.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that has been checked and compiles, in its stored form. A million of these fit where trees would not.
 *
 * @param profile what an import says of the subscriber
 * @param charge what it counts for in the subscriber's quotas, or null if it is exempt
 * @param precompiled null in an import, which is too large to be held compiled, and if it is paused
 */
record Draft(
        String subscriber,
        String id,
        Delivery delivery,
        String json,
        Profile profile,
        @Nullable Charge charge,
        @Nullable Precompiled precompiled) {
    Name name() {
        return new Name(subscriber, id);
    }
}
