package dev.tamis.broker;

import dev.tamis.broker.Links.Registered;
import dev.tamis.broker.Links.Volume;
import dev.tamis.engine.read.Payload;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This broker's end of one link, as its carrier uses it. Methods block until their write is on disk. Once the link has
 * been changed or deleted, they write nothing.
 */
public interface LinkEnd {
    /**
     * How far the link has come.
     *
     * @param upstream the broker that issued the cursor
     * @param cursor null to start after what upstream has seen acknowledged
     */
    record Place(@Nullable String upstream, @Nullable String cursor) {}

    record Message(Origin origin, Payload payload) {}

    /**
     * What came in one piece, in order: gaps, then messages.
     *
     * @param oversized how many more messages were too large even to be held
     * @param totals all that upstream has ever stored, if it tells
     */
    record Shipment(
            List<Origin> gaps,
            List<Message> messages,
            int oversized,
            @Nullable Volume totals,
            Duration lag,
            long bytes) {}

    String name();

    Links.Target target();

    /** Returns the id of this broker. */
    String brokerId();

    /** Returns the size of the largest message that this broker takes. */
    int messageBytes();

    Place place();

    /**
     * Records which broker the URL leads to. Two links that were one subscriber there would undo each other's summary.
     *
     * @throws Refusal if another link got there first
     */
    void claim(String upstream);

    /** Returns whether a link that has not been changed or deleted may be this subscriber of that broker. */
    boolean isClaimed(String upstream);

    /** Returns whether these subscriptions include all that were last {@linkplain #recordSummary recorded}. */
    boolean isWholeSummary(Set<String> ids);

    /** Records subscriptions that upstream holds, and that the link will not remove before it records others. */
    void recordSummary(Set<String> ids);

    /**
     * Publishes what has not come before and moves the link, in one commit.
     *
     * @throws Refusal if the link is no longer where the caller thinks
     */
    void accept(Place from, Place to, Shipment shipment);

    /** Starts anew with a broker. If the link had been anywhere before, that is a gap. */
    void restart(String upstream);

    /** Tells every inbox that messages may have been lost. */
    void reportGap();

    void reportLineFailure(String error);

    /** Records that upstream covers the subscriptions through this {@link Interests#version version}. */
    void reportSummary(long version, Registered summary, long bytesReceived, long bytesSent);

    void reportSummaryFailure(String error);
}
