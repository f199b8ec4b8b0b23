package dev.tamis.broker.delivery;

import dev.tamis.broker.Notification;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where one subscription's notifications go.
 *
 * @param id never used before
 * @param endUrl is told if the broker ends the subscription before its time
 * @param style whatever else the {@link Composer} needs
 */
public record Sink(
        String subscriber, String id, String url, @Nullable String endUrl, String style) {

    /** Why the broker ended a subscription. Stored by name. */
    public enum Ending {
        /** Its address answered 410, or took nothing for a day. */
        UNDELIVERABLE,
        /** It was deleted, replaced or suspended by other means, or its subscriber was deleted. */
        CANCELLED
    }

    /** Writes what sinks are sent. A {@code messageId} is the same for every attempt. */
    public interface Composer {
        Post notification(Sink sink, UUID messageId, Notification notification, boolean gap);

        Post ending(Sink sink, UUID messageId, Ending ending);
    }
}
