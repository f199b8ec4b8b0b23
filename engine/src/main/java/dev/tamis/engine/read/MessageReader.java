package dev.tamis.engine.read;

import org.jspecify.annotations.Nullable;

/**
 * Reads one message, a JSON object or an XML document, into {@link Events}. Not thread-safe: each matching thread
 * keeps its own, and shares nothing with the others. After a refusal the events stop short, and the reader is as good
 * as new.
 */
public final class MessageReader {
    private final ReadLimits limits;

    // Made when first needed: loading a parser that is never used would slow every start.
    private @Nullable JsonReader json;
    private @Nullable XmlReader xml;

    public MessageReader(ReadLimits limits) {
        this.limits = limits;
    }

    /** Returns the message's format, or throws {@link MalformedInput}. */
    public Format read(Payload payload, Events events) {
        byte[] bytes = payload.bytes();
        if (bytes.length > limits.messageBytes()) {
            throw TextPosition.START.overLimit(Limit.SIZE, limits.messageBytes());
        }
        ByteWindow input = new ByteWindow(bytes);
        Opening opening = Opening.of(input, payload.charset(), limits.messageBytes());
        if (opening.first() == '{' && opening.isUtf8()) {
            json().readUtf8(bytes, opening, events);
            return Format.JSON;
        }
        return read(input, opening, events);
    }

    /** Reports a text that is any one JSON value within the limits, with no {@code begin}. Returns whether it was. */
    public boolean readIfJson(String text, Events events) {
        return json().readIfJson(text, events);
    }

    Format read(ByteWindow input, Opening opening, Events events) {
        switch (opening.first()) {
            case '{' -> {
                json().read(input, opening, events);
                return Format.JSON;
            }
            case '<' -> {
                xml().read(input, opening, events);
                return Format.XML;
            }
            case ByteWindow.END -> throw opening.position().malformed("the message is empty");
            default ->
                throw opening.position()
                        .malformed("expected a JSON object or an XML document, but found "
                                + Opening.describe(opening.first()));
        }
    }

    private JsonReader json() {
        if (json == null) {
            json = new JsonReader(limits);
        }
        return json;
    }

    private XmlReader xml() {
        if (xml == null) {
            xml = new XmlReader(limits);
        }
        return xml;
    }
}
