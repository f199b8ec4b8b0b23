package dev.tamis.broker.quota;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Tenancy;
import java.time.Clock;
import java.time.Duration;

/** Counts each subscriber's requests. Its keys are counted apart, so that a public feed's readers cannot lock it out. */
final class RequestRates {
    private static final int REMEMBERED = 100_000;

    private record Holder(int subscriber, boolean byKey) {}

    private final Tenancy tenancy;
    private final Clock clock;
    private final Cache<Holder, TokenBucket> buckets = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(REMEMBERED)
            .build();

    RequestRates(Tenancy tenancy, Clock clock) {
        this.tenancy = tenancy;
        this.clock = clock;
    }

    void admit(Account account, boolean byKey) {
        int amount = tenancy.amount(Quota.REQUESTS, account.profile());
        Duration wait = bucket(account, byKey).take(1, amount);
        if (!wait.isZero()) {
            throw Refusal.tooMany(Quota.REQUESTS.passedBy(account.name(), amount), wait);
        }
    }

    /** Returns the larger of the two counts. */
    long used(Account account) {
        int amount = tenancy.amount(Quota.REQUESTS, account.profile());
        return (long) Math.ceil(Math.max(
                bucket(account, false).used(amount), bucket(account, true).used(amount)));
    }

    private TokenBucket bucket(Account account, boolean byKey) {
        return buckets.get(new Holder(account.id(), byKey), absent -> new TokenBucket(Duration.ofMinutes(1), clock));
    }
}
