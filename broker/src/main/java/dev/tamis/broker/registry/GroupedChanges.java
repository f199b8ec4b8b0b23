package dev.tamis.broker.registry;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.registry.Amendment.Name;
import dev.tamis.broker.store.Pools;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Group commit for single subscriptions. The changes that arrive during one turn of the registrar share the next: they
 * are decided in order, filed in one batch and synced once. A lone change waits for nobody.
 *
 * <p>A change that is refused as it is decided drops out of its group. If the group is refused as a whole, as when it
 * does not fit in memory, its changes are tried one by one, so that only the guilty fail. None is answered before its
 * group has ended, since even a refusal may rest on an earlier change of the group.
 */
final class GroupedChanges {
    private static final int WAITING_CHANGES = Pools.REGISTERING.queueLength();
    private static final int GROUP_CHANGES = 256;

    private record Request<T>(Name name, Function<Amendment, T> step, CompletableFuture<T> outcome) {
        /** Takes the step, and returns the action that reports it. */
        Runnable decide(Amendment amendment) {
            try {
                T result = step.apply(amendment);
                return () -> outcome.complete(result);
            } catch (Refusal refusal) {
                return failure(refusal);
            }
        }

        Runnable failure(Throwable cause) {
            return () -> outcome.completeExceptionally(cause);
        }
    }

    private final Registrar registrar;
    private final Supplier<Amendment> amendments;
    private final Clock clock;

    // Guarded by this.
    private @Nullable Map<Name, Request<?>> open;
    private int waiting;

    GroupedChanges(Registrar registrar, Supplier<Amendment> amendments, Clock clock) {
        this.registrar = registrar;
        this.amendments = amendments;
        this.clock = clock;
    }

    /**
     * Queues a change of one subscription.
     *
     * @param alone whether it needs a group of its own, because it reads what an {@link Amendment} does not track
     * @param step runs in the registrar's turn, perhaps twice
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The requests have the outcome.
    <T> CompletableFuture<T> submit(Name name, boolean alone, Function<Amendment, T> step) {
        Request<T> request = new Request<>(name, step, new CompletableFuture<>());
        Map<Name, Request<?>> group;
        CompletableFuture<List<Runnable>> turn;
        synchronized (this) {
            if (waiting == WAITING_CHANGES) {
                return CompletableFuture.failedFuture(
                        Kind.UNAVAILABLE.because("too many requests are waiting for registering"));
            }
            waiting++;
            if (!alone && open != null && open.size() < GROUP_CHANGES && open.putIfAbsent(name, request) == null) {
                return request.outcome();
            }
            group = new LinkedHashMap<>(Map.of(name, request));
            open = alone ? null : group;
            turn = registrar.supply(() -> commit(close(group)));
        }
        turn.exceptionally(cause -> failures(close(group), cause)).thenAccept(reports -> {
            synchronized (this) {
                waiting -= reports.size();
            }
            reports.forEach(Runnable::run);
        });
        return request.outcome();
    }

    private synchronized List<Request<?>> close(Map<Name, Request<?>> group) {
        if (open == group) {
            open = null;
        }
        return List.copyOf(group.values());
    }

    /** Returns a report for each request. */
    private List<Runnable> commit(List<Request<?>> group) {
        try {
            Amendment amendment = amendments.get();
            amendment.lookUp(group.stream().map(Request::name).toList());
            List<Runnable> reports =
                    group.stream().map(request -> request.decide(amendment)).toList();
            amendment.commit(clock.instant(), 0);
            return reports;
        } catch (Refusal refusal) {
            // An outage is nobody's fault, and would only be waited out once for each.
            return group.size() == 1 || refusal.kind() == Kind.UNAVAILABLE
                    ? failures(group, refusal)
                    : group.stream()
                            .flatMap(request -> commit(List.of(request)).stream())
                            .toList();
        } catch (RuntimeException | Error e) {
            return failures(group, e);
        }
    }

    private static List<Runnable> failures(List<Request<?>> group, Throwable cause) {
        return group.stream().map(request -> request.failure(cause)).toList();
    }
}
