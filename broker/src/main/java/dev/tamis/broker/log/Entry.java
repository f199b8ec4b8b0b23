package dev.tamis.broker.log;

import dev.tamis.broker.Notification;
import dev.tamis.broker.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One place in the log: a message, and whom it notifies there. A cursor names an entry. */
public record Entry(long id, Instant madeAt, StoredMessage message, MatchList matches, ResultList results) {
    private static final int OVERHEAD_BYTES = 512;

    /** Returns it as a subscriber's notification. Takes the ids of the subscriptions that count, by key. */
    public Notification notifying(String subscriber, Map<Long, String> ids) {
        return new Notification(
                id, message, subscriber, List.copyOf(ids.values()), results.byId(ids), madeAt, id != message.id());
    }

    /** Returns about how much memory it holds. */
    int weight() {
        return (int) Math.min(
                Integer.MAX_VALUE, OVERHEAD_BYTES + message.size() + matches.byteCount() + results.byteCount());
    }
}
