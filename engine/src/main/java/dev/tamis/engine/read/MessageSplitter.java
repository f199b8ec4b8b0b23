package dev.tamis.engine.read;

import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a source into messages: JSON objects in a sequence or an array, or XML documents. A stream may hold one document after
 * another, while an array of bytes is one. JSON comes out as UTF-8.
 * The limits bind each message, not the source, and a message is given as soon as its last byte has come. Not
 * thread-safe. It closes no stream.
 */
public final class MessageSplitter {
    private final ByteWindow input;
    private final @Nullable Charset charset;
    private final @Nullable ItemPath each;
    private final ReadLimits limits;
    private final boolean isStream;
    private @Nullable Pieces pieces;

    private MessageSplitter(ByteWindow input, @Nullable Charset charset, @Nullable ItemPath each, ReadLimits limits) {
        this.input = input;
        isStream = !input.isAtHand(0);
        this.charset = charset;
        this.each = each;
        this.limits = limits;
    }

    /** Takes the encoding that came with the bytes, as a request's {@code charset} does, or null to detect it. */
    public static MessageSplitter of(byte[] source, @Nullable Charset charset, ReadLimits limits) {
        return new MessageSplitter(new ByteWindow(source), charset, null, limits);
    }

    public static MessageSplitter of(InputStream source, ReadLimits limits) {
        return new MessageSplitter(new ByteWindow(source), null, null, limits);
    }

    /** Makes a message of each item at the path, and holds no more of the source than one item. */
    public static MessageSplitter each(ItemPath path, InputStream source, ReadLimits limits) {
        return new MessageSplitter(new ByteWindow(source), null, path, limits);
    }

    /**
     * Returns the next message, or null at the end. A piece is not checked: most faults show only when it is read.
     *
     * @throws MalformedInput for what cannot be a message, placed in the source; the next call goes on after it
     * @throws UncheckedIOException if the stream fails
     */
    public @Nullable Piece next() {
        if (pieces == null) {
            pieces = Pieces.NONE;
            Opening opening = Opening.of(input, charset, limits.messageBytes());
            if (opening.first() == '<' && !isStream) {
                return wholeDocument();
            }
            pieces = piecesAfter(opening);
        }
        return pieces.next();
    }

    private Pieces piecesAfter(Opening opening) {
        if (opening.first() == '<') {
            return new XmlDocuments(input, opening, each, limits);
        }
        JsonCutter objects = opening.isUtf8()
                ? new JsonCutter(input, opening.offset(), opening.position(), limits)
                : new JsonCutter(
                        new ByteWindow(new Utf8Transcoder(new DecodingReader(input, opening))),
                        0,
                        opening.position(),
                        limits);
        if (each == null || opening.first() == ByteWindow.END) {
            return objects;
        }
        if (each.keys().isEmpty()) {
            throw opening.position().malformed("this is no XML, and the path " + each + " finds items only in XML");
        }
        return new JsonItems(objects, each.keys(), limits);
    }

    private Piece wholeDocument() {
        if (input.at(limits.messageBytes()) != ByteWindow.END) {
            throw TextPosition.START.overLimit(Limit.SIZE, limits.messageBytes());
        }
        return new Piece(input.slice(0, input.available(0)), charset, 1, 1);
    }
}
