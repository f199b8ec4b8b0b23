package dev.tamis;

import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.PlainJson;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object or one XML document, with its headers and topics. The content tells which. It is immutable. */
public final class Message {
    private final Payload payload;

    private Message(Payload payload) {
        this.payload = payload;
    }

    /** Returns the message in these bytes, whose encoding is detected. They are not copied, and must not change. */
    public static Message of(byte[] bytes) {
        return new Message(Payload.of(Objects.requireNonNull(bytes, "bytes")));
    }

    /** Returns the message in this text. An encoding that it declares is ignored. */
    public static Message of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8)).withCharset(StandardCharsets.UTF_8);
    }

    /**
     * Returns the JSON message with these members, as they are now. A value is a string, a number, a boolean, a
     * collection or map of those, or null. A {@code double} stands for the decimal that it prints as.
     *
     * @throws IllegalArgumentException if a value has no form in JSON, or nests deeper than 1,000 levels
     */
    public static Message of(Map<String, ? extends @Nullable Object> members) {
        return of(PlainJson.write(Objects.requireNonNull(members, "members")));
    }

    /** Returns this message with an encoding that is known from outside it, such as a request's {@code charset}. */
    public Message withCharset(Charset charset) {
        return new Message(new Payload(
                payload.bytes(),
                Objects.requireNonNull(charset, "charset"),
                payload.headers(),
                payload.topics(),
                payload.previous()));
    }

    /** Returns this message with the header set. Names are the same in any letter case. */
    public Message withHeader(String name, String value) {
        Map<String, String> headers = new HashMap<>(payload.headers());
        headers.put(name.toLowerCase(Locale.ROOT), Objects.requireNonNull(value, "value"));
        return new Message(
                new Payload(payload.bytes(), payload.charset(), headers, payload.topics(), payload.previous()));
    }

    /** Returns this message with one more topic. */
    public Message withTopic(String topic) {
        Set<String> topics = new HashSet<>(payload.topics());
        topics.add(Objects.requireNonNull(topic, "topic"));
        return new Message(
                new Payload(payload.bytes(), payload.charset(), payload.headers(), topics, payload.previous()));
    }

    /**
     * Returns this message together with the one before it about the same thing, or with null, without any. {@code
     * previous(path)} reads that one, and {@link Subscription#onEnter} and {@link Subscription#onLeave} match it too.
     * It keeps its own previous message and none before that, so a chain of calls holds at most three.
     */
    public Message withPrevious(@Nullable Message previous) {
        return new Message(payload.after(previous == null ? null : previous.payload));
    }

    Payload payload() {
        return payload;
    }
}
