package dev.tamis.broker;

import dev.tamis.broker.Inboxes.Inbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Questions that people ask of a running broker, rather than programs. Each does a bounded amount of work, however much
 * the broker holds. All are the administrator's, unless they say otherwise. On a cluster, latencies and costs
 * are those of the node that is asked.
 */
public interface Overview {
    /** How far back {@link #pulse} reaches. */
    int PULSE_SECONDS = 72;

    /**
     * What an open page watches for changes.
     *
     * @param schemaVersion differs whenever the schema does
     * @param head the newest cursor
     */
    record Glance(String schemaVersion, long head) {}

    /**
     * What was stored in one second. The latencies run from a request's arrival at the broker until it is on disk, and
     * are zero if there was none.
     */
    record Second(long messages, long matches, Duration medianLatency, Duration tailLatency) {}

    /**
     * What to look for. Letter case is ignored.
     *
     * @param after where the page before said to go on
     */
    record Search(String text, @Nullable String after, int limit) {}

    /** What was found. A page may be short, even empty, and still have a {@code next}. */
    record Found(List<String> items, @Nullable String next) {}

    /**
     * A webhook or an email address that is failing or behind.
     *
     * @param lag how long its oldest undelivered notification has waited
     */
    record Trouble(Inbox inbox, Deliveries.Status status, Duration lag) {}

    /**
     * What one subscription cost for some messages, in all.
     *
     * @param subscription as one line of JSON
     * @param checking the time spent on what the index could not decide
     */
    record Cost(String subscription, Duration checking, int matches) {}

    /** The costliest subscriptions, first by time and then by matches, for so many of the newest messages. */
    record Costs(int messages, List<Cost> costliest) {}

    /** Answers any token. */
    CompletableFuture<Glance> glance(Caller caller);

    /** Returns the last whole seconds, oldest first. */
    CompletableFuture<List<Second>> pulse(Caller caller);

    /** Finds subscribers by a part of their name, in order. */
    CompletableFuture<Found> subscribers(Caller caller, Search search);

    /** Finds publishers by a part of their name, in order. */
    CompletableFuture<Found> publishers(Caller caller, Search search);

    /**
     * Finds subscriptions by a part of their JSON, and gives each as a line of it.
     *
     * @param subscriber whose, which an owner may ask; or null for everybody's
     */
    CompletableFuture<Found> subscriptions(Caller caller, @Nullable String subscriber, Search search);

    /** Returns the messages before an id, newest first. */
    CompletableFuture<List<StoredMessage>> newest(
            Caller caller, long before, int limit, boolean onlyUnmatched, Allotment allotment);

    /** Returns the worst: those that fail, and then those that have been behind for longest. */
    CompletableFuture<List<Trouble>> troubles(Caller caller, int limit);

    /** Matches the newest messages again, under a stopwatch, and delivers nothing. */
    CompletableFuture<Costs> costs(Caller caller, int limit);
}
