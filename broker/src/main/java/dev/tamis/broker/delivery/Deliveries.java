package dev.tamis.broker.delivery;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.delivery.MailCarrier.Link;
import dev.tamis.broker.delivery.Outlet.Stage;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.PeriodicTask;
import dev.tamis.broker.store.Transaction;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The inboxes that the broker reads itself, to send what it finds: webhooks and email.
 *
 * <p>These are the operations of their owners, and of those who follow a link in an email.
 */
public final class Deliveries implements AutoCloseable {

    /**
     * A webhook or an email address that is failing or behind.
     *
     * @param lag how long its oldest undelivered notification has waited
     */
    public record Trouble(Inbox inbox, Status status, Duration lag) {}

    /** Whether an address is being sent to. */
    public enum State {
        ACTIVE,
        /** The holder of the email address has not agreed yet. */
        UNCONFIRMED,
        /** The webhook answered 410. */
        GONE,
        UNSUBSCRIBED
    }

    /**
     * One try.
     *
     * @param cursor the last notification that it carried; empty for a request to confirm
     */
    public record Attempt(Instant at, OptionalLong cursor, Verdict verdict) {}

    /**
     * How one inbox's delivery stands.
     *
     * @param enabled whether this broker has a carrier for the mode
     * @param position the cursor up to which everything was delivered or skipped
     * @param pending the cursor of the oldest notification after it
     * @param failures in a row
     * @param attempts the latest since the broker started, newest first
     */
    public record Status(
            String address,
            State state,
            boolean enabled,
            long position,
            OptionalLong pending,
            int failures,
            Optional<Instant> nextAttemptAt,
            List<Attempt> attempts) {}

    /**
     * How all the deliveries of one mode are doing.
     *
     * @param attempts since the broker started, by how they ended
     * @param failing the addresses whose last attempt failed
     * @param busy the addresses that are being sent to, or queue for that
     */
    public record Tally(Map<Verdict.Result, Long> attempts, int failing, int busy) {}

    /** Whom a link in an email is about. */
    public record Recipient(String subscriber, String address) {}

    private final Access access;
    private final Log log;
    private final Committer committer;
    private final Peers peers;
    private final WorkerPool reading;
    private final Carriers carriers = new Carriers();
    private final Outlets outlets;
    private final Cursors cursors;
    private final ConfirmationLimits limits;
    private final SharedReports shared;
    private final DeliveryScheduler dispatcher;
    private final AddressBook addressBook;
    private final Troubles troubles;
    private final SinkDeliveries sinkPost;
    private final PeriodicTask watching;

    public Deliveries(
            Access access,
            Accounts accounts,
            Log log,
            Inboxes inboxes,
            Database database,
            SharedReports shared,
            WorkerPool reading,
            Retention retention,
            Clock clock) {
        this.access = access;
        this.log = log;
        this.committer = database.committer();
        this.reading = reading;
        peers = database.peers();
        outlets = new Outlets(database);
        cursors = new Cursors(database);
        limits = new ConfirmationLimits(clock);
        DigestDeadlines deadlines = new DigestDeadlines(database, log, retention);
        OutletSender turns = new OutletSender(inboxes, outlets, cursors, deadlines, carriers, reading, clock);
        SinkTable sinks = new SinkTable(database);
        SinkSender sinkTurns = new SinkSender(sinks, inboxes, turns, carriers, reading, clock);
        this.shared = shared;
        dispatcher = new DeliveryScheduler(log, outlets, turns, sinkTurns, peers, shared, clock);
        outlets.mirror(dispatcher::recall);
        peers.onHandover(dispatcher::reconsider);
        sinkPost = new SinkDeliveries(sinks, sinkTurns, dispatcher, carriers);
        addressBook = new AddressBook(accounts, outlets, cursors, limits, deadlines, carriers, dispatcher);
        troubles = new Troubles(
                outlets,
                dispatcher,
                status -> reading.supply(() -> cursors.madeAt(status.pending())),
                this::status,
                clock);
        watching = new PeriodicTask("watching digests", Duration.ofMillis(250), () -> {
            if (deadlines.advance()) {
                dispatcher.reviewDigests();
            }
            return false;
        });
    }

    public SinkDeliveries sinkPost() {
        return sinkPost;
    }

    public AddressBook addressBook() {
        return addressBook;
    }

    /** Starts webhooks. Until then their notifications wait. The broker closes the carrier. */
    public void attach(WebhookCarrier carrier) {
        carriers.attach(carrier);
        outlets.all(Delivery.WEBHOOK).forEach(this::recall);
    }

    /** Starts email. Until then its notifications wait. The broker closes the carrier. */
    public void attach(MailCarrier carrier) {
        carriers.attach(carrier);
        outlets.all(Delivery.EMAIL).forEach(this::recall);
    }

    public CompletableFuture<Addresses> addresses(Caller caller, String subscriber) {
        return looking(() -> outlets.addressesOf(
                access.require(caller, subscriber, Right.MANAGE).id()));
    }

    public CompletableFuture<Status> status(Caller caller, Inbox inbox) {
        return looking(() -> require(caller, inbox)).thenCompose(this::status);
    }

    /** Returns the worst of the outlets that fail or are behind, whoever they belong to. */
    public CompletableFuture<List<Trouble>> troubles(int limit) {
        return reading.supply(() -> shared.failing(limit)).thenCompose(elsewhere -> troubles.worst(limit, elsewhere));
    }

    /** Returns the tallies of webhooks and of email, to the administrator. */
    public CompletableFuture<Map<Delivery, Tally>> tallies(Caller caller) {
        return CompletableFuture.runAsync(() -> caller.requireAdministrator("read the metrics"), Runnable::run)
                .thenCompose(allowed -> dispatcher.tallies());
    }

