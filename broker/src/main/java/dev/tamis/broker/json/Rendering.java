package dev.tamis.broker.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/**
 * An answer that is written once and then taken in pieces. A long text in it is not copied, but escaped piece by piece
 * as it is taken, so a reader of a large message holds one piece however slowly it reads.
 */
public final class Rendering extends OutputStream {
    /** From about this size on, a text is worth {@linkplain #defer deferring}. */
    public static final int PIECE_BYTES = 64 << 10;

    private static final int PIECE_CHARACTERS = 32 << 10;

    private sealed interface Part {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Made(byte[] bytes) implements Part {}

    private record Deferred(Reader text, UnaryOperator<String> escape) implements Part {}

    private final Deque<Part> parts = new ArrayDeque<>(2);
    private final ByteArrayOutputStream open = new ByteArrayOutputStream(256);
    private long written;
    private boolean defers;

    public static Rendering of(Json.Content content) {
        Rendering rendering = new Rendering();
        try (JsonGenerator json = Json.FACTORY.createGenerator(rendering)) {
            content.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rendering;
    }

    @Override
    public void write(int value) {
        open.write(value);
        wrote(1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        open.write(bytes, start, length);
        wrote(length);
    }

    /** Adds bytes that nobody changes afterwards. Many of them are not copied. */
    public void append(byte[] bytes) {
        if (bytes.length < PIECE_BYTES / 4) {
            write(bytes, 0, bytes.length);
        } else {
            seal();
            parts.add(new Made(bytes));
            written += bytes.length;
        }
    }

    /** Adds a text, in UTF-8. The escape gets its pieces in order, and none ends within a character. */
    public void defer(Reader text, UnaryOperator<String> escape) {
        seal();
        parts.add(new Deferred(text, escape));
        defers = true;
    }

    /** Returns the bytes that it holds of its own. */
    public long written() {
        return written;
    }

    /** Returns its whole length, unless that depends on a deferred text. */
    public OptionalLong length() {
        return defers ? OptionalLong.empty() : OptionalLong.of(written);
    }

    public boolean hasNext() {
        return !parts.isEmpty() || open.size() > 0;
    }

    /** Takes a piece, which may be empty. */
    public byte[] next() {
        if (parts.isEmpty()) {
            seal();
        }
        Part part = parts.remove();
        if (part instanceof Made made) {
            return made.bytes();
        }
        Deferred deferred = (Deferred) part;
        String piece = read(deferred.text());
        if (!piece.isEmpty()) {
            parts.addFirst(deferred);
        }
        return deferred.escape().apply(piece).getBytes(StandardCharsets.UTF_8);
    }

    /** Takes all pieces as one. */
    public byte[] whole() {
        List<byte[]> pieces = new ArrayList<>();
        while (hasNext()) {
            pieces.add(next());
        }
        ByteBuffer whole = ByteBuffer.allocate(
                pieces.stream().mapToInt(piece -> piece.length).sum());
        pieces.forEach(whole::put);
        return whole.array();
    }

    private void wrote(int bytes) {
        written += bytes;
        if (open.size() >= PIECE_BYTES) {
            seal();
        }
    }

    private void seal() {
        if (open.size() > 0) {
            parts.add(new Made(open.toByteArray()));
            open.reset();
        }
    }

    private static String read(Reader text) {
        try {
            char[] piece = new char[PIECE_CHARACTERS + 1];
            int count = Math.max(0, text.read(piece, 0, PIECE_CHARACTERS));
            if (count > 0 && Character.isHighSurrogate(piece[count - 1])) {
                count += Math.max(0, text.read(piece, count, 1));
            }
            return new String(piece, 0, count);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
