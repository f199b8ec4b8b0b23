package dev.tamis.broker;

import dev.tamis.engine.subscription.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Notifications. Every way of delivering them is a reader that holds a cursor and asks for the next page, so the broker
 * queues nothing for anyone. A subscriber has an inbox, and an acknowledged position, for each delivery mode.
 */
public interface Inboxes {
    record Inbox(String subscriber, Delivery delivery) {}

    /**
     * What to read.
     *
     * @param after a cursor, or empty for the last acknowledged one
     * @param limit the most notifications
     * @param bytes the page ends with the notification that takes it past about this size
     * @param patience how long an empty page is held back
     * @param allotment the page also ends where this has no more room
     */
    record Query(OptionalLong after, int limit, int bytes, Duration patience, Allotment allotment) {
        public Query(OptionalLong after, int limit, int bytes, Duration patience) {
            this(after, limit, bytes, patience, Allotment.uncounted());
        }

        public Query within(Allotment other) {
            return new Query(after, limit, bytes, patience, other);
        }
    }

    /**
     * Notifications, oldest first.
     *
     * @param position where to go on from: the inbox has nothing else up to this cursor
     * @param gap whether notifications were lost between the start and this page, or skipped up to its end. It is said again
     *     to whoever starts there again, so move past an empty page only after passing the news on.
     */
    record Page(List<Notification> notifications, long position, boolean gap) {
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
    record Newest(List<Notification> notifications, boolean more, boolean gap) {}

    /** Returns the budget that the readers of all fronts share. */
    ReadMemory memory();

    /** Reads the last notifications before a cursor, acknowledged or not. The limits are those of a {@link Query}. */
    CompletableFuture<Newest> newest(
            Caller caller, Inbox inbox, long before, int limit, int bytes, Allotment allotment);

    /** Reads a page. Completing or cancelling the future ends its wait. */
    CompletableFuture<Page> read(Caller caller, Inbox inbox, Query query);

    /** Records that everything up to the cursor has been dealt with. The position never moves back. */
    CompletableFuture<Void> acknowledge(Caller caller, Inbox inbox, long cursor);
}
