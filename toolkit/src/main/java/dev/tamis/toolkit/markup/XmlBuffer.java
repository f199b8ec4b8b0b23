package dev.tamis.toolkit.markup;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** A growing stretch of written XML. Offsets count from the first byte ever written, so they outlast a discard. */
public final class XmlBuffer {
    private static final int BATCH = 1024;
    /** In bytes: the reference to the line separator. */
    private static final int LONGEST_CHARACTER = 8;

    private static final char LINE_SEPARATOR = 0x2028;

    private final byte[][] verbatim;
    private final byte[][] text;
    private final byte[][] attribute;
    private final char[] batch = new char[BATCH];
    private byte[] bytes = new byte[2 * BATCH * LONGEST_CHARACTER];
    private int length;
    private long base;
    private boolean inStartTag;
    /** The parser may cut a text between the halves of a pair. */
    private char highSurrogate;

    private XmlBuffer(boolean inJson) {
        verbatim = XmlEscapes.verbatim(inJson);
        text = XmlEscapes.text(inJson);
        attribute = XmlEscapes.attribute(inJson);
    }

    public static XmlBuffer plain() {
        return new XmlBuffer(false);
    }

    /** Returns one that also escapes everything for JSON, in the same pass. */
    public static XmlBuffer inJsonString() {
        return new XmlBuffer(true);
    }

    /** Starts a tag, which stays open for namespaces and attributes. */
    public void startElement(@Nullable String prefix, String name) {
        endStartTag();
        put('<');
        name(prefix, name);
        inStartTag = true;
    }

    public void namespace(@Nullable String prefix, @Nullable String uri) {
        boolean isDefault = prefix == null || prefix.isEmpty();
        attribute(isDefault ? null : "xmlns", prefix == null || isDefault ? "xmlns" : prefix, uri == null ? "" : uri);
    }

    public void attribute(XMLStreamReader element, int index) {
        attribute(
                element.getAttributePrefix(index),
                element.getAttributeLocalName(index),
                element.getAttributeValue(index));
    }

    private void attribute(@Nullable String prefix, String name, String value) {
        put(' ');
        name(prefix, name);
        verbatim("=\"");
        write(value, attribute);
        verbatim("\"");
    }

    public void endElement(@Nullable String prefix, String name) {
        if (inStartTag) {
            inStartTag = false;
            put('/');
        } else {
            put('<');
            put('/');
            name(prefix, name);
        }
        put('>');
    }

    public void text(char[] characters, int start, int count) {
        endStartTag();
        write(characters, start, start + count, text);
    }

    /** Writes the current event, which is a comment or a processing instruction. */
    public void remark(XMLStreamReader event) {
        if (event.getEventType() == XMLStreamReader.COMMENT) {
            comment(event.getText());
        } else {
            String data = Objects.requireNonNullElse(event.getPIData(), "");
            endStartTag();
            verbatim("<?" + event.getPITarget() + (data.isEmpty() ? "" : " ") + data + "?>");
        }
    }

    public void comment(String content) {
        endStartTag();
        verbatim("<!--" + content + "-->");
    }

    /** Writes characters with no escaping for XML. */
    public void verbatim(String characters) {
        write(characters, verbatim);
    }

    public void verbatim(char[] characters, int start, int count) {
        write(characters, start, start + count, verbatim);
    }

    /** Returns the offset of the next byte. */
    public long end() {
        return base + length;
    }

    /** Returns how many bytes are held. */
    public int size() {
        return length;
    }

    /** Returns the head, followed by all that was written from the offset on. */
    public byte[] joined(byte[] head, long from) {
        int count = (int) (end() - from);
        byte[] joined = Arrays.copyOf(head, head.length + count);
        System.arraycopy(bytes, (int) (from - base), joined, head.length, count);
        return joined;
    }

    public void copyTo(OutputStream out, long from) throws IOException {
        out.write(bytes, (int) (from - base), (int) (end() - from));
    }

    /** Writes out all that is held, and discards it. */
    public void drainTo(OutputStream out) throws IOException {
        copyTo(out, base);
        discardBefore(end());
    }

    public void discardBefore(long offset) {
        int count = (int) (offset - base);
        if (count > 0) {
            length -= count;
            base = offset;
            System.arraycopy(bytes, count, bytes, 0, length);
        }
    }

    /** Discards everything, an unfinished tag too. */
    public void clear() {
        base += length;
        length = 0;
        inStartTag = false;
    }

    private void endStartTag() {
        if (inStartTag) {
            inStartTag = false;
            put('>');
        }
    }

    private void name(@Nullable String prefix, String name) {
        if (prefix != null && !prefix.isEmpty()) {
            verbatim(prefix);
            put(':');
        }
        verbatim(name);
    }

    private void put(char ascii) {
        reserve(1);
        bytes[length++] = (byte) ascii;
    }

    private void write(String characters, byte[][] escapes) {
        for (int from = writePlain(characters, escapes); from < characters.length(); from += BATCH) {
            int count = Math.min(BATCH, characters.length() - from);
            characters.getChars(from, from + count, batch, 0);
            writeBatch(batch, 0, count, escapes);
        }
    }

    private void write(char[] characters, int from, int to, byte[][] escapes) {
        for (int start = from; start < to; start += BATCH) {
            writeBatch(characters, start, Math.min(to, start + BATCH), escapes);
        }
    }

    private void writeBatch(char[] characters, int from, int to, byte[][] escapes) {
        reserve((to - from) * LONGEST_CHARACTER);
        int next = from;
        while (next < to) {
            next = writePlain(characters, next, to, escapes);
            if (next < to) {
                writeOther(characters[next++], escapes);
            }
        }
    }

    /** Copies a run of characters that stand for themselves in one byte each, and returns where it ends. */
    private int writePlain(char[] characters, int from, int to, byte[][] escapes) {
        byte[] target = bytes;
        int shift = length - from;
        int i = from;
        for (; i < to; i++) {
            char c = characters[i];
            if (c >= escapes.length || escapes[c] != null) {
                break;
            }
            target[i + shift] = (byte) c;
        }
        length = i + shift;
        return i;
    }

    /** The same from the start of a string. Names and most values are short, and end with that. */
    private int writePlain(String characters, byte[][] escapes) {
        int most = Math.min(characters.length(), BATCH);
        reserve(most);
        byte[] target = bytes;
        int start = length;
        int i = 0;
        for (; i < most; i++) {
            char c = characters.charAt(i);
            if (c >= escapes.length || escapes[c] != null) {
                break;
            }
            target[start + i] = (byte) c;
        }
        length = start + i;
        return i;
    }

    private void writeOther(char c, byte[][] escapes) {
        if (c < escapes.length) {
            for (byte b : escapes[c]) {
                bytes[length++] = b;
            }
        } else if (c == LINE_SEPARATOR && escapes != verbatim) {
            "&#x2028;".chars().forEach(ascii -> bytes[length++] = (byte) ascii);
        } else if (Character.isHighSurrogate(c)) {
            highSurrogate = c;
        } else {
            encode(Character.isLowSurrogate(c) ? Character.toCodePoint(highSurrogate, c) : c);
        }
    }

    private void encode(int point) {
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        bytes[length++] = (byte) ((0xFF80 >> following) | (point >> (6 * following)));
        for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
            bytes[length++] = (byte) (0x80 | ((point >> shift) & 0x3F));
        }
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, length + length / 2 + count);
        }
    }
}
