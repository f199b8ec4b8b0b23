package dev.tamis.broker.inbox;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.log.Entry;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.ReadMemory;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Notifications. Every way of delivering them is a reader that holds a cursor and asks for the next page, so the broker
 * queues nothing for anyone. A subscriber has an inbox, and an acknowledged position, for each delivery mode.
 *
 * <p>A reader that waits holds no thread, only a future in the log's tail.
 */
public final class Inboxes {
    public record Inbox(String subscriber, Delivery delivery) {}

    /**
     * What to read.
     *
     * @param after a cursor, or empty for the last acknowledged one
     * @param limit the most notifications
     * @param bytes the page ends with the notification that takes it past about this size
     * @param timeout how long an empty page is held back
     * @param reservation the page also ends where this has no more room
     */
    public record Query(OptionalLong after, int limit, int bytes, Duration timeout, Reservation reservation) {
        public Query(OptionalLong after, int limit, int bytes, Duration timeout) {
            this(after, limit, bytes, timeout, Reservation.uncounted());
        }

        public Query within(Reservation other) {
            return new Query(after, limit, bytes, timeout, other);
        }
    }

    /**
     * Notifications, oldest first.
     *
     * @param position where to go on from: the inbox has nothing else up to this cursor
     * @param gap whether notifications were lost between the start and this page, or skipped up to its end. It is said again
     *     to whoever starts there again, so move past an empty page only after passing the news on.
     */
    public record Page(List<Notification> notifications, long position, boolean gap) {
        public long messageBytes() {
            return notifications.stream()
                    .mapToLong(notification -> notification.message().size())
                    .sum();
        }
    }

    /**
     * Notifications, newest first.
     *
     * @param more whether there are older ones
     * @param gap whether retention took any that had not been acknowledged
     */
    public record Newest(List<Notification> notifications, boolean more, boolean gap) {}

    private static final int WAITING_READERS = 50_000;

    /** About what a notification takes besides its message and ids. */
    private static final int ENVELOPE_BYTES = 200;

    private static final int FREE_BYTES = 8 << 10;

    private static final CompletableFuture<Void> SETTLED = CompletableFuture.completedFuture(null);

    private final Access access;
    private final Log log;
    private final Function<long[], Map<Long, String>> subscriptionIds;
    private final Positions positions;
    private final WorkerPool reading;
    private final ReadMemory memory = new ReadMemory(Runtime.getRuntime().maxMemory() / 4, FREE_BYTES);
    private final Semaphore places = new Semaphore(WAITING_READERS);

    public Inboxes(
            Access access,
            Log log,
            Function<long[], Map<Long, String>> subscriptionIds,
            Database database,
            WorkerPool reading) {
        this.access = access;
        this.log = log;
        this.subscriptionIds = subscriptionIds;
        this.positions = new Positions(database);
        this.reading = reading;
    }

    /** Returns the budget that the readers of all fronts share. */
    public ReadMemory memory() {
        return memory;
    }

    /** Reads a page. Completing or cancelling the future ends its wait. */
    public CompletableFuture<Page> read(Caller caller, Inbox inbox, Query query) {
        Read read = new Read(caller, inbox, query);
        if (!query.timeout().isZero()) {
            access.revocations()
                    .watch(read.result, caller, () -> access.require(caller, inbox.subscriber(), Right.READ));
        }
        read.step(read::begin);
        return read.result;
    }

