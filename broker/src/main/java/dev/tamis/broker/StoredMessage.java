package dev.tamis.broker;

import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import java.io.Reader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message as it was published, except that JSON is always in UTF-8. It has an origin if it came over a link. */
public record StoredMessage(
        long id,
        Instant publishedAt,
        Format format,
        Payload payload,
        @Nullable Origin origin,
        @Nullable MessageKey key) {
    public StoredMessage(long id, Instant publishedAt, Format format, Payload payload) {
        this(id, publishedAt, format, payload, null, null);
    }

    /** Returns this as it is matched: after these messages, the nearest first. */
    public StoredMessage after(List<StoredMessage> previous) {
        return previous.isEmpty()
                ? this
                : new StoredMessage(id, publishedAt, format, chain(payload, previous), origin, key);
    }

    /** Returns a message's payload after these messages, the nearest first. */
    public static Payload chain(Payload message, List<StoredMessage> previous) {
        return previous.isEmpty()
                ? message
                : message.after(chain(previous.get(0).payload, previous.subList(1, previous.size())));
    }

    public String text() {
        return new Piece(payload.bytes(), payload.charset(), 1, 1).text();
    }

    public Reader reader() {
        return new Piece(payload.bytes(), payload.charset(), 1, 1).reader();
    }

    public long size() {
        return sizeOf(payload) + (key == null ? 0 : key.text().length());
    }

    /** Returns about how many bytes a message has, with its headers, topics and any previous messages. */
    public static long sizeOf(Payload payload) {
        long size = payload.bytes().length + (payload.previous() == null ? 0 : sizeOf(payload.previous()));
        for (Map.Entry<String, String> header : payload.headers().entrySet()) {
            size += header.getKey().length() + header.getValue().length();
        }
        for (String topic : payload.topics()) {
            size += topic.length();
        }
        return size;
    }
}
