package dev.tamis.broker.feed;

import dev.tamis.broker.Secured;
import dev.tamis.broker.feed.FeedPoller.Failure;
import dev.tamis.broker.feed.FeedPoller.Failure.Outlook;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.engine.read.Payload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Publishes, in one poll, the documents that items link to. An item whose document may yet come stays unknown, so that
 * the next poll tries again. So does one whose document is refused, as that is often a page that stands in for it.
 */
final class LinkFollower {
    /** Links that failed before get only the first half, so that they cannot keep new ones from their turn. */
    private static final Duration LONGEST = Duration.ofMinutes(10);

    private final Polling shared;
    private final PollStore ledger;
    private final String name;
    private final Secured source;
    private final Marks marks;
    private final List<Item> missing = new ArrayList<>();
    private @Nullable Failure latest;

    LinkFollower(Polling shared, PollStore ledger, String name, Secured source, Marks marks) {
        this.source = source;
        this.shared = shared;
        this.ledger = ledger;
        this.name = name;
        this.marks = marks;
    }

    /** Takes the new items of the present document. Throws a {@link Failure} if any document is still missing. */
    void run(List<Item> fresh) throws InterruptedException {
        Instant start = shared.clock().instant();
        PendingItems pendingItems = ledger.read(sql -> FeedTable.pendingItems(sql, name));
        List<Item> departed = pendingItems.departed(fresh);
        List<Item> due = new ArrayList<>();
        for (Item item : departed.stream().filter(item -> !marks.knows(item)).toList()) {
            if (pendingItems.isOverdue(item, start)) {
                ledger.skip(item, item.target() + ": no document came before the item left the feed", marks);
            } else {
                due.add(item);
            }
        }
        due.addAll(fresh);
        for (Item item : due) {
            if (mustRest(start.plus(pendingItems.has(item) ? LONGEST.dividedBy(2) : LONGEST))) {
                missing.add(item);
            } else {
                follow(item);
            }
        }
        if (!due.isEmpty() || !departed.isEmpty()) {
            String stored = pendingItems.store(missing, start);
            ledger.write(sql -> FeedTable.savePendingitems(sql, name, stored));
        }
        if (latest != null) {
            throw latest;
        }
    }

    private boolean mustRest(Instant deadline) {
        return latest != null
                && (!latest.retryAfter().isZero() || shared.clock().instant().isAfter(deadline));
    }

    private void follow(Item item) throws InterruptedException {
        try {
            Payload document = PollStore.await(shared.poller().follow(source, item.target()));
            Optional<String> refusal = ledger.publishInstead(document, item, marks);
            refusal.ifPresent(cause -> postpone(item, cause, Duration.ZERO));
        } catch (Failure failure) {
            String cause = String.valueOf(failure.getMessage());
            if (failure.outlook() == Outlook.MAY_PASS) {
                postpone(item, cause, failure.retryAfter());
            } else {
                ledger.skip(item, item.target().isEmpty() ? cause : item.target() + ": " + cause, marks);
            }
        }
    }

    private void postpone(Item item, String cause, Duration retryAfter) {
        missing.add(item);
        latest = new Failure(Outlook.MAY_PASS, item.target() + ": " + cause, retryAfter);
    }
}
