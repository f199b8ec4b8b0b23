package dev.tamis.broker.quota;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.store.WorkerPool;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.IntToLongFunction;

/** How much a subscriber may use, and uses. The administrator's own requests meet no quota. */
public final class Tenants {
    public record Use(long used, int quota) {}

    /** For each other reader. Waking a stream costs more than a notification, so many streams get fewer, larger pages. */
    private static final long PAUSE_MILLIS = 3;

    private static final long LONGEST_PAUSE_MILLIS = 100;

    private static final int ALL_READERS = 20_000;

    /** No subscriber has this id. */
    private static final int ADMINISTRATOR = 0;

    private final Access access;
    private final Tenancy tenancy;
    private final Holdings holdings;
    private final Meters meters;
    private final IntToLongFunction contextSizes;
    private final IntToLongFunction deliveries;
    private final WorkerPool reading;
    private final RequestRates requests;
    private final Semaphore places = new Semaphore(ALL_READERS);
    private final Map<Integer, Integer> readers = new ConcurrentHashMap<>();

    public Tenants(
            Access access,
            Tenancy tenancy,
            Holdings holdings,
            Meters meters,
            IntToLongFunction contextSizes,
            IntToLongFunction deliveries,
            WorkerPool reading,
            Clock clock) {
        requests = new RequestRates(tenancy, clock);
        this.access = access;
        this.tenancy = tenancy;
        this.holdings = holdings;
        this.meters = meters;
        this.contextSizes = contextSizes;
        this.deliveries = deliveries;
        this.reading = reading;
    }

    /** Returns every quota of the subscriber, in order. */
    public CompletableFuture<Map<Quota, Use>> usage(Caller caller, String subscriber) {
        return reading.supply(() -> {
            Account account = access.require(caller, subscriber, Right.MANAGE);
            Map<Quota, Long> used = new EnumMap<>(holdings.of(account));
            used.put(Quota.DELIVERIES, deliveries.applyAsLong(account.id()));
            used.put(Quota.CHANGES, meters.used(account, Quota.CHANGES));
            used.put(Quota.CONTEXT, contextSizes.applyAsLong(account.id()));
            used.put(Quota.UPDATES, meters.used(account, Quota.UPDATES));
            used.put(Quota.REQUESTS, requests.used(account));
            used.put(Quota.STREAMS, (long) readers.getOrDefault(account.id(), 0));
            used.put(Quota.WORK, meters.used(account, Quota.WORK));
            Map<Quota, Use> usage = new EnumMap<>(Quota.class);
            used.forEach((quota, amount) ->
                    usage.put(quota, new Use(amount, tenancy.amount(quota, account.profile()))));
            return usage;
        });
    }

    /** Counts a request of any kind, or throws its {@link Refusal}. A front calls it once it knows the caller. */
    public void admitRequest(Caller caller) {
        access.holderOf(caller).ifPresent(account -> requests.admit(account, caller instanceof Caller.KeyHolder));
    }

    /** Counts a stream or a waiting request.  */
    public CompletableFuture<Reader> admitReader(Caller caller, String subscriber) {
        return CompletableFuture.supplyAsync(() -> admit(caller, subscriber), Runnable::run);
    }

    private synchronized Reader admit(Caller caller, String subscriber) {
        int id = ADMINISTRATOR;
        if (!(caller instanceof Caller.Administrator)) {
            Account account = access.require(caller, subscriber, Right.READ);
            id = account.id();
            int amount = tenancy.amount(Quota.STREAMS, account.profile());
            if (readers.getOrDefault(id, 0) >= amount) {
                throw Kind.TOO_MANY.because(Quota.STREAMS.passedBy(subscriber, amount));
            }
        }
        if (!places.tryAcquire()) {
            throw Kind.TOO_MANY.because(
                    "the limit of " + ALL_READERS + " open streams and waiting requests is reached");
        }
        readers.merge(id, 1, Integer::sum);
        return new Reader(id);
    }

    /** A stream or a waiting request that is counted. */
    public final class Reader {
        private final int id;

        private Reader(int id) {
            this.id = id;
        }

        /** Returns how long a stream that has caught up should rest between pages. */
        public Duration pause() {
            int others = id == ADMINISTRATOR ? 0 : readers.getOrDefault(id, 1) - 1;
            return Duration.ofMillis(Math.min(LONGEST_PAUSE_MILLIS, others * PAUSE_MILLIS));
        }

        /** Must be called once, when the reading has ended. */
        public void leave() {
            places.release();
            readers.computeIfPresent(id, (same, open) -> open == 1 ? null : open - 1);
        }
    }
}
