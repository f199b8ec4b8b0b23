package dev.tamis.broker.quota;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.engine.condition.ProcessorTime;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The quotas on what a subscriber does in a minute. They are in memory, so a restart refills them. */
public final class Meters {
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final int REMEMBERED = 100_000;
    private static final int QUEUED_WORK = 8;

    /** How far matching may overdraw the quota. A broker that has just started takes that much to warm up to a tenant. */
    private static final int OVERDRAFT_MILLIS = 2_000;

    private static final Duration SHORTEST_SUSPENSION = Duration.ofSeconds(10);
    private static final Duration LONGEST_SUSPENSION = Duration.ofMinutes(10);

    private final Access access;
    private final Tenancy tenancy;
    private final Clock clock;
    private final Cache<Integer, Meter> meters = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(REMEMBERED)
            .build();

    public Meters(Access access, Tenancy tenancy, Clock clock) {
        this.access = access;
        this.tenancy = tenancy;
        this.clock = clock;
    }

    /** Runs the checking of a change. That counts as one change, and one more for each millisecond that it takes. */
    public <T> T change(Account account, Supplier<T> checking) {
        return spend(account, Quota.CHANGES, 1, checking);
    }

    /** Runs an update of context, which counts as a change does. */
    public <T> T update(Account account, Supplier<T> updating) {
        return spend(account, Quota.UPDATES, 1, updating);
    }

    /** Runs work for the caller on the workers. One subscriber's runs in turn, so it never holds more than one thread. */
    public <T> CompletableFuture<T> work(Caller caller, WorkerPool workers, Supplier<T> work) {
        if (!(caller instanceof Caller.Subscriber holder)) {
            return workers.supply(work);
        }
        return CompletableFuture.supplyAsync(() -> access.require(caller, holder.name(), Right.RECEIVE), Runnable::run)
                .thenCompose(account ->
                        inTurn(account, () -> workers.supply(() -> spend(account, Quota.WORK, 0, work))));
    }

    /** Starts work of many steps in the caller's turn. Only its start can be refused; run each {@link #step} below. */
    public <T> CompletableFuture<T> workInSteps(Caller caller, Supplier<CompletableFuture<T>> start) {
        if (!(caller instanceof Caller.Subscriber holder)) {
            return CompletableFuture.allOf().thenCompose(ready -> start.get());
        }
        return CompletableFuture.supplyAsync(() -> access.require(caller, holder.name(), Right.RECEIVE), Runnable::run)
                .thenCompose(account -> inTurn(account, () -> spend(account, Quota.WORK, 0, start)));
    }

    /** Runs one step of such work, and charges for it even past the quota. */
    public <T> T step(Caller caller, Supplier<T> step) {
        if (!(caller instanceof Caller.Subscriber holder)) {
            return step.get();
        }
        return charged(
                meter(access.require(caller, holder.name(), Right.RECEIVE)).bucket(Quota.WORK), step);
    }

    /** Returns how long work of many steps must wait before its next. */
    public Duration debt(Caller caller) {
        if (!(caller instanceof Caller.Subscriber holder)) {
            return Duration.ZERO;
        }
        Account account = access.require(caller, holder.name(), Right.RECEIVE);
        int amount = tenancy.amount(Quota.WORK, account.profile());
        if (amount == 0) {
            throw Refusal.tooMany(Quota.WORK.passedBy(account.name(), amount), PERIOD);
        }
        return meter(account).bucket(Quota.WORK).take(0, amount);
    }

    /**
     * Charges for time that its conditions have taken on a message, and returns for how long the costliest are to be
     * suspended, if at all. Its changes then pay too, so that it gains nothing by putting them again.
     */
    Duration payForMatching(Account account, long nanos) {
        Meter meter = meter(account);
        int amount = tenancy.amount(Quota.WORK, account.profile());
        double debt = meter.bucket(Quota.WORK).charge(nanos / 1e6, amount) - amount - OVERDRAFT_MILLIS;
        if (debt <= 0) {
            return Duration.ZERO;
        }
        meter.bucket(Quota.CHANGES).charge(nanos / 1e6, tenancy.amount(Quota.CHANGES, account.profile()));
        double millis = Math.min((double) LONGEST_SUSPENSION.toMillis(), PERIOD.toMillis() * debt / amount);
        return Duration.ofMillis(Math.max(SHORTEST_SUSPENSION.toMillis(), (long) millis));
    }

    long used(Account account, Quota quota) {
        return (long) Math.ceil(meter(account).bucket(quota).used(tenancy.amount(quota, account.profile())));
    }

    /** A replay that waits for the quota keeps its turn, so what would have to wait behind it is refused at once. */
    private <T> CompletableFuture<T> inTurn(Account account, Supplier<CompletableFuture<T>> start) {
        take(account, Quota.WORK, 0);
        return meter(account).inTurn(start);
    }

    private <T> T spend(Account account, Quota quota, int fee, Supplier<T> work) {
        return charged(take(account, quota, fee), work);
    }

    private TokenBucket take(Account account, Quota quota, int fee) {
        TokenBucket bucket = meter(account).bucket(quota);
        int amount = tenancy.amount(quota, account.profile());
        Duration wait = bucket.take(fee, amount);
        if (!wait.isZero()) {
            throw Refusal.tooMany(quota.passedBy(account.name(), amount), wait);
        }
        return bucket;
    }

    private static <T> T charged(TokenBucket bucket, Supplier<T> work) {
        long start = ProcessorTime.nanos();
        try {
            return work.get();
        } finally {
            bucket.charge((ProcessorTime.nanos() - start) / 1e6);
        }
    }

    private Meter meter(Account account) {
        return meters.get(account.id(), id -> new Meter(clock));
    }

    private static final class Meter {
        private final TokenBucket changes;
        private final TokenBucket updates;
        private final TokenBucket work;
        private final Semaphore places = new Semaphore(QUEUED_WORK);
        private final AtomicReference<CompletableFuture<Void>> lastTurn =
                new AtomicReference<>(CompletableFuture.allOf());

        Meter(Clock clock) {
            changes = new TokenBucket(PERIOD, clock);
            updates = new TokenBucket(PERIOD, clock);
            work = new TokenBucket(PERIOD, clock);
        }

        TokenBucket bucket(Quota quota) {
            return switch (quota) {
                case CHANGES -> changes;
                case UPDATES -> updates;
                default -> work;
            };
        }

        <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> start) {
            if (!places.tryAcquire()) {
                throw Kind.TOO_MANY.because(
                        "a subscriber may have " + QUEUED_WORK + " explanations, previews and replays under way");
            }
            var turn = new CompletableFuture<Void>();
            return lastTurn.getAndSet(turn).thenCompose(ready -> start.get()).whenComplete((result, failure) -> {
                places.release();
                turn.complete(null);
            });
        }
    }
}
