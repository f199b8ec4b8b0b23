package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Deliveries.State;
import dev.tamis.broker.delivery.Deliveries.Status;
import dev.tamis.broker.delivery.Deliveries.Trouble;
import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the outlets that are failing or behind. The dispatcher names suspects, and only those are looked up. */
record Troubles(
        Outlets outlets,
        DeliveryScheduler dispatcher,
        Function<Status, CompletableFuture<Optional<Instant>>> pendingSince,
        Function<Outlet, CompletableFuture<Status>> statuses,
        Clock clock) {
    private static final Duration TOLERATED_LAG = Duration.ofSeconds(5);
    private static final Comparator<Trouble> WORST_FIRST = Comparator.comparing(
                    (Trouble trouble) -> isFailing(trouble.status()))
            .thenComparing(Trouble::lag)
            .reversed();

    /** Takes the inboxes that other nodes of a cluster suspect. */
    CompletableFuture<List<Trouble>> worst(int limit, List<Integer> elsewhere) {
        List<Outlet> gone = outlets.all(Delivery.WEBHOOK)
                .filter(outlet -> outlet.stage() == Stage.GONE)
                .limit(limit)
                .toList();
        return dispatcher.longestBehind(limit).thenCompose(inboxes -> {
            List<CompletableFuture<Optional<Trouble>>> examined = Stream.concat(
                            Stream.concat(inboxes.stream(), elsewhere.stream())
                                    .flatMap(inbox -> outlets.of(inbox).stream()),
                            gone.stream())
                    .distinct()
                    .map(this::examine)
                    .toList();
            return CompletableFuture.allOf(examined.toArray(CompletableFuture<?>[]::new))
                    .thenApply(all -> examined.stream()
                            .flatMap(trouble -> trouble.join().stream())
                            .sorted(WORST_FIRST)
                            .limit(limit)
                            .toList());
        });
    }

    private CompletableFuture<Optional<Trouble>> examine(Outlet outlet) {
        return statuses.apply(outlet)
                .thenCompose(status -> pendingSince.apply(status).thenApply(since -> {
                    Duration lag = since.map(oldest -> Duration.between(oldest, clock.instant()))
                            .orElse(Duration.ZERO);
                    return isFailing(status) || lag.compareTo(TOLERATED_LAG) > 0
                            ? Optional.of(new Trouble(new Inbox(outlet.subscriber(), outlet.mode()), status, lag))
                            : Optional.empty();
                }));
    }

    private static boolean isFailing(Status status) {
        return status.failures() > 0 || status.state() == State.GONE;
    }
}
