package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Deliveries.Attempt;
import dev.tamis.broker.delivery.SharedReports.Report;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What the dispatcher remembers of one outlet or sink between its turns. Only the dispatcher's thread touches it. */
final class Courier {
    private static final int ATTEMPTS_KEPT = 10;
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(1);
    private static final Duration LONGEST_PAUSE = Duration.ofDays(1);

    /** Tells couriers apart. The sink is empty for an outlet. */
    record Name(int inbox, String sink) {}

    final Name name;
    final Delivery mode;

    /** Whether it is in a lane's queue or taking its turn. Otherwise it waits for at most one of an entry and a time. */
    boolean busy;

    @Nullable
    CompletableFuture<Boolean> entry;

    @Nullable
    Instant due;

    /** Whether its outlet has changed since its last turn began. */
    boolean recalled;

    /** Whether its last attempt outstayed its place in a lane. */
    boolean slow;

    int failures;

    /** Since when it has had work to do without a break, or null if it has none. */
    @Nullable
    Instant behindSince;

    private final Deque<Attempt> attempts = new ArrayDeque<>(0);

    Courier(Name name, Delivery mode) {
        this.name = name;
        this.mode = mode;
    }

    /** Notes an attempt, and returns how long to wait before the next turn. */
    Duration note(Attempt attempt) {
        if (attempts.size() == ATTEMPTS_KEPT) {
            attempts.removeLast();
        }
        attempts.addFirst(attempt);
        if (attempt.verdict().result() != Verdict.Result.FAILED) {
            failures = 0;
            return Duration.ZERO;
        }
        Duration asked = min(attempt.verdict().pause(), LONGEST_PAUSE);
        return Collections.max(List.of(asked, backOff(++failures)));
    }

    /** Returns whether its report says more than that it has had nothing to do. */
    boolean hasNews() {
        return !attempts.isEmpty() || due != null;
    }

    Report report() {
        return new Report(failures, Optional.ofNullable(due), List.copyOf(attempts));
    }

    /** Doubles from a second, less up to a fifth, so that outlets which failed together do not come back together. */
    private static Duration backOff(int failures) {
        Duration full = min(Duration.ofSeconds(1L << Math.min(failures - 1, 30)), LONGEST_BACK_OFF);
        return full.minusMillis(ThreadLocalRandom.current().nextLong(full.toMillis() / 5));
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
