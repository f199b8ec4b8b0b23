package dev.tamis.engine.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first bytes of an input tell: its encoding, and its first character that is not blank.
 *
 * <p>As in RFC 7303, a byte-order mark outranks a charset given from outside, and that outranks the XML declaration.
 * Since the first character is ASCII, its zero bytes tell UTF-16 and UTF-32 as surely as a mark does.
 *
 * @param first that character, or {@link ByteWindow#END}
 * @param offset where it is in the bytes
 * @param position where it is in the text
 */
record Opening(Charset charset, int first, int offset, TextPosition position) {
    private static final Charset UTF_32BE = Charset.forName("UTF-32BE");
    private static final Charset UTF_32LE = Charset.forName("UTF-32LE");
    private static final Pattern DECLARED = Pattern.compile("\\sencoding\\s*=\\s*[\"']([^\"']*)[\"']");
    private static final int LONGEST_DECLARATION = 1024;

    /** Releases nothing. More blanks than a message may have bytes are over the limit. */
    static Opening of(ByteWindow input, @Nullable Charset given, int messageBytes) {
        if (input.at(0) == 0x4C && input.at(1) == 0x6F) {
            return ebcdic(input, given);
        }
        Charset evident = evident(input);
        int width = evident == null || evident == UTF_8 ? 1 : evident == UTF_16BE || evident == UTF_16LE ? 2 : 4;
        boolean bigEndian = evident == UTF_16BE || evident == UTF_32BE;
        int offset = evident == UTF_8 ? 3 : unit(input, 0, width, bigEndian) == 0xFEFF ? width : 0;
        TextPosition position = TextPosition.START;
        int first = unit(input, offset, width, bigEndian);
        while (isBlank(first)) {
            position = first == '\n' ? position.plus(2, 1) : position.plus(1, 2);
            offset += width;
            if (offset > messageBytes) {
                throw TextPosition.START.overLimit(Limit.SIZE, messageBytes);
            }
            first = unit(input, offset, width, bigEndian);
        }
        if (evident != null) {
            return new Opening(evident, first, offset, position);
        }
        Charset named = given == null && first == '<' && input.at(offset + 1L) == '?'
                ? declared(input, offset, ISO_8859_1, position)
                : given;
        // A label of UTF-16 on single bytes is what a program writes that built the text in memory first.
        return new Opening(named == null || isWide(named) ? UTF_8 : named, first, offset, position);
    }

    static boolean isBlank(int character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    /** Names a character, or a byte, that starts no message. */
    static String describe(int first) {
        if (first == '[') {
            return "an array";
        }
        String name = first > ' ' && first < 0x7F ? "'" + (char) first + "'" : "0x%02X".formatted(first);
        String slip = Slips.of(first);
        return slip == null ? name : name + ": " + slip;
    }

    boolean isUtf8() {
        return charset.equals(UTF_8);
    }

    private static @Nullable Charset evident(ByteWindow input) {
        int first = input.at(0);
        int second = input.at(1);
        if (first == 0xEF && second == 0xBB && input.at(2) == 0xBF) {
            return UTF_8;
        }
        if (first == 0 || (first == 0xFE && second == 0xFF)) {
            return second == 0 ? UTF_32BE : UTF_16BE;
        }
        if (second == 0 || (first == 0xFF && second == 0xFE)) {
            return input.at(2) == 0 && input.at(3) == 0 ? UTF_32LE : UTF_16LE;
        }
        return null;
    }

    static int unit(ByteWindow input, long offset, int width, boolean bigEndian) {
        int unit = 0;
        for (int i = 0; i < width; i++) {
            int next = input.at(offset + i);
            if (next == ByteWindow.END) {
                return i == 0 ? ByteWindow.END : 0xFFFD;
            }
            unit = bigEndian ? (unit << 8) | next : unit | (next << (8 * i));
        }
        return unit < 0 ? 0xFFFD : unit;
    }

    private static boolean isWide(Charset charset) {
        return charset != UTF_8
                && (charset.name().contains("UTF-16") || charset.name().contains("UTF-32"));
    }

    private static Opening ebcdic(ByteWindow input, @Nullable Charset given) {
        if (input.at(2) != 0xA7) {
            return new Opening(UTF_8, 'L', 0, TextPosition.START);
        }
        Charset family = named("IBM037", TextPosition.START);
        Charset charset = given != null ? given : declared(input, 0, family, TextPosition.START);
        return new Opening(charset == null ? family : charset, '<', 0, TextPosition.START);
    }

    private static @Nullable Charset declared(ByteWindow input, long offset, Charset family, TextPosition position) {
        int close = family == ISO_8859_1 ? '>' : 0x6E;
        int length = 0;
        while (length < LONGEST_DECLARATION
                && input.at(offset + length) != close
                && input.at(offset + length) != ByteWindow.END) {
            length++;
        }
        String declaration = new String(input.array(), input.index(offset), length, family);
        if (!declaration.startsWith("<?xml") || length < 6 || !isBlank(declaration.charAt(5))) {
            return null;
        }
        // Nearly every declaration says this, and the pattern would cost as much as parsing a small message.
        if (declaration.contains("\"UTF-8\"") || declaration.contains("\"utf-8\"")) {
            return UTF_8;
        }
        Matcher encoding = DECLARED.matcher(declaration);
        return encoding.find() ? named(encoding.group(1), position.plus(1, encoding.start(1) + 1L)) : null;
    }

    private static Charset named(String name, TextPosition position) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw position.malformed("unknown encoding '" + name + "'");
        }
    }
}
