package dev.tamis.engine.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.engine.read.Events.Scalar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** Reads one JSON object into events. Jackson decodes a string only when asked, so a declined one is just skipped. */
final class JsonReader {
    /** Jackson bounds how many keys it remembers, but not their size. A fresh factory every so often does. */
    private static final long BYTES_PER_FACTORY = 16 << 20;

    private static final char[] NO_CHARACTERS = {};

    /** A shorter message has no string that is worth measuring before it is decoded. */
    private static final int LONG_BYTES = 256 << 10;

    private final ReadLimits limits;
    private JsonFactory factory = JsonSyntax.newFactory();
    private long bytesRead;

    JsonReader(ReadLimits limits) {
        this.limits = limits;
    }

    void readUtf8(byte[] bytes, Opening opening, Events events) {
        int start = opening.offset();
        int invalid = Utf8.firstInvalid(bytes, start);
        if (invalid >= 0) {
            throw opening.position()
                    .after(bytes, start, invalid)
                    .malformed(DecodingReader.invalid(opening.charset(), bytes[invalid]));
        }
        try (JsonParser parser = factory.createParser(bytes, start, bytes.length - start)) {
            report(
                    parser,
                    events,
                    bytes.length < LONG_BYTES ? null : quote -> stringLength(bytes, start + (int) quote));
        } catch (JsonProcessingException e) {
            long offset =
                    e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getByteOffset());
            throw refusal(e, opening.position().after(bytes, start, (int) Math.min(start + offset, bytes.length)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            wear(bytes.length);
        }
    }

    void read(ByteWindow input, Opening opening, Events events) {
        DecodingReader text = new DecodingReader(input, opening);
        try (JsonParser parser = factory.createParser(text)) {
            report(parser, events, null);
        } catch (JsonProcessingException e) {
            JsonLocation location = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            TextPosition position = opening.position().plus(location.getLineNr(), location.getColumnNr());
            String fault = text.fault();
            throw fault == null ? refusal(e, position) : position.malformed(fault);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            wear(BYTES_PER_FACTORY);
        }
    }

    /** Checks all of the text first, since events cannot be taken back. */
    boolean readIfJson(String text, Events events) {
        try (JsonParser check = factory.createParser(text)) {
            if (text.isBlank()) {
                return false;
            }
            skipValue(check, 0);
            if (check.nextToken() != null) {
                return false;
            }
            try (JsonParser parser = factory.createParser(text)) {
                reportValue(parser, events, null);
            }
            return true;
        } catch (IOException noJson) {
            return false;
        } finally {
            wear(text.length());
        }
    }

    private void wear(long bytes) {
        bytesRead += bytes;
        if (bytesRead >= BYTES_PER_FACTORY) {
            factory = JsonSyntax.newFactory();
            bytesRead = 0;
        }
    }

    /** Takes what tells the length of the string at a byte offset, if strings are to be measured. */
    private void report(JsonParser parser, Events events, @Nullable LongToIntFunction lengths) throws IOException {
        events.begin(Format.JSON);
        reportValue(parser, events, lengths);
        if (parser.nextToken() != null) {
            throw new Refusal(parser, "more follows the object, and a message is one JSON object", false);
        }
    }

    private void reportValue(JsonParser parser, Events events, @Nullable LongToIntFunction lengths) throws IOException {
        int depth = 0;
        do {
            JsonToken token = parser.nextToken();
            switch (token) {
                case FIELD_NAME -> {
                    if (!events.key(parser.currentName())) {
                        skipValue(parser, depth);
                    }
                }
                case START_OBJECT -> {
                    checkDepth(parser, ++depth);
                    events.startObject();
                }
                case START_ARRAY -> {
                    checkDepth(parser, ++depth);
                    events.startArray();
                }
                case END_OBJECT -> {
                    depth--;
                    events.endObject();
                }
                case END_ARRAY -> {
                    depth--;
                    events.endArray();
                }
                case VALUE_STRING -> string(parser, events, lengths);
                case VALUE_TRUE, VALUE_FALSE -> scalar(Scalar.BOOLEAN, parser, events);
                case VALUE_NULL -> scalar(Scalar.NULL, parser, events);
                default -> {
                    checkNumber(parser);
                    scalar(Scalar.NUMBER, parser, events);
                }
            }
        } while (depth > 0);
    }

    private static int stringLength(byte[] bytes, int quote) {
        int at = quote + 1;
        while (at < bytes.length && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        return at - quote;
    }

    private static void string(JsonParser parser, Events events, @Nullable LongToIntFunction lengths)
            throws IOException {
        if (events.wantsString()) {
            if (lengths != null) {
                events.expectString(
                        lengths.applyAsInt(parser.currentTokenLocation().getByteOffset()));
            }
            scalar(Scalar.STRING, parser, events);
        } else {
            events.scalar(Scalar.STRING, NO_CHARACTERS, 0, 0);
        }
    }

    private static void scalar(Scalar type, JsonParser parser, Events events) throws IOException {
        events.scalar(type, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
    }

    /** Applies the limits too: whether a message is accepted must not depend on who subscribes. */
    private void skipValue(JsonParser parser, int outerDepth) throws IOException {
        int depth = outerDepth;
        do {
            JsonToken token = parser.nextToken();
            if (token.isStructStart()) {
                checkDepth(parser, ++depth);
            } else if (token.isStructEnd()) {
                depth--;
            } else if (token.isNumeric()) {
                checkNumber(parser);
            }
        } while (depth > outerDepth);
    }

    private void checkDepth(JsonParser parser, int depth) throws Refusal {
        if (depth > limits.depth()) {
            throw new Refusal(parser, Limit.DEPTH.passed(limits.depth()), true);
        }
    }

    private void checkNumber(JsonParser parser) throws IOException {
        if (parser.getTextLength() > limits.numberLength()) {
            throw new Refusal(parser, Limit.NUMBER.passed(limits.numberLength()), true);
        }
    }

    private static MalformedInput refusal(JsonProcessingException e, TextPosition position) {
        return e instanceof Refusal ours
                ? new MalformedInput(position.line(), position.column(), ours.getOriginalMessage(), ours.overLimit)
                : position.malformed(JsonSyntax.reason(e));
    }

    /** Our objection to the current token, which is placed in the text as Jackson's own are. */
    private static final class Refusal extends JsonProcessingException {
        private final boolean overLimit;

        Refusal(JsonParser parser, String reason, boolean overLimit) {
            super(reason, parser.currentTokenLocation());
            this.overLimit = overLimit;
        }
    }
}