    /** Records that everything up to the cursor has been dealt with. The position never moves back. */
    public CompletableFuture<Void> acknowledge(Caller caller, Inbox inbox, long cursor) {
        try {
            Account account = access.require(caller, inbox.subscriber(), Right.RECEIVE);
            return positions.advance(account, inbox.delivery(), log.requireIssued(cursor));
        } catch (Refusal e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Reads the last notifications before a cursor, acknowledged or not. The limits are those of a {@link Query}. */
    public CompletableFuture<Newest> newest(
            Caller caller, Inbox inbox, long before, int limit, int bytes, Reservation reservation) {
        return log.settledOrLate()
                .thenCompose(settled -> reading.supply(() -> {
                    Account account = access.require(caller, inbox.subscriber(), Right.READ);
                    int id = Keys.inbox(account.id(), Keys.code(inbox.delivery()));
                    long[] entries = log.findLast(id, log.skipLost(id, account.madeAfterEntry()), before, limit + 1);
                    List<Notification> notifications = new ArrayList<>();
                    int left = entries.length;
                    for (long size = 0; left > 0 && notifications.size() < limit && size < bytes; ) {
                        int known = notifications.size();
                        if (!log.read(
                                new long[] {entries[left - 1]},
                                reservation,
                                entry -> notifications.add(notification(entry, inbox, id)))) {
                            requireAny(notifications);
                            break;
                        }
                        left--;
                        if (notifications.size() == known) {
                            left = 0; // Retention has just taken it, and so all before it.
                        } else {
                            size += sizeOf(notifications.get(known));
                        }
                    }
                    long acknowledged = positions.get(account, inbox.delivery());
                    long from = Math.max(acknowledged, account.madeAfterEntry());
                    return new Newest(
                            notifications,
                            left > 0,
                            log.skipLost(id, acknowledged) > acknowledged
                                    || log.gaps().after(from) <= log.head()
                                    || log.skips().lastBetween(id, from, Long.MAX_VALUE) > from);
                }));
    }

    /** A page that memory has cut short will do, but an empty one would tell its reader that there is nothing. */
    private static void requireAny(List<Notification> notifications) {
        if (notifications.isEmpty()) {
            throw new Reservation.Shortage();
        }
    }

    private Notification notification(Entry entry, Inbox inbox, int inboxId) {
        return entry.notifying(
                inbox.subscriber(), subscriptionIds.apply(entry.matches().keysIn(inboxId)));
    }

    private static long sizeOf(Notification notification) {
        return ENVELOPE_BYTES + notification.size();
    }

    /** One request: a look, and if that finds nothing, a wait and a second look. */
    @SuppressWarnings("FutureReturnValueIgnored") // Every path ends in `result`.
    private final class Read {
        private final CompletableFuture<Page> result = new CompletableFuture<>();
        private final Caller caller;
        private final Inbox inbox;
        private final Query query;

        Read(Caller caller, Inbox inbox, Query query) {
            this.caller = caller;
            this.inbox = inbox;
            this.query = query;
        }

        void step(Runnable step) {
            reading.run(step).exceptionally(failure -> {
                result.completeExceptionally(failure);
                return null;
            });
        }

        void begin() {
            Account account = access.require(caller, inbox.subscriber(), Right.READ);
            long after = query.after().isPresent()
                    ? log.requireIssued(query.after().getAsLong())
                    : positions.get(account, inbox.delivery());
            CompletableFuture<Void> settled = isSinglePull() ? log.settledOrLate() : SETTLED;
            boolean complete = settled.isDone();
            Page page = look(account, after, false);
            if (!complete && page.notifications().size() < query.limit()) {
                // A cluster is still matching messages, which whoever published them expects to find here.
                settled.thenRun(() -> step(() -> result.complete(look(account, after, false))));
                return;
            }
            if (!page.notifications().isEmpty() || query.timeout().isZero()) {
                result.complete(page);
                return;
            }
            if (!places.tryAcquire()) {
                throw Kind.TOO_MANY.because("the limit of " + WAITING_READERS + " waiting readers is reached");
            }
            query.reservation().release();
            CompletableFuture<Boolean> woken = log.await(idOf(account), page.position());
            result.whenComplete((answer, failure) -> {
                places.release();
                // Unlike cancelling, this also stops the timer.
                woken.complete(false);
            });
            woken.completeOnTimeout(false, query.timeout().toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(() -> {
                        if (!result.isDone()) {
                            step(() -> result.complete(look(account, page.position(), page.gap())));
                        }
                    });
        }

        /** Reads from the inbox's last loss on, and again if retention took more meanwhile. */
        private Page look(Account account, long after, boolean gapBefore) {
            long from = log.skipLost(idOf(account), after);
            while (true) {
                Page page = page(account, from, gapBefore || from > after);
                long moved = log.skipLost(idOf(account), from);
                if (moved == from) {
                    return page;
                }
                from = moved;
            }
        }

        private Page page(Account account, long after, boolean gap) {
            int id = idOf(account);
            long from = Math.max(after, account.madeAfterEntry());
            Log.Found found = log.find(id, from, query.limit());
            // A page tells only of gaps before it, so it ends at the first one within.
            long start = found.entries().length == 0 ? found.head() : found.entries()[0];
            boolean passesGap = log.gaps().after(from) <= start;
            long nextGap = log.gaps().after(start);
            List<Notification> notifications = new ArrayList<>();
            long[] bytes = {0};
            boolean hadRoom = log.read(found.entries(), query.reservation(), entry -> {
                if (entry.id() > nextGap) {
                    return false;
                }
                Notification notification = notification(entry, inbox, id);
                notifications.add(notification);
                bytes[0] += sizeOf(notification);
                return bytes[0] < query.bytes();
            });
            if (!hadRoom) {
                requireAny(notifications);
            }
            // The token may have been replaced during the wait, or the subscriber deleted and its name used again.
            if (access.require(caller, inbox.subscriber(), Right.READ).id() != account.id()) {
                throw Kind.NOT_FOUND.because("subscriber '" + inbox.subscriber() + "' was deleted");
            }
            long position = notifications.isEmpty()
                    ? Math.max(after, found.head())
                    : notifications.get(notifications.size() - 1).cursor();
            // A subscription that is not loaded skips the entry to come. Readers that loop are told once that is there.
            long through = notifications.isEmpty() && isSinglePull() ? Long.MAX_VALUE : position;
            return new Page(
                    notifications, position, gap || passesGap || log.skips().lastBetween(id, from, through) > from);
        }

        private boolean isSinglePull() {
            return query.timeout().isZero() && inbox.delivery().equals(Delivery.INBOX);
        }

        private int idOf(Account account) {
            return Keys.inbox(account.id(), Keys.code(inbox.delivery()));
        }
    }
}
