package dev.tamis.broker.quota;

import dev.tamis.broker.Quota;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.store.Workers;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Profile;
import dev.tamis.engine.read.Payload;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/**
 * Matches messages, and makes a tenant pay if its conditions hold one up. Every condition is still evaluated in full: a
 * tenant that cannot pay has its costliest subscriptions counted as over budget, which ends in a suspension that it sees.
 *
 * <p>Timing each condition of each message would slow everyone. So only whole matches are timed, and a slow one is run
 * again under a stopwatch, on another thread. That also spares a tenant what was slow only once, such as loading classes.
 */
public final class MeteredMatcher implements AutoCloseable {
    /** What one subscriber's conditions may take for nothing, for each {@link #ALLOWANCE_BYTES} of a message. */
    private static final Duration ALLOWANCE = Duration.ofMillis(10);

    private static final int ALLOWANCE_BYTES = 64 << 10;

    /** A second run that finds nobody to charge is followed by a rest this many times as long. */
    private static final int REST = 20;

    private static final String CAUSE =
            ("over its budget of time for matching, and its subscriber's quota '" + Quota.WORK.key() + "' is used up");

    private final Engine<Long> engine;
    private final Accounts accounts;
    private final Holdings holdings;
    private final Meters meters;
    private final BiConsumer<Long, String> failures;

    private final Workers metering = new Workers("metering", 1, 1);
    private final AtomicBoolean busy = new AtomicBoolean();

    /** By {@link System#nanoTime}. */
    private volatile long restsUntil = System.nanoTime();

    public MeteredMatcher(
            Engine<Long> engine,
            Accounts accounts,
            Holdings holdings,
            Meters meters,
            BiConsumer<Long, String> failures) {
        this.engine = engine;
        this.accounts = accounts;
        this.holdings = holdings;
        this.meters = meters;
        this.failures = failures;
    }

    public Outcome<Long> match(Payload message) {
        return match(engine, message);
    }

    /** Matches on another engine, such as a cluster's node has, and charges the same meters. */
    @SuppressWarnings("FutureReturnValueIgnored") // If the second run fails, nobody is charged.
    public Outcome<Long> match(Engine<Long> holder, Payload message) {
        long allowance = ALLOWANCE.toNanos() * (1 + message.bytes().length / ALLOWANCE_BYTES);
        long start = System.nanoTime();
        Outcome<Long> outcome = holder.match(message);
        long end = System.nanoTime();
        if (end - start > allowance && end - restsUntil > 0 && busy.compareAndSet(false, true)) {
            metering.run(() -> profile(holder, message, allowance)).whenComplete((done, failure) -> busy.set(false));
        }
        return outcome;
    }

    @Override
    public void close() {
        metering.close();
    }

    private void profile(Engine<Long> holder, Payload message, long allowance) {
        long start = System.nanoTime();
        long processorStart = Meters.processorNanos();
        Profile<Long> profile = holder.profile(message);
        long running = Meters.processorNanos() - processorStart;
        // The profile is by the clock, so it is scaled down by the share of time in which this thread had to wait.
        double share = Math.min(1, (double) running / (System.nanoTime() - start));
        Map<Integer, Map<Long, Long>> bySubscriber = new HashMap<>();
        if (running > allowance) {
            profile.nanos()
                    .forEach((key, nanos) -> bySubscriber
                            .computeIfAbsent(Keys.subscriberOf(key), first -> new HashMap<>())
                            .put(key, (long) (share * nanos)));
        }
        boolean charged = false;
        for (Map.Entry<Integer, Map<Long, Long>> costs : bySubscriber.entrySet()) {
            if (costs.getValue().values().stream().mapToLong(Long::longValue).sum() > allowance) {
                charged |= accounts.withId(costs.getKey())
                        .map(account -> charge(account, costs.getValue(), allowance))
                        .orElse(false);
            }
        }
        restsUntil = System.nanoTime() + (charged ? 0 : REST * running);
    }

    /** Returns whether it had anything to pay. What the administrator registered for it is free. */
    private boolean charge(Account account, Map<Long, Long> nanosByKey, long allowance) {
        Set<Long> own = holdings.chargedNumbers(account);
        List<Map.Entry<Long, Long>> costliestFirst = nanosByKey.entrySet().stream()
                .filter(cost -> own.contains(Keys.numberOf(cost.getKey())))
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList();
        long excess = costliestFirst.stream().mapToLong(Map.Entry::getValue).sum() - allowance;
        if (excess > 0 && !meters.payForMatching(account, excess)) {
            long left = excess;
            for (int i = 0; left > 0; left -= costliestFirst.get(i++).getValue()) {
                failures.accept(costliestFirst.get(i).getKey(), CAUSE);
            }
        }
        return excess > 0;
    }
}
