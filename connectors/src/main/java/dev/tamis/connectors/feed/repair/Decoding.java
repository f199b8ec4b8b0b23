package dev.tamis.connectors.feed.repair;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a document whose labels may lie. The bytes outrank them where they can: hardly any text in another encoding is
 * valid UTF-8 by chance. Then comes the declaration, since the {@code charset} of a response is often a server's default.
 */
public final class Decoding {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final Pattern DECLARED = Pattern.compile("<\\?xml[^>]{0,100}?encoding\\s*=\\s*[\"']([\\w.:-]+)");
    private static final int HEAD_BYTES = 4_096;

    /** Text in another encoding has more faults, when it is read as UTF-8, than characters that come out by chance. */
    private static final int GOOD_TO_BAD = 4;

    private Decoding() {}

    /** Returns the charset of that name, if there is one. */
    public static Optional<Charset> named(String name) {
        try {
            return Optional.of(Charset.forName(name));
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    /** Returns the text without a byte-order mark. */
    public static String text(byte[] bytes, @Nullable Charset served, Set<Defect> damage) {
        Charset wide = wide(bytes);
        String text = wide != null ? new String(bytes, wide) : narrow(bytes, served, damage);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static String narrow(byte[] bytes, @Nullable Charset served, Set<Defect> damage) {
        Matcher declaration = DECLARED.matcher(new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1));
        Stream<Charset> declared = declaration.find() ? named(declaration.group(1)).stream() : Stream.empty();
        List<Charset> labels = Stream.concat(declared, Stream.ofNullable(served))
                .filter(label ->
                        !label.name().contains("UTF-16") && !label.name().contains("UTF-32"))
                .map(Decoding::superset)
                .toList();
        if (isDamagedUtf8(bytes)) {
            damage.add(Defect.ENCODING);
            return mixed(bytes);
        }
        // Escape-based encodings such as ISO-2022-JP use only the bytes of ASCII.
        boolean ascii = IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= 0);
        for (Charset charset : Stream.concat(Stream.ofNullable(ascii ? null : UTF_8), labels.stream())
                .toList()) {
            String text = strictly(bytes, charset);
            if (text != null) {
                if (!labels.isEmpty() && !labels.contains(charset)) {
                    damage.add(Defect.ENCODING);
                }
                return text;
            }
        }
        if (!ascii) {
            damage.add(Defect.ENCODING);
        }
        Charset label = labels.stream()
                .filter(other -> !other.equals(UTF_8))
                .findFirst()
                .orElse(null);
        return label == null ? mixed(bytes) : new String(bytes, label);
    }

    /** A summary that was cut within a character must not put the whole feed into the encoding of a wrong label. */
    private static boolean isDamagedUtf8(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        long bad = text.chars().filter(c -> c == '\uFFFD').count();
        long good = text.chars().filter(c -> c > 0x7F).count() - bad;
        return bad > 0 && good >= GOOD_TO_BAD * bad && strictly(bytes, UTF_8) == null;
    }

    /** Tells UTF-16 and UTF-32 by their mark, or by the zero bytes of a first character that is ASCII. */
    private static @Nullable Charset wide(byte[] bytes) {
        if (bytes.length < Integer.BYTES) {
            return null;
        }
        int first = ByteBuffer.wrap(bytes).getInt();
        if (first >>> 16 == 0 || (first & 0xFFFF) == 0) {
            return Charset.forName(first >>> 16 == 0 ? "UTF-32BE" : "UTF-32LE");
        } else if (first >>> 16 == 0xFEFF || bytes[0] == 0) {
            return UTF_16BE;
        }
        return first >>> 16 == 0xFFFE || bytes[1] == 0 ? UTF_16LE : null;
    }

    /** Returns what browsers read under the label, which is what its writers mean by it. */
    private static Charset superset(Charset label) {
        if (label.equals(ISO_8859_1) || label.equals(US_ASCII)) {
            return WINDOWS_1252;
        }
        return switch (label.name()) {
            case "GB2312", "GBK" -> named("GB18030").orElse(label);
            case "Shift_JIS" -> named("windows-31j").orElse(label);
            case "EUC-KR" -> named("x-windows-949").orElse(label);
            default -> label;
        };
    }

    /** Returns null if the bytes are not in the encoding. A last character that is cut off is dropped. */
    private static @Nullable String strictly(byte[] bytes, Charset charset) {
        CharsetDecoder decoder = charset.newDecoder();
        CharBuffer text = CharBuffer.allocate((int) (bytes.length * decoder.maxCharsPerByte()) + 1);
        return decoder.decode(ByteBuffer.wrap(bytes), text, false).isError()
                ? null
                : text.flip().toString();
    }

    /** Reads UTF-8 wherever it is that, and Windows-1252 elsewhere: a feed may be pasted together from both. */
    private static String mixed(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer source = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        while (decoder.decode(source, text, true).isError()) {
            text.put(new String(new byte[] {source.get()}, WINDOWS_1252));
        }
        return text.flip().toString();
    }
}
