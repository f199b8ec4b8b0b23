package dev.tamis.broker.feed;

import dev.tamis.broker.Feed;
import dev.tamis.broker.FeedPoller.Edition;
import dev.tamis.broker.FeedPoller.Failure;
import dev.tamis.broker.FeedPoller.Failure.Outlook;
import dev.tamis.broker.FeedPoller.Item;
import dev.tamis.broker.FeedPoller.Validators;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.feed.FeedTable.Row;
import dev.tamis.engine.read.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One poll of one feed, on a thread that may wait.
 *
 * <p>An item is published once because its marks are stored in the commit that appends it, and that commit happens only
 * if nobody has written the feed since the poll read it. The validators are stored last, so a poll that is cut short is
 * never followed by "not modified".
 */
final class Poll {
    private static final Logger LOG = LoggerFactory.getLogger(Poll.class);
    private static final int ITEMS_PER_COMMIT = 200;
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(1);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
    private static final Duration LONGEST_FOLLOWING = Duration.ofMinutes(5);

    /** The feed was replaced or deleted, or another node has polled it. */
    private static final class Superseded extends RuntimeException {}

    private final Polling shared;
    private final Row row;
    private final String name;
    private final Feed.Options options;
    private long stamp;

    Poll(Polling shared, Row row) {
        this.shared = shared;
        this.row = row;
        this.name = row.entry().name();
        this.options = row.entry().feed().options();
        this.stamp = row.stamp();
    }

    /** Throws a {@link Refusal} if the broker cannot write now. The feed then stays due. */
    void run() throws InterruptedException {
        try {
            attempt();
        } catch (Superseded e) {
            LOG.debug("A poll of feed '{}' was superseded", name);
        }
    }

    private void attempt() throws InterruptedException {
        int doublings = row.entry().health().failures();
        try {
            Optional<Edition> edition = fetch();
            // One dead link must not slow the feed down for all the items after it.
            doublings = 0;
            if (edition.isPresent()) {
                take(edition.get());
            }
            Validators validators = edition.map(Edition::validators).orElse(row.validators());
            Instant now = shared.clock().instant();
            write(sql -> FeedTable.saveSuccess(sql, name, validators, now, now.plus(options.interval())));
            shared.counts().goodPolls.increment();
        } catch (Failure failure) {
            Instant now = shared.clock().instant();
            Instant due = failure.outlook() == Outlook.GONE ? null : now.plus(pauseAfter(failure, doublings));
            write(sql -> FeedTable.saveFailure(sql, name, String.valueOf(failure.getMessage()), now, due));
            shared.counts().failedPolls.increment();
        }
    }

    private Optional<Edition> fetch() throws InterruptedException {
        try {
            return await(shared.poller().poll(row.entry().feed(), row.validators()));
        } catch (Failure | Refusal expected) {
            throw expected;
        } catch (RuntimeException e) {
            LOG.error("Feed '{}' could not be read", name, e);
            throw new Failure(Outlook.UNUSABLE, "an internal error, which the broker's log has", Duration.ZERO);
        }
    }

    private Duration pauseAfter(Failure failure, int doublings) {
        Duration doubled = options.interval().multipliedBy(1L << Math.min(doublings, 20));
        return Collections.max(List.of(
                options.interval(),
                Collections.min(List.of(doubled, LONGEST_BACK_OFF)),
                Collections.min(List.of(failure.retryAfter(), LONGEST_RETRY_AFTER))));
    }

    private void take(Edition edition) throws InterruptedException {
        Marks marks = shared.database().read(sql -> FeedTable.marks(sql, name));
        if (edition.cutOff()) {
            marks.expectMore();
        }
        List<Item> old = new ArrayList<>();
        List<Item> fresh = new ArrayList<>();
        // Until a whole document has been read, an unknown item is new only if it is later than a known one.
        // If those of an earlier cut-off one have all left, the present ones have pushed them out.
        boolean publishing = row.primed()
                || options.backfill()
                || (row.entry().health().document().items() > 0
                        && edition.items().stream().noneMatch(marks::knows));
        for (Item item : edition.items()) {
            boolean known = marks.knows(item);
            (publishing && !known ? fresh : old).add(item);
            publishing |= known;
        }
        marks.remember(old);
        commit(List.of(), marks, (sql, refusals) -> FeedTable.saveEdition(sql, name, edition));
        if (options.follow()) {
            follow(fresh, marks);
            return;
        }
        for (int from = 0; from < fresh.size(); from += ITEMS_PER_COMMIT) {
            List<Item> items = fresh.subList(from, Math.min(fresh.size(), from + ITEMS_PER_COMMIT));
            publish(
                    items,
                    items.stream().map(item -> labelled(item.message(), item)).toList(),
                    marks);
        }
    }

    /** An item whose document may yet come stays unknown, so that the next poll tries again. It holds up no other. */
    private void follow(List<Item> fresh, Marks marks) throws InterruptedException {
        Instant deadline = shared.clock().instant().plus(LONGEST_FOLLOWING);
        Failure pending = null;
        for (Item item : fresh) {
            if (pending != null
                    && (!pending.retryAfter().isZero()
                            || shared.clock().instant().isAfter(deadline))) {
                break;
            }
            try {
                publish(List.of(item), List.of(labelled(await(shared.poller().follow(item.target())), item)), marks);
            } catch (Failure failure) {
                String cause = (item.target().isEmpty() ? "" : item.target() + ": ") + failure.getMessage();
                if (failure.outlook() == Outlook.MAY_PASS) {
                    pending = new Failure(Outlook.MAY_PASS, cause, failure.retryAfter());
                } else {
                    marks.remember(List.of(item));
                    commit(List.of(), marks, (sql, none) -> FeedTable.countItems(sql, name, 0, List.of(cause)));
                    shared.counts().skipped.increment();
                }
            }
        }
        if (pending != null) {
            throw pending;
        }
    }

    private void publish(List<Item> items, List<Payload> messages, Marks marks) throws InterruptedException {
        marks.remember(items);
        int refused = commit(
                messages,
                marks,
                (sql, refusals) -> FeedTable.countItems(sql, name, messages.size() - refusals.size(), refusals));
        shared.counts().published.add(messages.size() - refused);
        shared.counts().skipped.add(refused);
    }

    private Payload labelled(Payload document, Item item) {
        Map<String, String> headers = new LinkedHashMap<>(Map.of("feed", name));
        headers.putAll(item.message().headers());
        return new Payload(document.bytes(), document.charset(), headers, Set.copyOf(options.topics()));
    }

    private void write(Consumer<Handle> change) throws InterruptedException {
        commit(List.of(), new Marks(new byte[0]), (sql, none) -> change.accept(sql));
    }

    /** Stores the messages, the marks and the change together, and returns how many of the messages were refused. */
    private int commit(List<Payload> messages, Marks marks, BiConsumer<Handle, List<String>> change)
            throws InterruptedException {
        long expected = stamp;
        long next = FeedTable.newStamp();
        byte[] changedMarks = marks.changed() ? marks.store() : null;
        var refused = await(shared.messages().publishIf(messages, (transaction, refusals) -> {
            Handle sql = transaction.sql();
            if (!FeedTable.restamp(sql, name, expected, next)) {
                return false;
            }
            if (changedMarks != null) {
                FeedTable.saveMarks(sql, name, changedMarks);
            }
            change.accept(sql, List.copyOf(refusals.values()));
            return true;
        }));
        stamp = next;
        return refused.orElseThrow(Superseded::new).size();
    }

    private static <T> T await(CompletableFuture<T> future) throws InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }
}
