package dev.tamis.broker;

import dev.tamis.broker.Links.Volume;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The upstream side of links: a subscriber's inbox, in the form that another broker needs. */
public interface Relays {
    /**
     * What a link must know to keep its summary right.
     *
     * @param subscriptions the ids of the subscriber's first thousand
     */
    record Description(String broker, List<String> subscriptions) {}

    /**
     * Gaps, then whole messages.
     *
     * @param more whether the next page is ready
     * @param totals all that this broker has ever stored; null while there is more, and for a subscriber with a scope
     */
    record Page(
            String broker,
            List<Origin> gaps,
            List<StoredMessage> messages,
            long position,
            boolean more,
            @Nullable Volume totals) {}

    CompletableFuture<Description> describe(Caller caller, String subscriber);

    /**
     * Reads as {@link Inboxes#read} does.
     *
     * @param reader the id of the broker that asks; what came from there is left out
     */
    CompletableFuture<Page> read(
            Caller caller,
            String subscriber,
            String reader,
            OptionalLong after,
            Duration patience,
            Allotment allotment);
}
