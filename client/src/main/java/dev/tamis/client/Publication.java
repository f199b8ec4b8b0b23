package dev.tamis.client;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to publish: an XML document, a JSON object, or a batch of objects as JSON Lines or an array. Topics and headers
 * hold for every message of a batch. Immutable.
 */
public final class Publication {
    private final byte[] body;
    private final boolean utf8;
    private final List<String> topics;
    private final Map<String, String> headers;
    private final @Nullable String pattern;
    private final @Nullable String key;
    private final @Nullable String keyBy;

    private Publication(
            byte[] body,
            boolean utf8,
            List<String> topics,
            Map<String, String> headers,
            @Nullable String pattern,
            @Nullable String key,
            @Nullable String keyBy) {
        this.body = body;
        this.utf8 = utf8;
        this.topics = topics;
        this.headers = headers;
        this.pattern = pattern;
        this.key = key;
        this.keyBy = keyBy;
    }

    /** Takes text. Any encoding that an XML declaration names is ignored. */
    public static Publication of(String text) {
        return new Publication(text.getBytes(StandardCharsets.UTF_8), true, List.of(), Map.of(), null, null, null);
    }

    /** Takes a copy of the bytes, whose encoding the broker detects. */
    public static Publication of(byte[] bytes) {
        return new Publication(bytes.clone(), false, List.of(), Map.of(), null, null, null);
    }

    /** Returns this with these topics, in place of any that it had. */
    public Publication withTopics(String... names) {
        return new Publication(body, utf8, List.of(names), headers, pattern, key, keyBy);
    }

    /** Returns this with one more header. Its name is ASCII without blanks or separators; its value is any text. */
    public Publication withHeader(String name, String value) {
        if (!name.matches("[\\w!#$%&'+.^`|~-]+")) {
            throw new IllegalArgumentException("'" + name + "' cannot be the name of a header");
        }
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, Objects.requireNonNull(value));
        return new Publication(body, utf8, topics, more, pattern, key, keyBy);
    }

    /** Returns this under one of the publisher's publication patterns. */
    public Publication withPattern(String id) {
        return new Publication(body, utf8, topics, headers, Objects.requireNonNull(id), key, keyBy);
    }

    /**
     * Returns this with a key of the caller's, under which it is published once in 24 hours, even by another process.
     * Without one, each call of {@link Client#publish} makes up a key for its own retries.
     */
    public Publication withIdempotencyKey(String other) {
        if (!other.matches("[!-~]{1,255}")) {
            throw new IllegalArgumentException("an idempotency key is 1 to 255 ASCII characters without blanks");
        }
        return new Publication(body, utf8, topics, headers, pattern, other, keyBy);
    }

    /** Returns this with each message's key, which says what it is about, at a filter's path or in {@code header('…')}. */
    public Publication withKeyBy(String path) {
        return new Publication(body, utf8, topics, headers, pattern, key, Objects.requireNonNull(path));
    }

    Request request(Supplier<String> freshKey) {
        Request request = Request.of("POST", "v1", "messages")
                .header("Idempotency-Key", Objects.requireNonNullElseGet(key, freshKey))
                .body(body);
        if (utf8) {
            request.header("Content-Type", "text/plain; charset=UTF-8");
        }
        if (pattern != null) {
            request.parameter("pattern", pattern);
        }
        if (keyBy != null) {
            request.parameter("keyBy", keyBy);
        }
        topics.forEach(topic -> request.parameter("topic", topic));
        headers.forEach((name, value) -> {
            // The JDK's client sends only ASCII, and trims; anything else goes in the form of RFC 8187.
            if (value.matches("[!-~]([ -~]*[!-~])?")) {
                request.header("Tamis-Header-" + name, value);
            } else {
                request.header("Tamis-Header-" + name + "*", "UTF-8''" + Request.escape(value));
            }
        });
        return request;
    }
}
