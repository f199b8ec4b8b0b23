package dev.tamis.broker.feed;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.feed.FeedPoller.Edition;
import dev.tamis.broker.feed.FeedPoller.Failure;
import dev.tamis.broker.feed.FeedPoller.Failure.Outlook;
import dev.tamis.broker.feed.FeedPoller.Item;
import dev.tamis.broker.feed.FeedPoller.Validators;
import dev.tamis.broker.feed.FeedTable.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One poll of one feed, on a thread that may wait.
 *
 * <p>The validators are stored last, so a poll that is cut short is never followed by "not modified".
 */
final class Poll {
    private static final Logger LOG = LoggerFactory.getLogger(Poll.class);
    private static final int ITEMS_PER_COMMIT = 200;
    private static final Duration LONGEST_BACK_OFF = Duration.ofHours(1);
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);

    private final Polling shared;
    private final Row row;
    private final String name;
    private final Feed.Options options;
    private final PollStore ledger;

    Poll(Polling shared, Row row) {
        this.shared = shared;
        this.row = row;
        this.name = row.entry().name();
        this.options = row.entry().feed().options();
        this.ledger = new PollStore(shared, row);
    }

    /** Throws if the broker has been unable to write for minutes. The feed then stays due. */
    void run() throws InterruptedException {
        try {
            attempt();
        } catch (PollStore.Superseded e) {
            LOG.debug("A poll of feed '{}' was superseded", name);
        }
    }

    private void attempt() throws InterruptedException {
        int doublings = row.entry().health().failures();
        try {
            Optional<Edition> edition = fetch();
            // One dead link must not slow the feed down for all the items after it.
            doublings = 0;
            Validators validators = edition.isPresent() ? take(edition.get()) : row.validators();
            Instant now = shared.clock().instant();
            ledger.write(sql -> FeedTable.saveSuccess(sql, name, validators, now, now.plus(options.interval())));
            shared.counts().goodPolls.increment();
        } catch (Failure failure) {
            Instant now = shared.clock().instant();
            Instant due = failure.outlook() == Outlook.GONE ? null : now.plus(pauseAfter(failure, doublings));
            ledger.write(sql -> FeedTable.saveFailure(sql, name, String.valueOf(failure.getMessage()), now, due));
            shared.counts().failedPolls.increment();
        }
    }

    private Optional<Edition> fetch() throws InterruptedException {
        try {
            return PollStore.await(shared.poller().poll(row.entry().feed(), row.validators()));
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

    /** Returns the validators for the next poll. */
    private Validators take(Edition edition) throws InterruptedException {
        Marks marks = ledger.read(sql -> FeedTable.marks(sql, name));
        if (edition.cutOff()) {
            marks.expectMore();
        }
        List<Item> old = new ArrayList<>();
        List<Item> fresh = new ArrayList<>();
        List<Item> doubted = new ArrayList<>();
        // Until a whole document has been read, an unknown item is new only if it is later than a known one.
        // If those of an earlier cut-off one have all left, the present ones have pushed them out.
        boolean publishing = row.primed()
                || options.backfill()
                || (row.entry().health().document().items() > 0
                        && edition.items().stream().noneMatch(marks::knows));
        for (Item item : edition.items()) {
            boolean known = marks.knows(item);
            (!publishing || known ? old : marks.doubts(item) ? doubted : fresh).add(item);
            publishing |= known;
        }
        marks.remember(old);
        doubted.forEach(marks::notice);
        ledger.write(marks, sql -> FeedTable.saveEdition(sql, name, edition));
        if (options.follow()) {
            new LinkFollower(shared, ledger, name, row.entry().feed().source(), marks).run(fresh);
        } else {
            for (int from = 0; from < fresh.size(); from += ITEMS_PER_COMMIT) {
                ledger.publish(fresh.subList(from, Math.min(fresh.size(), from + ITEMS_PER_COMMIT)), marks);
            }
        }
        // An item that waits must be seen again.
        return doubted.isEmpty() ? edition.validators() : Validators.NONE;
    }
}
