package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.delivery.Courier.Name;
import dev.tamis.broker.delivery.Deliveries.Tally;
import dev.tamis.broker.delivery.OutletSender.End;
import dev.tamis.broker.delivery.SharedReports.Report;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.store.Ownership;
import dev.tamis.broker.store.Pools;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides, on one thread, whose turn it is. It holds one {@link Courier} for each outlet and nothing for a notification:
 * an outlet that is a million behind costs what an idle one does.
 *
 * <p>Each mode has a lane for outlets whose last attempt went well, and another for those that failed or were slow, so
 * those hold up only each other. A webhook that turns slow loses its place after a second. As a carrier ends every
 * request in bounded time, the number of open requests is bounded too. Sinks count as webhooks.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every path ends in a call on the thread.
final class DeliveryScheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeliveryScheduler.class);
    private static final int WEBHOOK_PLACES = 128;
    private static final Duration TIMEOUT = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAULT = Duration.ofSeconds(1);
    private static final long TICK_MILLIS = 50;
    private static final long CLOSING_SECONDS = 3;

    private record Lanes(Lane prompt, Lane troubled, Map<Verdict.Result, Long> attempts) {
        Lanes(int places) {
            this(new Lane(places), new Lane(places), new EnumMap<>(Verdict.Result.class));
        }
    }

    private final Log log;
    private final Outlets outlets;
    private final OutletSender turns;
    private final SinkSender sinkTurns;
    private final Ownership ownership;
    private final SharedReports shared;
    private final Clock clock;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Pools.daemons("dispatch"));

    // Touched only by the thread.
    private final Map<Name, Courier> couriers = new HashMap<>();
    private final NavigableSet<Courier> sleeping =
            new TreeSet<>(Comparator.comparing((Courier courier) -> Objects.requireNonNull(courier.due))
                    .thenComparingInt(courier -> courier.name.inbox())
                    .thenComparing(courier -> courier.name.sink()));
    private final Lanes webhooks = new Lanes(WEBHOOK_PLACES);
    private final Lanes mail = new Lanes(MailCarrier.CONCURRENT / 2);
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private int running;
    private boolean closing;

    DeliveryScheduler(
            Log log,
            Outlets outlets,
            OutletSender turns,
            SinkSender sinkTurns,
            Ownership ownership,
            SharedReports shared,
            Clock clock) {
        this.shared = shared;
        this.ownership = ownership;
        this.log = log;
        this.outlets = outlets;
        this.turns = turns;
        this.sinkTurns = sinkTurns;
        this.clock = clock;
        // Asking the clock, rather than setting timers, keeps a time of day right when the clock is set or the machine
        // sleeps.
        thread.scheduleWithFixedDelay(() -> take(this::tick), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Gives an outlet a turn as soon as possible, because something about it has changed. */
    void recall(int subscriber, Delivery mode) {
        post(() -> summon(new Name(Keys.inbox(subscriber, Keys.code(mode)), ""), mode));
    }

    /** Gives a sink a turn if it has changed, or has no courier yet. */
    void recall(SinkTable.SinkKey sink, boolean changed) {
        Name name = new Name(Keys.inbox(sink.subscriber(), Keys.code(Delivery.SOAP)), sink.id());
        post(() -> {
            if ((changed || !couriers.containsKey(name)) && owns(name)) {
                summon(name, Delivery.SOAP);
            }
        });
    }

    /** Takes up the outlets that have become this node's. One that no longer is drops out at its next turn. */
    void reconsider() {
        post(() -> Stream.of(Delivery.WEBHOOK, Delivery.EMAIL)
                .flatMap(outlets::all)
                .filter(outlet -> !couriers.containsKey(nameOf(outlet)) && owns(outlet))
                .forEach(outlet -> recall(outlet.subscriberId(), outlet.mode())));
    }

    /** Gives a turn to each digest that waits for its time, which may have come forward. */
    void reviewDigests() {
        post(() -> couriers.values().stream()
                .filter(courier -> courier.mode == Delivery.EMAIL && courier.failures == 0)
                .filter(courier -> courier.due != null || courier.busy)
                .toList()
                .forEach(courier -> summon(courier.name, courier.mode)));
    }

    CompletableFuture<Report> report(Outlet outlet) {
        return CompletableFuture.supplyAsync(
                () -> Optional.ofNullable(couriers.get(nameOf(outlet)))
                        .map(Courier::report)
                        .orElse(Report.NONE),
                thread);
    }

    CompletableFuture<Map<Delivery, Tally>> tallies() {
        return CompletableFuture.supplyAsync(
                () -> Map.of(Delivery.WEBHOOK, tally(Delivery.WEBHOOK), Delivery.EMAIL, tally(Delivery.EMAIL)), thread);
    }

    /** Returns the inboxes of the outlets that fail, and then of those that have been behind for longest. */
    CompletableFuture<List<Integer>> longestBehind(int limit) {
        return CompletableFuture.supplyAsync(
                () -> couriers.values().stream()
                        .filter(courier -> courier.behindSince != null && courier.mode != Delivery.SOAP)
                        .sorted(Comparator.comparing((Courier courier) -> courier.failures == 0)
                                .thenComparing(courier -> Objects.requireNonNull(courier.behindSince)))
                        .limit(limit)
                        .map(courier -> courier.name.inbox())
                        .toList(),
                thread);
    }

    /** Gives the turns under way a moment to end. One that is cut off is repeated at the next start. */
    @Override
    public void close() {
        post(() -> closing = true);
        drained.completeOnTimeout(null, CLOSING_SECONDS, TimeUnit.SECONDS).join();
        thread.shutdownNow();
    }

    /** Runs a step, then starts whatever turns it has made possible. An executor would hide a failure, and stop ticking. */
    private void take(Runnable step) {
        try {
            step.run();
            startTurns();
        } catch (RuntimeException | Error e) {
            LOG.error("Dispatching failed", e);
        }
    }

    /** Has the thread take a step. */
    private void post(Runnable step) {
        try {
            thread.execute(() -> take(step));
        } catch (RejectedExecutionException e) {
            LOG.debug("Dispatching has stopped", e);
        }
    }

    private Tally tally(Delivery mode) {
        int failing = 0;
        int busy = 0;
        for (Courier courier : couriers.values()) {
            if (lanesOf(courier.mode) == lanesOf(mode)) {
                failing += courier.failures > 0 ? 1 : 0;
                busy += courier.busy ? 1 : 0;
            }
        }
        return new Tally(Map.copyOf(lanesOf(mode).attempts()), failing, busy);
    }

    private Lanes lanesOf(Delivery mode) {
        return mode == Delivery.EMAIL ? mail : webhooks;
    }

    private static Name nameOf(Outlet outlet) {
        return new Name(outlet.inbox(), "");
    }

    boolean owns(Outlet outlet) {
        return owns(nameOf(outlet));
    }

    private boolean owns(Name name) {
        return ownership.owns("outlet/" + name.inbox() + name.sink());
    }

    private void summon(Name name, Delivery mode) {
        Courier courier = couriers.computeIfAbsent(name, absent -> new Courier(name, mode));
        courier.recalled = true;
        if (!courier.busy) {
            enqueue(courier);
        }
    }

    private void tick() {
        Instant now = clock.instant();
        while (!sleeping.isEmpty() && !now.isBefore(sleeping.first().due)) {
            enqueue(sleeping.first());
        }
        webhooks.prompt().evict(TIMEOUT);
        webhooks.troubled().evict(TIMEOUT);
    }

    private void enqueue(Courier courier) {
        if (courier.due != null) {
            sleeping.remove(courier);
            courier.due = null;
        }
        if (courier.entry != null) {
            courier.entry.complete(false);
            courier.entry = null;
        }
        courier.busy = true;
        courier.behindSince = Objects.requireNonNullElseGet(courier.behindSince, clock::instant);
        Lanes lanes = lanesOf(courier.mode);
        (courier.slow || courier.failures > 0 ? lanes.troubled() : lanes.prompt()).join(courier);
    }

    private void startTurns() {
        if (closing) {
            if (running == 0) {
                drained.complete(null);
            }
            return;
        }
        for (Lane lane : List.of(webhooks.prompt(), webhooks.troubled(), mail.prompt(), mail.troubled())) {
            for (Courier courier = lane.admit(); courier != null; courier = lane.admit()) {
                start(courier, lane);
            }
        }
    }

    private void start(Courier courier, Lane lane) {
        if (courier.recalled) {
            // The earlier failures may have been another address's, or a skipped notification's.
            courier.failures = 0;
            courier.recalled = false;
        }
        running++;
        CompletableFuture.completedFuture(courier)
                .thenCompose(this::take)
                .exceptionally(this::postpone)
                .thenAccept(end -> post(() -> finish(courier, lane, end)));
    }

    private CompletableFuture<End> take(Courier courier) {
        Name name = courier.name;
        CompletableFuture<End> over = CompletableFuture.completedFuture(new End.Over());
        if (!owns(name)) {
            return over;
        }
        return courier.mode == Delivery.SOAP
                ? sinkTurns.take(new SinkTable.SinkKey(Keys.subscriberOf(Keys.key(name.inbox(), 0)), name.sink()))
                : outlets.of(name.inbox()).map(turns::take).orElse(over);
    }

    /** The broker's own trouble, such as a full queue, is not held against the receiver. */
    private End postpone(Throwable failure) {
        if (!(failure.getCause() instanceof Refusal)) {
            LOG.warn("A delivery could not be made, and will be repeated: {}", failure.toString());
        }
        return new End.NotDue(clock.instant().plus(PAUSE_AFTER_FAULT));
    }

    private void finish(Courier courier, Lane lane, End end) {
        running--;
        courier.busy = false;
        courier.behindSince = end instanceof End.Tried ? courier.behindSince : null;
        boolean inTime = lane.leave(courier);
        if (end instanceof End.Tried tried) {
            courier.slow = !inTime;
            lanesOf(courier.mode).attempts().merge(tried.attempt().verdict().result(), 1L, Long::sum);
            Duration pause = courier.note(tried.attempt());
            if (pause.isZero() || courier.recalled) {
                enqueue(courier);
            } else {
                sleep(courier, clock.instant().plus(pause));
            }
        } else if (courier.recalled) {
            enqueue(courier);
        } else if (end instanceof End.NotDue notDue) {
            sleep(courier, notDue.due());
        } else if (end instanceof End.CaughtUp caughtUp) {
            courier.failures = 0;
            awaitEntry(courier, caughtUp.position());
        } else if (end instanceof End.Over) {
            couriers.remove(courier.name);
        }
        share(courier, end);
    }

    private void share(Courier courier, End end) {
        if (courier.mode == Delivery.SOAP) {
            return;
        }
        if (outlets.of(courier.name.inbox()).isEmpty()) {
            shared.post(courier.name.inbox(), Report.NONE);
        } else if (!(end instanceof End.Over) && courier.hasNews()) {
            shared.post(courier.name.inbox(), courier.report());
        }
    }

    private void sleep(Courier courier, Instant until) {
        courier.due = until;
        sleeping.add(courier);
    }

    private void awaitEntry(Courier courier, long after) {
        CompletableFuture<Boolean> entry = log.await(courier.name.inbox(), after);
        courier.entry = entry;
        entry.thenRun(() -> post(() -> {
            if (courier.entry == entry) {
                enqueue(courier);
            }
        }));
    }
}
