package dev.tamis.rmi;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to publish. It holds arrays because the broker deserializes no collections; they are not copied.
 *
 * @param body an XML document, a JSON object, or a batch of objects
 * @param pattern the id of one of the publisher's patterns
 * @param idempotencyKey makes it safe to repeat the call for 24 hours
 * @param keyBy where each message has its key: a filter's path, or {@code header('…')}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Publication(
        byte[] body,
        String[] topics,
        Header[] headers,
        @Nullable String pattern,
        @Nullable String idempotencyKey,
        @Nullable String keyBy)
        implements Serializable {
    /** A header of every message in the body. */
    public record Header(String name, String value) implements Serializable {
        public Header {
            Objects.requireNonNull(name, "name");
            Objects.requireNonNull(value, "value");
        }
    }

    public Publication {
        Objects.requireNonNull(body, "body");
        Arrays.stream(topics).forEach(topic -> Objects.requireNonNull(topic, "topic"));
        Arrays.stream(headers).forEach(header -> Objects.requireNonNull(header, "header"));
    }

    /** Takes messages without keys. */
    public Publication(
            byte[] body, String[] topics, Header[] headers, @Nullable String pattern, @Nullable String idempotencyKey) {
        this(body, topics, headers, pattern, idempotencyKey, null);
    }

    /** Takes bytes in any encoding that a message may have. */
    public static Publication of(byte[] body) {
        return new Publication(body, new String[0], new Header[0], null, null);
    }

    public Publication withTopics(String... others) {
        return new Publication(body, others, headers, pattern, idempotencyKey, keyBy);
    }

    /** Adds a header. */
    public Publication withHeader(String name, String value) {
        Header[] more = Arrays.copyOf(headers, headers.length + 1);
        more[headers.length] = new Header(name, value);
        return new Publication(body, topics, more, pattern, idempotencyKey, keyBy);
    }

    public Publication withPattern(String id) {
        return new Publication(body, topics, headers, id, idempotencyKey, keyBy);
    }

    public Publication withIdempotencyKey(String key) {
        return new Publication(body, topics, headers, pattern, key, keyBy);
    }

    public Publication withKeyBy(String path) {
        return new Publication(body, topics, headers, pattern, idempotencyKey, path);
    }
}
