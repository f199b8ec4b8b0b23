package dev.tamis.broker.delivery;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Notification;
import dev.tamis.broker.delivery.Deliveries.Attempt;
import dev.tamis.broker.delivery.OutletSender.End;
import dev.tamis.broker.delivery.Sink.Composer;
import dev.tamis.broker.delivery.Sink.Ending;
import dev.tamis.broker.delivery.SinkTable.Row;
import dev.tamis.broker.delivery.SinkTable.SinkKey;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Page;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.toolkit.subscription.Delivery;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a sink, which like an outlet's starts from what is stored. A subscriber's sinks share one inbox, and each
 * passes over what is for the others, so none waits for another.
 */
final class SinkSender {
    private static final Duration TIMEOUT = Duration.ofDays(1);
    private static final Duration TIMEOUT_AT_THE_END = Duration.ofHours(1);
    private static final int PASSED_AT_ONCE = 256;
    private static final int PASSED_BYTES = 256 << 10;

    /** What other parts bring. {@code cancel} deletes a sink's subscription, if that is still there. */
    private record Means(Composer composer, Function<Sink, CompletableFuture<Void>> cancel) {}

    private final SinkTable table;
    private final Inboxes inboxes;
    private final OutletSender turns;
    private final Carriers carriers;
    private final WorkerPool reading;
    private final Clock clock;
    private volatile @Nullable Means means;

    SinkSender(
            SinkTable table, Inboxes inboxes, OutletSender turns, Carriers carriers, WorkerPool reading, Clock clock) {
        this.table = table;
        this.inboxes = inboxes;
        this.turns = turns;
        this.carriers = carriers;
        this.reading = reading;
        this.clock = clock;
    }

    void attach(Composer composer, Function<Sink, CompletableFuture<Void>> cancel) {
        means = new Means(composer, cancel);
    }

    boolean canSend() {
        return means != null && carriers.webhooks().isPresent();
    }

    CompletableFuture<End> take(SinkKey key) {
        return reading.supply(() -> table.find(key).filter(row -> canSend()))
                .thenCompose(
                        row -> row.map(this::take).orElseGet(() -> CompletableFuture.completedFuture(new End.Over())));
    }

    private CompletableFuture<End> take(Row row) {
        Instant now = clock.instant();
        if (row.ending().isPresent()) {
            return means().cancel()
                    .apply(row.sink())
                    .thenCompose(cancelled -> announce(row, row.ending().get()));
        } else if (row.isLive(now)) {
            return turns.withinBudget(Delivery.SOAP, reservation -> deliver(row, reservation));
        } else if (row.subscribed()) {
            // It has expired, unless a renewal is being committed. Either is settled within a second.
            return CompletableFuture.completedFuture(new End.NotDue(now.plusSeconds(1)));
        }
        return row.hasExpired(now) ? forget(row) : end(row, Ending.CANCELLED);
    }

    private CompletableFuture<End> deliver(Row row, Reservation reservation) {
        return read(row, 1, reservation).thenCompose(page -> {
            if (page.notifications().isEmpty()) {
                return CompletableFuture.completedFuture(new End.CaughtUp(page.position()));
            }
            Notification next = page.notifications().get(0);
            if (isFor(row, next)) {
                return send(row, next, row.gap() || page.gap());
            }
            reservation.release();
            return read(row, PASSED_AT_ONCE, reservation).thenCompose(more -> pass(row, more));
        });
    }

    private CompletableFuture<End> pass(Row row, Page page) {
        long position = page.notifications().stream()
                .filter(notification -> isFor(row, notification))
                .mapToLong(notification -> notification.cursor() - 1)
                .findFirst()
                .orElse(page.position());
        return table.advance(row.key(), position, row.gap() || page.gap())
                .thenApply(stored -> new End.CaughtUp(position));
    }

    private CompletableFuture<End> send(Row row, Notification notification, boolean gap) {
        Instant start = clock.instant();
        UUID id = idOf(row, Long.toString(notification.cursor()));
        return post(row.sink().url(), () -> means().composer().notification(row.sink(), id, notification, gap))
                .thenCompose(verdict -> {
                    End tried = new End.Tried(new Attempt(start, OptionalLong.of(notification.cursor()), verdict));
                    if (verdict.result() == Verdict.Result.DELIVERED) {
                        return table.advance(row.key(), notification.cursor(), false)
                                .thenApply(stored -> tried);
                    }
                    return isHopeless(row, verdict, TIMEOUT) ? end(row, Ending.UNDELIVERABLE) : retry(row, tried);
                });
    }

    private CompletableFuture<End> announce(Row row, Ending ending) {
        String url = row.sink().endUrl();
        if (url == null) {
            return forget(row);
        }
        Instant start = clock.instant();
        return post(url, () -> means().composer().ending(row.sink(), idOf(row, "end"), ending))
                .thenCompose(verdict ->
                        verdict.result() == Verdict.Result.DELIVERED || isHopeless(row, verdict, TIMEOUT_AT_THE_END)
                                ? forget(row)
                                : retry(row, new End.Tried(new Attempt(start, OptionalLong.empty(), verdict))));
    }

    private boolean isHopeless(Row row, Verdict verdict, Duration timeout) {
        return verdict.result() == Verdict.Result.GONE
                || row.failingSince()
                        .filter(since -> since.plus(timeout).isBefore(clock.instant()))
                        .isPresent();
    }

    private CompletableFuture<End> retry(Row row, End failed) {
        return row.failingSince().isPresent()
                ? CompletableFuture.completedFuture(failed)
                : table.noteFailing(row.key(), clock.instant()).thenApply(stored -> failed);
    }

    private CompletableFuture<End> end(Row row, Ending ending) {
        return table.end(row.key(), ending).thenApply(stored -> new End.Over());
    }

    private CompletableFuture<End> forget(Row row) {
        return table.forget(row.key()).thenApply(gone -> new End.Over());
    }

    private CompletableFuture<Page> read(Row row, int limit, Reservation reservation) {
        return inboxes.read(
                Caller.Administrator.ADMINISTRATOR,
                new Inbox(row.sink().subscriber(), Delivery.SOAP),
                new Query(OptionalLong.of(row.position()), limit, PASSED_BYTES, Duration.ZERO, reservation));
    }

    private CompletableFuture<Verdict> post(String url, Supplier<Post> request) {
        return carriers.webhooks().orElseThrow().post(url, request);
    }

    private Means means() {
        return Objects.requireNonNull(means);
    }

    private static boolean isFor(Row row, Notification notification) {
        return notification.subscriptions().contains(row.key().id());
    }

    private static UUID idOf(Row row, String what) {
        return UUID.nameUUIDFromBytes((row.key().id() + "/" + what).getBytes(StandardCharsets.UTF_8));
    }
}
