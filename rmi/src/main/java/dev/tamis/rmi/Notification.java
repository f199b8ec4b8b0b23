package dev.tamis.rmi;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One message for one subscriber.
 *
 * @param subscriptions the ids of those that it matched
 * @param contentType {@code application/json} or {@code application/xml}
 * @param body null if every one of those transforms
 * @param results for each that transforms, its result as JSON
 * @param key what the message is about, or null
 */
public record Notification(
        String cursor,
        String messageId,
        Instant publishedAt,
        List<String> topics,
        Map<String, String> headers,
        List<String> subscriptions,
        String contentType,
        @Nullable String body,
        Map<String, String> results,
        boolean replayed,
        @Nullable String key)
        implements Serializable {
    /** Takes a message without a key. */
    public Notification(
            String cursor,
            String messageId,
            Instant publishedAt,
            List<String> topics,
            Map<String, String> headers,
            List<String> subscriptions,
            String contentType,
            @Nullable String body,
            Map<String, String> results,
            boolean replayed) {
        this(
                cursor,
                messageId,
                publishedAt,
                topics,
                headers,
                subscriptions,
                contentType,
                body,
                results,
                replayed,
                null);
    }
}
