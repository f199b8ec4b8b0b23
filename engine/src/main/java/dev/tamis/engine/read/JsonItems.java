package dev.tamis.engine.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts out the objects at a path within each object of a source, byte for byte. Jackson walks the outer object, so all
 * of it is checked. A small one is cut out first, so that a truncated line cannot run on into the next.
 */
final class JsonItems implements Pieces {
    private static final int SMALL_BYTES = 1 << 20;

    private final JsonCutter objects;
    private final List<Predicate<String>> keys;
    private final ReadLimits limits;
    private final JsonFactory factory;
    private final Trail trail;
    private @Nullable Walk walk;

    JsonItems(JsonCutter objects, List<Predicate<String>> keys, ReadLimits limits) {
        this.objects = objects;
        this.keys = keys;
        this.limits = limits;
        trail = objects.trail();
        factory = JsonSyntax.newFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.depth())
                        .maxNumberLength(limits.messageBytes())
                        .maxStringLength(limits.messageBytes())
                        .build());
    }

    @Override
    public @Nullable Piece next() {
        try {
            while (true) {
                if (walk == null) {
                    long start = objects.findObject();
                    if (start == ValueScan.NONE) {
                        return null;
                    }
                    walk = new Walk(start, objects.findEnd(SMALL_BYTES));
                }
                Piece item = walk.nextItem();
                if (item != null) {
                    return item;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The way through one outer object. It is also the parser's stream, and so knows which bytes may go. */
    private final class Walk extends InputStream {
        private final long start;
        private final long end;
        private final JsonParser parser;
        private long fed;
        private long itemStart = ValueScan.NONE;
        private int openObjects;

        /** Takes NONE for an end that is not known. */
        Walk(long start, long end) throws IOException {
            this.start = start;
            this.end = end;
            fed = start;
            parser = factory.createParser(this);
        }

        @Nullable
        Piece nextItem() throws IOException {
            try {
                return findItem();
            } catch (JsonProcessingException e) {
                long offset = offsetOf(Objects.requireNonNullElse(e.getLocation(), parser.currentLocation()));
                long stop = offsetOf(parser.currentLocation());
                TextPosition position = trail.moveTo(Math.min(offset, stop));
                finish(stop, true);
                if (!(e instanceof StreamConstraintsException)) {
                    throw position.malformed(JsonSyntax.reason(e));
                }
                throw e.getOriginalMessage().contains("nesting depth")
                        ? position.overLimit(Limit.DEPTH, limits.depth())
                        : position.overLimit(Limit.SIZE, limits.messageBytes());
            }
        }

        /** Every key off the path is skipped and arrays do not count, so the open objects tell the place on it. */
        private @Nullable Piece findItem() throws IOException {
            do {
                JsonToken token = parser.nextToken();
                if (token == JsonToken.START_OBJECT && openObjects == keys.size()) {
                    return cutItem();
                } else if (token == JsonToken.START_OBJECT) {
                    openObjects++;
                } else if (token == JsonToken.END_OBJECT) {
                    openObjects--;
                } else if (token == JsonToken.FIELD_NAME
                        && !keys.get(openObjects - 1).test(parser.currentName())) {
                    parser.nextToken();
                    parser.skipChildren();
                } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL && openObjects == keys.size()) {
                    throw trail.moveTo(offsetOf(parser.currentTokenLocation()))
                            .malformed("this item is no JSON object");
                }
            } while (openObjects > 0);
            finish(offsetOf(parser.currentLocation()), false);
            return null;
        }

        private Piece cutItem() throws IOException {
            long from = offsetOf(parser.currentTokenLocation());
            TextPosition position = trail.moveTo(from);
            itemStart = from;
            parser.skipChildren();
            itemStart = ValueScan.NONE;
            long to = offsetOf(parser.currentLocation());
            if (to - from > limits.messageBytes()) {
                throw position.overLimit(Limit.SIZE, limits.messageBytes());
            }
            return new Piece(trail.input().slice(from, to), position);
        }

        private void finish(long offset, boolean afterFault) throws IOException {
            if (end == ValueScan.NONE) {
                objects.resumeAt(offset, afterFault);
            }
            parser.close();
            walk = null;
        }

        private long offsetOf(JsonLocation location) {
            return Math.min(start + location.getByteOffset(), fed);
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int at, int length) {
            if (itemStart == ValueScan.NONE || fed - itemStart > limits.messageBytes()) {
                trail.moveTo(fed);
            }
            ByteWindow input = trail.input();
            int count = (int) Math.min(length, end == ValueScan.NONE ? input.available(fed) : end - fed);
            System.arraycopy(input.array(), input.index(fed), target, at, count);
            fed += count;
            return count == 0 ? -1 : count;
        }
    }
}
