package dev.tamis.broker.window;

import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.toolkit.subscription.Delivery;
import java.util.function.BooleanSupplier;

/**
 * Tells whether a delivery has its inbox to itself, as most do, so that its scans need read no match list. It looks at
 * each of the subscriber's subscriptions once.
 */
public final class SoleDelivery implements BooleanSupplier {
    private final Accounts accounts;
    private final SubscriptionNames names;
    private final int subscriber;
    private final Delivery delivery;
    private long checkedThrough;
    private boolean sole = true;

    public SoleDelivery(Accounts accounts, SubscriptionNames names, int subscriber, Delivery delivery) {
        this.accounts = accounts;
        this.names = names;
        this.subscriber = subscriber;
        this.delivery = delivery;
    }

    /** The answer holds for the entries that were in the log before the call. */
    @Override
    public synchronized boolean getAsBoolean() {
        long last = accounts.withId(subscriber).map(Account::lastSubscription).orElse(0L);
        if (sole && last > checkedThrough) {
            sole = !names.sharesInbox(subscriber, checkedThrough, delivery);
            checkedThrough = last;
        }
        return sole;
    }
}
