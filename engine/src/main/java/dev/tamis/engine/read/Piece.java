package dev.tamis.engine.read;

import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One message's bytes, as cut from a source, with the line and column where they start there. It has yet to be read,
 * and may well be malformed.
 *
 * @param charset the encoding that came with the source, where it still applies to these bytes
 */
@SuppressWarnings("ArrayRecordComponent") // A carrier, as Payload is.
public record Piece(byte[] bytes, @Nullable Charset charset, long line, long column) {
    Piece(byte[] utf8, TextPosition start) {
        this(utf8, null, start.line(), start.column());
    }

    public Payload payload(Map<String, String> headers, Set<String> topics) {
        return new Payload(bytes, charset, headers, topics);
    }

    /** Returns a refusal of this piece with its position in the source. */
    public MalformedInput placeInSource(MalformedInput refusal) {
        TextPosition position = new TextPosition(line, column).plus(refusal.line(), refusal.column());
        return new MalformedInput(position.line(), position.column(), refusal.reason(), refusal.overLimit());
    }

    /** Returns the message decoded, without a byte-order mark or leading blanks. */
    public String text() {
        Opening opening = Opening.of(new ByteWindow(bytes), charset, Integer.MAX_VALUE);
        return new String(bytes, opening.offset(), bytes.length - opening.offset(), opening.charset());
    }

    /** Returns the same as {@link #text}, without a copy of it all. */
    public Reader reader() {
        Opening opening = Opening.of(new ByteWindow(bytes), charset, Integer.MAX_VALUE);
        return new InputStreamReader(
                new ByteArrayInputStream(bytes, opening.offset(), bytes.length - opening.offset()), opening.charset());
    }
}