    /** Gives up on everything up to the cursor. */
    public CompletableFuture<Void> skip(Caller caller, Inbox inbox, long cursor) {
        return looking(() -> require(caller, inbox)).thenCompose(outlet -> {
            log.requireIssued(cursor);
            return change(outlet, transaction -> cursors.skip(transaction, outlet, cursor));
        });
    }

    /** Delivers again whatever is retained after the cursor. */
    public CompletableFuture<Void> rewind(Caller caller, Inbox inbox, long cursor) {
        return looking(() -> require(caller, inbox)).thenCompose(outlet -> {
            log.requireIssued(cursor);
            return change(outlet, transaction -> cursors.rewind(transaction, outlet, cursor));
        });
    }

    /** Tries again now. A webhook that was gone is active again; an address that is not active is asked to confirm. */
    public CompletableFuture<Void> resume(Caller caller, Inbox inbox) {
        return looking(() -> require(caller, inbox)).thenCompose(outlet -> {
            boolean asksAgain = outlet.stage() == Stage.ASKED || outlet.stage() == Stage.UNSUBSCRIBED;
            if (asksAgain) {
                limits.admit(outlet.subscriberId(), outlet.address());
            }
            return change(outlet, transaction -> {
                if (asksAgain || outlet.stage() == Stage.GONE) {
                    outlets.move(transaction, outlet, asksAgain ? Stage.TO_ASK : Stage.ACTIVE);
                }
                if (outlet.stage() == Stage.UNSUBSCRIBED) {
                    // What came in the meantime was declined.
                    cursors.skip(transaction, outlet, transaction.get(Counter.ENTRY));
                }
            });
        });
    }

    /** Tells whom a link is about, and changes nothing. Its key stands in for a token. */
    public CompletableFuture<Recipient> inspect(Link link, String key) {
        return peers.catchUp().thenApply(current -> recipient(require(link, key)));
    }

    /** Does what a link says. Doing so again changes nothing. */
    public CompletableFuture<Recipient> follow(Link link, String key) {
        return peers.catchUp().thenApply(current -> require(link, key)).thenCompose(outlet -> {
            Stage wanted = link == Link.CONFIRM ? Stage.ACTIVE : Stage.UNSUBSCRIBED;
            if (outlet.stage() == wanted) {
                recall(outlet);
                return CompletableFuture.completedFuture(recipient(outlet));
            }
            if (outlet.stage() == Stage.UNSUBSCRIBED) {
                throw Kind.CONFLICT.because("this address has unsubscribed since; the subscriber must ask it again");
            }
            // The second look finds it done, unless another change came first.
            return outlets.move(outlet, wanted).thenCompose(moved -> follow(link, key));
        });
    }

    @Override
    public void close() {
        sinkPost.close();
        watching.close();
        dispatcher.close();
        shared.close();
        carriers.close();
    }

    private CompletableFuture<Status> status(Outlet outlet) {
        return reading.supply(() -> cursors.of(outlet).orElse(0L)).thenCompose(position -> status(outlet, position));
    }

    private CompletableFuture<Status> status(Outlet outlet, long position) {
        return reading.supply(() -> log.find(outlet.inbox(), log.skipLost(outlet.inbox(), position), 1))
                .thenCombine(
                        dispatcher.owns(outlet)
                                ? dispatcher.report(outlet)
                                : reading.supply(() -> shared.of(outlet.inbox())),
                        (next, report) -> new Status(
                                outlet.address(),
                                stateOf(outlet),
                                carriers.serve(outlet.mode()),
                                position,
                                Arrays.stream(next.entries()).findFirst(),
                                report.failures(),
                                report.due(),
                                report.attempts()));
    }

    private CompletableFuture<Void> change(Outlet outlet, Consumer<Transaction> write) {
        return committer
                .run(write.andThen(transaction -> Outlets.announce(transaction, outlet.subscriberId(), outlet.mode())))
                .thenRun(() -> recall(outlet));
    }

    private void recall(Outlet outlet) {
        dispatcher.recall(outlet.subscriberId(), outlet.mode());
    }

    private Outlet require(Caller caller, Inbox inbox) {
        Account account = access.require(caller, inbox.subscriber(), Right.MANAGE);
        return outlets.of(account.id(), inbox.delivery())
                .orElseThrow(() -> Kind.NOT_FOUND.because("subscriber '%s' has no address for delivery by %s"
                        .formatted(inbox.subscriber(), inbox.delivery().key())));
    }

    private Outlet require(Link link, String key) {
        return outlets.of(Outlet.subscriberIdIn(key), Delivery.EMAIL)
                .filter(outlet -> outlet.opens(link, key))
                .orElseThrow(
                        () -> Kind.NOT_FOUND.because("this link is incomplete, or its address is no longer in use"));
    }

    private static Recipient recipient(Outlet outlet) {
        return new Recipient(outlet.subscriber(), outlet.address());
    }

    private static State stateOf(Outlet outlet) {
        return switch (outlet.stage()) {
            case TO_ASK, ASKED -> State.UNCONFIRMED;
            case ACTIVE -> State.ACTIVE;
            case GONE -> State.GONE;
            case UNSUBSCRIBED -> State.UNSUBSCRIBED;
        };
    }

    /** Runs a quick look here and now, and turns a refusal into a failed future. */
    private static <T> CompletableFuture<T> looking(Supplier<T> look) {
        return CompletableFuture.supplyAsync(look, Runnable::run);
    }
}
