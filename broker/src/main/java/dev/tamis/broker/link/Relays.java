package dev.tamis.broker.link;

import dev.tamis.broker.Caller;
import dev.tamis.broker.Notification;
import dev.tamis.broker.Origin;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.account.Access;
import dev.tamis.broker.account.Access.Right;
import dev.tamis.broker.account.Account;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.inbox.Inboxes.Query;
import dev.tamis.broker.link.Links.Volume;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Predecessors;
import dev.tamis.broker.log.Reservation;
import dev.tamis.broker.registry.ScopeFilter;
import dev.tamis.broker.store.Counter;
import dev.tamis.toolkit.subscription.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The upstream side of links: a subscriber's inbox, in the form that another broker needs.
 *
 * <p>It shows a subscriber no message outside its scope.
 */
public final class Relays {
    /**
     * What a link must know to keep its summary right.
     *
     * @param subscriptions the ids of the subscriber's first thousand
     */
    public record Description(String broker, List<String> subscriptions) {}

    /**
     * Gaps, then whole messages.
     *
     * @param more whether the next page is ready
     * @param totals all that this broker has ever stored; null while there is more, and for a subscriber with a scope
     */
    public record Page(
            String broker,
            List<Origin> gaps,
            List<Relayed> messages,
            long position,
            boolean more,
            @Nullable Volume totals) {}

    /** A message, with those before it that a match looks back to, the nearest first. */
    public record Relayed(StoredMessage message, List<StoredMessage> previous) {
        public long size() {
            return message.size()
                    + previous.stream().mapToLong(StoredMessage::size).sum();
        }
    }

    private static final int PAGE_MESSAGES = 1_000;
    private static final int PAGE_BYTES = 1 << 20;

    private final LinkParts parts;
    private final Access access;
    private final Inboxes inboxes;

    Relays(LinkParts parts, Access access, Inboxes inboxes) {
        this.parts = parts;
        this.access = access;
        this.inboxes = inboxes;
    }

    public CompletableFuture<Description> describe(Caller caller, String subscriber) {
        return parts.threads().reading().supply(() -> {
            Account account = access.require(caller, subscriber, Right.MANAGE);
            List<String> ids = parts.database()
                    .read(sql ->
                            sql.select("""
                            SELECT name FROM subscriptions WHERE subscriber_id = ? AND retired_at IS NULL
                            AND suspension IS NULL ORDER BY name LIMIT 1000""", account.id()).mapTo(String.class).list());
            return new Description(parts.brokerId(), ids);
        });
    }

    /**
     * Reads as {@link Inboxes#read} does.
     *
     * @param reader the id of the broker that asks; what came from there is left out
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It only passes a cancellation on.
    public CompletableFuture<Page> read(
            Caller caller,
            String subscriber,
            String reader,
            OptionalLong after,
            Duration timeout,
            Reservation reservation) {
        CompletableFuture<Inboxes.Page> read = inboxes.read(
                caller,
                new Inbox(subscriber, Delivery.INBOX),
                new Query(after, PAGE_MESSAGES, PAGE_BYTES, timeout, reservation));
        CompletableFuture<Page> page = read.thenCompose(found -> parts.threads()
                .reading()
                .supply(() -> page(access.require(caller, subscriber, Right.READ), reader, after.orElse(0), found)));
        page.whenComplete((done, failure) -> read.cancel(false));
        return page;
    }

    private Page page(Account account, String reader, long after, Inboxes.Page found) {
        String scope = access.scopeOf(account);
        List<Notification> wanted = found.notifications().stream()
                .filter(Notification::hasBody)
                .filter(each -> each.message().origin() == null
                        || !each.message().origin().hasPassed(reader))
                .toList();
        List<Relayed> messages =
                withPrevious(wanted.stream().map(Notification::message).toList(), scope);
        long position = messages.size() < wanted.size()
                ? wanted.get(messages.size() - 1).cursor()
                : found.position();
        boolean more = position < parts.log().head()
                && parts.log().find(inbox(account), position, 1).entries().length > 0;
        boolean seesAll = scope == null || scope.strip().equalsIgnoreCase("TRUE");
        return new Page(
                parts.brokerId(),
                found.gap() ? gaps(account, reader, after, position) : List.of(),
                messages,
                position,
                more,
                seesAll && !more ? totals() : null);
    }

    /** Returns the first of the messages, at least one, until their previous ones fill a page. */
    private List<Relayed> withPrevious(List<StoredMessage> messages, @Nullable String scope) {
        boolean anyKey = messages.stream().anyMatch(message -> message.key() != null);
        ScopeFilter filter = new ScopeFilter(parts.settings(), anyKey ? scope : null);
        Predecessors predecessors = parts.log().series().predecessors(messages);
        List<Relayed> relayed = new ArrayList<>();
        for (long bytes = 0; relayed.size() < messages.size() && bytes < PAGE_BYTES; ) {
            StoredMessage message = messages.get(relayed.size());
            Relayed next = new Relayed(message, filter.visible(message, predecessors.of(message)));
            relayed.add(next);
            bytes += next.size() - message.size();
        }
        return relayed;
    }

    /** Each gap has an origin, as a message has, or it would go round a ring for ever. */
    private List<Origin> gaps(Account account, String reader, long after, long through) {
        List<Origin> gaps =
                new ArrayList<>(parts.log().gaps().between(Math.max(after, account.madeAfterEntry()), through));
        gaps.removeIf(gap -> gap.hasPassed(reader));
        long lost = Math.max(
                parts.log().skipLost(inbox(account), after),
                parts.log().skips().lastBetween(inbox(account), after, through));
        if (lost > after) {
            gaps.add(new Origin(parts.brokerId(), lost + "." + account.id(), Instant.EPOCH, parts.brokerId()));
        }
        return gaps;
    }

    private Volume totals() {
        ToLongFunction<Counter> counters = parts.database().read(Counter::readAll);
        return new Volume(counters.applyAsLong(Counter.MESSAGES), counters.applyAsLong(Counter.MESSAGE_BYTES));
    }

    private static int inbox(Account account) {
        return Keys.inbox(account.id(), Keys.code(Delivery.INBOX));
    }
}
