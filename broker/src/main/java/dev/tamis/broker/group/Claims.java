package dev.tamis.broker.group;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Revocations;
import dev.tamis.broker.delivery.ClaimedGroups;
import dev.tamis.broker.delivery.ClaimedGroups.Claimed;
import dev.tamis.broker.delivery.Group;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.broker.window.FailedTable;
import dev.tamis.broker.window.Item;
import dev.tamis.broker.window.Slot;
import dev.tamis.broker.window.Window;
import dev.tamis.broker.window.Windows;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a group's workers do. A lease is a slot of the group's window that is due at the lease's end, so it is on disk
 * before its job is handed out, and any node of a cluster can end it.
 */
public final class Claims implements AutoCloseable {
    public static final int MOST_RECEIPTS = 10_000;

    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration UPKEEP_PAUSE = Duration.ofSeconds(1);

    /** A job in a worker's hands, for the so manyth time. */
    public record Claim(String receipt, int attempt, Item item) {}

    /** What a receipt does to the slot that it names. It returns false if the receipt is stale. */
    private interface Deed {
        boolean apply(Transaction transaction, Window window, Slot slot, Receipt receipt);
    }

    private final ClaimedGroups groups;
    private final Revocations revocations;
    private final WorkerPool reading;
    private final Clock clock;
    private final Map<Long, Desk> desks = new ConcurrentHashMap<>();
    private final PeriodicTask ticking;
    private final PeriodicTask upkeep;

    public Claims(ClaimedGroups groups, Revocations revocations, WorkerPool reading, Clock clock) {
        this.groups = groups;
        this.revocations = revocations;
        this.reading = reading;
        this.clock = clock;
        // This finds all that no entry announces: the ends of waits and leases, and what other nodes did.
        ticking = new PeriodicTask("serving claims", TICK, () -> {
            desks.values().forEach(Desk::serveWaiting);
            return false;
        });
        upkeep = new PeriodicTask("keeping groups", UPKEEP_PAUSE, this::keepUp);
    }

    /** Leases the oldest jobs that are free, or waits for one. Completing the future ends its wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every path ends in the request's result.
    public CompletableFuture<List<Claim>> claim(
            Caller caller, String name, int limit, Duration timeout, Reservation reservation) {
        Desk.Request request = new Desk.Request(() -> groups.require(caller, name), limit, timeout, reservation);
        revocations.watch(request.result, caller, () -> {});
        CompletableFuture.supplyAsync(() -> groups.require(caller, name), Runnable::run)
                // A cluster may still be matching messages, which whoever published them expects to find here.
                .thenCompose(group -> (timeout.isZero()
                                ? groups.reader().log().settledOrLate()
                                : CompletableFuture.<Void>completedFuture(null))
                        .thenRun(() -> deskOf(group).add(request)))
                .exceptionally(failure -> {
                    request.result.completeExceptionally(failure);
                    return null;
                });
        return request.result;
    }

    /** Ends jobs for good, even if their leases have ended. Like the next two, it returns the receipts that had no effect. */
    public CompletableFuture<List<String>> acknowledge(Caller caller, String name, List<String> receipts) {
        return settle(caller, name, receipts, group -> (transaction, window, slot, receipt) -> {
            if (slot.attempts() == 0) {
                return false;
            }
            window.close(slot.cursor(), true);
            FailedTable.remove(transaction, window, slot.cursor());
            return true;
        });
    }

    /** Gives jobs back, to be claimed again after the delay. */
    public CompletableFuture<List<String>> giveBack(Caller caller, String name, List<String> receipts, Duration delay) {
        return settle(caller, name, receipts, group -> {
                    requireSeconds("delay", delay, 0);
                    return holding((window, slot) -> window.put(slot.moved(
                            0, group.settings().exhausts(slot.attempts()) ? 0 : clock.millis() + delay.toMillis())));
                })
                .thenCompose(
                        stale -> deskOf(groups.require(caller, name)).tidy().thenApply(tidied -> stale));
    }

    /** Lets leases end so long from now, or else as long as the group's lease is. */
    public CompletableFuture<List<String>> extend(
            Caller caller, String name, List<String> receipts, @Nullable Duration lease) {
        return settle(caller, name, receipts, group -> {
            Duration length = requireSeconds("lease", Objects.requireNonNullElse(lease, group.lease()), 1);
            return holding((window, slot) -> window.put(slot.moved(slot.batch(), clock.millis() + length.toMillis())));
        });
    }

    @Override
    public void close() {
        upkeep.close();
        ticking.close();
    }

    /** Returns a deed that only the job's latest claim may do. */
    private static Deed holding(BiConsumer<Window, Slot> deed) {
        return (transaction, window, slot, receipt) -> {
            boolean holds = slot.batch() != 0 && slot.batch() == receipt.ticket();
            if (holds) {
                deed.accept(window, slot);
            }
            return holds;
        };
    }

    private CompletableFuture<List<String>> settle(
            Caller caller, String name, List<String> texts, Function<Claimed, Deed> plan) {
        return CompletableFuture.supplyAsync(() -> groups.require(caller, name), Runnable::run)
                .thenCompose(group -> {
                    if (texts.size() > MOST_RECEIPTS) {
                        throw Kind.TOO_LARGE.because("a request has at most " + MOST_RECEIPTS + " receipts");
                    }
                    List<Receipt> receipts =
                            texts.stream().map(Receipt::parse).distinct().toList();
                    Deed deed = plan.apply(group);
                    return groups.windows()
                            .change(group.id(), (transaction, window) -> {
                                List<String> stale = new ArrayList<>();
                                for (Receipt receipt : receipts) {
                                    Slot slot = receipt.window() == window.id() ? window.slot(receipt.cursor()) : null;
                                    if (slot == null || !deed.apply(transaction, window, slot, receipt)) {
                                        stale.add(receipt.toString());
                                    }
                                }
                                return stale;
                            })
                            .thenApply(changed ->
                                    changed.map(Windows.Changed::result).orElse(texts));
                });
    }

    private static Duration requireSeconds(String key, Duration given, int least) {
        if (given.toSeconds() < least || given.toSeconds() > Group.LONGEST_LEASE) {
            throw Kind.MALFORMED.because("'%s' is from %d to %d seconds".formatted(key, least, Group.LONGEST_LEASE));
        }
        return given;
    }

    private Desk deskOf(Claimed group) {
        return desks.computeIfAbsent(group.id(), id -> new Desk(id, groups, reading, clock));
    }

    /** One group at a time, so that many of them do not fill the readers' queue. */
    private boolean keepUp() {
        desks.values().removeIf(Desk::closeIfGone);
        groups.own().forEach(group -> deskOf(group).tidy().join());
        return false;
    }
}
