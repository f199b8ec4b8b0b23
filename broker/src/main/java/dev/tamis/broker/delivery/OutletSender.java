package dev.tamis.broker.delivery;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Notification;
import dev.tamis.broker.account.Tokens;
import dev.tamis.broker.delivery.Deliveries.Attempt;
import dev.tamis.broker.delivery.MailCarrier.Letter;
import dev.tamis.broker.delivery.MailCarrier.Link;
import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.delivery.WebhookCarrier.Call;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Page;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.log.ReadMemory;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One turn of an outlet: read from its stored position, make at most one attempt, and store what came of it. Nothing is
 * carried from one turn to the next, so a restart is just another turn.
 */
final class OutletSender {
    /** A digest ends with the message that takes it past this. */
    private static final int DIGEST_BYTES = 8 << 20;

    /** A request up to this size never waits for memory. */
    private static final int SMALL_BYTES = 64 << 10;

    /** What an outlet needs before its next turn. */
    sealed interface End {
        /** A change, by its owner or through a link. */
        record Parked() implements End {}

        /** An entry after this one. */
        record CaughtUp(long position) implements End {}

        /** To be taken up afresh, if there is anything left to do. */
        record Over() implements End {}

        record NotDue(Instant due) implements End {}

        /** Nothing if it went well, and otherwise a pause. */
        record Tried(Attempt attempt) implements End {}
    }

    private final Inboxes inboxes;
    private final Outlets outlets;
    private final Cursors cursors;
    private final DigestDeadlines deadlines;
    private final Carriers carriers;
    private final WorkerPool reading;
    private final Clock clock;
    /** Thousands of requests can be open at once. Emails have a budget apart, since a mail server may take minutes. */
    private final ReadMemory requests = new ReadMemory(Runtime.getRuntime().maxMemory() / 8, SMALL_BYTES);

    private final ReadMemory emails = new ReadMemory(Runtime.getRuntime().maxMemory() / 8, SMALL_BYTES);

    OutletSender(
            Inboxes inboxes,
            Outlets outlets,
            Cursors cursors,
            DigestDeadlines deadlines,
            Carriers carriers,
            WorkerPool reading,
            Clock clock) {
        this.inboxes = inboxes;
        this.outlets = outlets;
        this.cursors = cursors;
        this.deadlines = deadlines;
        this.carriers = carriers;
        this.reading = reading;
        this.clock = clock;
    }

    CompletableFuture<End> take(Outlet outlet) {
        if (!carriers.serve(outlet.mode())) {
            return now(new End.Parked());
        }
        return switch (outlet.stage()) {
            case ACTIVE ->
                reading.supply(() -> cursors.of(outlet))
                        .thenCompose(position -> position.map(from ->
                                        withinBudget(outlet.mode(), reservation -> deliver(outlet, from, reservation)))
                                .orElseGet(() -> now(new End.Parked())));
            case TO_ASK -> ask(outlet);
            case ASKED, GONE, UNSUBSCRIBED -> now(new End.Parked());
        };
    }

    /** A turn that finds no room is put off, since waiting would keep its place in a lane from the others. */
    CompletableFuture<End> withinBudget(Delivery mode, Function<Reservation, CompletableFuture<End>> turn) {
        Reservation reservation = mode == Delivery.EMAIL ? emails.reserve(1) : requests.reserve(2);
        return CompletableFuture.completedFuture(reservation)
                .thenCompose(turn)
                .whenComplete((end, failure) -> reservation.close())
                .exceptionallyCompose(failure -> Reservation.Shortage.caused(failure)
                        ? now(new End.NotDue(clock.instant().plusMillis(200)))
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<End> ask(Outlet outlet) {
        Instant start = clock.instant();
        return mail().askToConfirm(outlet.subscriber(), outlet.address(), outlet.key(Link.CONFIRM))
                .thenCompose(verdict -> {
                    End end = new End.Tried(new Attempt(start, OptionalLong.empty(), verdict));
                    return verdict.result() == Verdict.Result.DELIVERED
                            ? outlets.move(outlet, Stage.ASKED).thenApply(moved -> end)
                            : now(end);
                });
    }

    private CompletableFuture<End> deliver(Outlet outlet, long from, Reservation reservation) {
        Optional<Digest> digest =
                outlet.mode() == Delivery.EMAIL ? outlets.digestOf(outlet.subscriberId()) : Optional.empty();
        Query query = new Query(
                OptionalLong.of(from),
                digest.map(Digest::maxItems).orElse(1),
                DIGEST_BYTES,
                Duration.ZERO,
                reservation);
        Inbox inbox = new Inbox(outlet.subscriber(), outlet.mode());
        return inboxes.read(Caller.Administrator.ADMINISTRATOR, inbox, query).thenCompose(page -> {
            // The page was read by name, which may be another subscriber's by now. Whatever changed brings a new turn.
            if (!outlets.of(outlet.inbox()).equals(Optional.of(outlet))) {
                return now(new End.Parked());
            }
            if (page.notifications().isEmpty()) {
                return now(new End.CaughtUp(page.position()));
            }
            Notification oldest = page.notifications().get(0);
            Optional<Instant> later =
                    digest.map(form -> deadlines.due(form, oldest)).filter(clock.instant()::isBefore);
            // After a loss, waiting on might only lose more.
            if (later.isPresent() && !page.gap()) {
                return now(new End.NotDue(later.get()));
            }
            return outlet.mode() == Delivery.EMAIL ? mail(outlet, from, page) : post(outlet, from, page);
        });
    }

    private CompletableFuture<End> mail(Outlet outlet, long from, Page page) {
        Letter letter = new Letter(
                outlet.subscriber(), outlet.address(), page.notifications(), page.gap(), outlet.key(Link.UNSUBSCRIBE));
        return attempt(outlet, from, page.position(), () -> mail().send(letter));
    }

    private CompletableFuture<End> post(Outlet outlet, long from, Page page) {
        Notification notification = page.notifications().get(0);
        Call call = new Call(
                outlet.address(),
                outlet.secret(),
                outlet.format(),
                idOf(outlet, notification),
                notification,
                page.gap());
        return attempt(
                outlet,
                from,
                page.position(),
                () -> carriers.webhooks().orElseThrow().post(call));
    }

    private CompletableFuture<End> attempt(
            Outlet outlet, long from, long to, Supplier<CompletableFuture<Verdict>> sending) {
        Instant start = clock.instant();
        return sending.get().thenCompose(verdict -> {
            End end = new End.Tried(new Attempt(start, OptionalLong.of(to), verdict));
            return switch (verdict.result()) {
                case DELIVERED -> cursors.advance(outlet, from, to).thenApply(stored -> end);
                case GONE -> outlets.move(outlet, Stage.GONE).thenApply(moved -> end);
                case FAILED -> now(end);
            };
        });
    }

    private MailCarrier mail() {
        return carriers.mail().orElseThrow();
    }

    /** The time keeps ids apart when a receiver hears from several brokers, or from one that started afresh. */
    private static String idOf(Outlet outlet, Notification notification) {
        String identity = outlet.subscriberId() + "/" + notification.cursor() + "/"
                + notification.message().publishedAt();
        return "msg_" + Tokens.hash(identity).substring(0, 32);
    }

    private static CompletableFuture<End> now(End end) {
        return CompletableFuture.completedFuture(end);
    }
}
