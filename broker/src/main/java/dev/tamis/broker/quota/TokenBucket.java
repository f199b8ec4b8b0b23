package dev.tamis.broker.quota;

import java.time.Clock;
import java.time.Duration;

/**
 * An allowance that refills steadily, and holds at most one period's worth. Work is let in while anything is left, and
 * is paid for in full even if that leaves a debt: its cost is often known only afterwards, and no request is too large
 * ever to pass. The rate comes with each call, so that a new one holds at once.
 */
public final class TokenBucket {
    private final long periodMillis;
    private final Clock clock;
    private double used;
    private long updated;

    public TokenBucket(Duration period, Clock clock) {
        this.periodMillis = period.toMillis();
        this.clock = clock;
        updated = clock.millis();
    }

    /** Takes the amount and returns zero, or takes nothing and returns how long it is until there will be room. */
    public synchronized Duration take(double amount, long perPeriod) {
        if (perPeriod == 0) {
            return Duration.ofMillis(periodMillis);
        }
        double over = used(perPeriod) - perPeriod;
        if (over >= 0) {
            return Duration.ofMillis(1 + (long) (over * periodMillis / perPeriod));
        }
        used += amount;
        return Duration.ZERO;
    }

    synchronized void charge(double amount) {
        used += amount;
    }

    /** Refills first, or the idle time before would pay this off. Returns what has been used. */
    synchronized double charge(double amount, long perPeriod) {
        used = used(perPeriod) + amount;
        return used;
    }

    synchronized double used(long perPeriod) {
        long now = clock.millis();
        used = Math.max(0, used - (double) Math.max(0, now - updated) * perPeriod / periodMillis);
        updated = now;
        return used;
    }
}
