package dev.tamis.broker.quota;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.account.Quota;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Predecessors;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.verify.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * Matches messages, and charges each tenant for the processor time that its conditions take beyond the {@link
 * Allowance}. One that cannot pay has its costliest subscriptions suspended, even in the middle of a message, until it
 * can. What the administrator registered is free.
 */
public final class MeteredMatcher {
    /** The cause of a failure that is due to a suspension. */
    public static final String SUSPENDED =
            "suspended for a while: its subscriber's conditions take too long, and its quota '" + Quota.WORK.key()
                    + "' is used up";

    private static final int REMEMBERED_NUMBERS = 1_000_000;

    private final Accounts accounts;
    private final Meters meters;
    private final Suspensions suspensions;

    /** The numbers of the subscriptions that a tenant made itself, and how many of them Saxon evaluates. */
    private record Own(Set<Long> numbers, long evaluated) {}

    /** An account changes with each subscription that it gains, which makes a new entry here. */
    private final LoadingCache<Account, Own> charged;

    public MeteredMatcher(Accounts accounts, Holdings holdings, Meters meters, Suspensions suspensions) {
        this.accounts = accounts;
        this.meters = meters;
        this.suspensions = suspensions;
        charged = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(Math.min(REMEMBERED_NUMBERS, Runtime.getRuntime().maxMemory() / 4_096))
                .weigher((Account account, Own own) -> 4 + own.numbers().size())
                .expireAfterWrite(Duration.ofSeconds(10))
                .build(account -> new Own(
                        holdings.chargedNumbers(account), holdings.of(account).getOrDefault(Quota.EVALUATED, 0L)));
    }

    public Outcome<Long> match(Engine<Long> engine, Payload message) {
        Metering metering = new Metering(message);
        return message.previous() == null
                ? engine.match(message, metering)
                : Predecessors.leniently(message, each -> engine.match(each, metering));
    }

    /** While the database does not answer, nobody is charged. */
    private Own own(Account account) {
        try {
            return charged.get(account);
        } catch (Refusal | JdbiException e) {
            return new Own(Set.of(), 0);
        }
    }

    /** The time spent on one message. */
    private final class Metering implements Supervisor<Long> {
        private final Payload message;
        private final long allowance;

        /** Most messages are never charged for, and have none. */
        private @Nullable Ledger ledger;

        Metering(Payload message) {
            this.message = message;
            allowance = Allowance.nanosFor(message);
        }

        @Override
        public long freeNanos() {
            return allowance;
        }

        @Override
        public void charge(Long key, long nanos) {
            if (ledger == null) {
                ledger = new Ledger(message);
            }
            ledger.add(key, nanos);
        }

        @Override
        public boolean objects() {
            return suspensions.mayExist();
        }

        @Override
        public @Nullable String objection(Long key) {
            return suspensions.endOf(key) == null ? null : SUSPENDED;
        }
    }

    /** Asks whose a subscription is only once its subscriber is past the allowance, since that may take a query. */
    private final class Ledger {
        private final Payload message;
        private final long allowance;
        private final LongArrayList keys = new LongArrayList();
        private final LongArrayList costs = new LongArrayList();
        private final IntLongHashMap bySubscriber = new IntLongHashMap();
        private final Map<Integer, Optional<Bill>> bills = new HashMap<>();

        Ledger(Payload message) {
            this.message = message;
            allowance = Allowance.nanosFor(message);
        }

        void add(long key, long nanos) {
            int subscriber = Keys.subscriberOf(key);
            if (bySubscriber.addTo(subscriber, nanos) <= allowance) {
                keys.add(key);
                costs.add(nanos);
                return;
            }
            bills.computeIfAbsent(subscriber, this::open).ifPresent(bill -> {
                bill.add(key, nanos);
                bill.settle();
            });
        }

        private Optional<Bill> open(int subscriber) {
            return accounts.withId(subscriber)
                    .map(account -> new Bill(account, own(account), message))
                    .filter(bill -> !bill.own.isEmpty())
                    .map(bill -> {
                        for (int i = 0; i < keys.size(); i++) {
                            if (Keys.subscriberOf(keys.get(i)) == subscriber) {
                                bill.add(keys.get(i), costs.get(i));
                            }
                        }
                        return bill;
                    });
        }
    }

    /** What one tenant's own subscriptions have taken on one message. */
    private final class Bill {
        private final Account account;
        private final Set<Long> own;
        private final long allowance;

        /** Of those that are not suspended. */
        private final Map<Long, Long> nanosByKey = new HashMap<>();

        private long unpaid;

        Bill(Account account, Own own, Payload message) {
            this.account = account;
            this.own = own.numbers();
            allowance = Allowance.nanosFor(message) + Allowance.nanosForAnEvaluated(message) * own.evaluated();
            unpaid = -allowance;
        }

        void add(long key, long nanos) {
            if (own.contains(Keys.numberOf(key))) {
                nanosByKey.merge(key, nanos, Long::sum);
                unpaid += nanos;
            }
        }

        void settle() {
            if (unpaid > 0) {
                Duration suspension = meters.payForMatching(account, unpaid);
                unpaid = 0;
                if (!suspension.isZero()) {
                    suspendCostliest(suspension);
                }
            }
        }

        /** Leaves those that together keep within the allowance. */
        private void suspendCostliest(Duration length) {
            long left = nanosByKey.values().stream().mapToLong(Long::longValue).sum();
            List<Long> costliest = new ArrayList<>();
            while (left > allowance) {
                Long key = Collections.max(nanosByKey.entrySet(), Map.Entry.comparingByValue())
                        .getKey();
                left -= Objects.requireNonNull(nanosByKey.remove(key));
                costliest.add(key);
            }
            if (!costliest.isEmpty()) {
                suspensions.suspend(costliest, length);
            }
        }
    }
}
