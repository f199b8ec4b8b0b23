package dev.tamis.broker.registry;

import dev.tamis.broker.account.Profile;
import dev.tamis.broker.quota.Charge;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that has been checked and compiles, in its stored form. A million of these fit where trees would not.
 *
 * @param profile what an import says of the subscriber
 * @param charge what it counts for in the subscriber's quotas, or null if it is exempt
 */
record Draft(
        String subscriber,
        String id,
        int deliveryCode,
        String json,
        Profile profile,
        @Nullable Charge charge) {
    Draft(String subscriber, String id, int deliveryCode, String json) {
        this(subscriber, id, deliveryCode, json, Profile.DEFAULT, null);
    }

    Draft confined(Profile other, @Nullable Charge counted) {
        return new Draft(subscriber, id, deliveryCode, json, other, counted);
    }
}
