package dev.tamis.broker;

import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.Piece;
import java.io.Reader;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message as it was published, except that JSON is always in UTF-8. It has an origin if it came over a link. */
public record StoredMessage(
        long id,
        Instant publishedAt,
        Format format,
        Payload payload,
        @Nullable Origin origin) {
    public StoredMessage(long id, Instant publishedAt, Format format, Payload payload) {
        this(id, publishedAt, format, payload, null);
    }

    public String text() {
        return new Piece(payload.bytes(), payload.charset(), 1, 1).text();
    }

    public Reader reader() {
        return new Piece(payload.bytes(), payload.charset(), 1, 1).reader();
    }

    public long size() {
        return sizeOf(payload);
    }

    /** Returns about how many bytes a message has, with its headers and topics. */
    public static long sizeOf(Payload payload) {
        long size = payload.bytes().length;
        for (Map.Entry<String, String> header : payload.headers().entrySet()) {
            size += header.getKey().length() + header.getValue().length();
        }
        for (String topic : payload.topics()) {
            size += topic.length();
        }
        return size;
    }
}
