package dev.tamis.engine.read;

import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the bytes of one XML document after another, as a stream that ends with each.
 *
 * <p>It checks nothing, and counts only the tags that have the root's name, so a fault within a document cannot make a
 * message of a part of it. After the root, the next document starts at a tag, a DOCTYPE or a byte-order mark. An XML
 * declaration starts one anywhere, so a document that was cut short costs only itself.
 */
final class XmlCutter extends InputStream {
    /** Names that agree in so many characters count as one. */
    private static final int LONGEST_NAME = 1_024;

    private enum Tag {
        NONE,
        ROOT_START,
        ROOT_END,
        /** A DOCTYPE up to its internal subset, or a declaration in that. */
        DECLARATION
    }

    private final ByteWindow input;
    private final int width;
    private final boolean bigEndian;
    private final boolean isCuttable;

    private long served;
    private long scanned;
    private TextPosition position = TextPosition.START;
    private boolean begun;
    private boolean ended;
    private boolean between;

    private String root = "";
    private boolean declared;
    private int depth;
    private boolean closed;

    private Tag tag = Tag.NONE;
    private int quote;
    private int previous;

    /** What ends the comment, CDATA section or processing instruction that is open, if any is. */
    private String terminator = "";

    XmlCutter(ByteWindow input, Opening opening) {
        this.input = input;
        String encoding = opening.charset().name();
        width = encoding.startsWith("UTF-16") ? 2 : encoding.startsWith("UTF-32") ? 4 : 1;
        bigEndian = encoding.endsWith("BE");
        // In EBCDIC, and in encodings that shift, a byte does not tell whether it is markup.
        isCuttable = Opening.unit(input, opening.offset(), width, bigEndian) == '<' && !encoding.contains("2022");
    }

    /** Passes over what is left of the current document, and returns where the next starts, or null if there is none. */
    @Nullable
    TextPosition nextDocument() {
        if (begun) {
            discard();
            between = true;
            ended = false;
            discard();
        }
        begun = true;
        between = false;
        ended = false;
        root = "";
        declared = false;
        depth = 0;
        closed = false;
        tag = Tag.NONE;
        quote = 0;
        return peek(0) == ByteWindow.END ? null : position;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int at, int length) {
        scan(length);
        int count = (int) Math.min(length, scanned - served);
        System.arraycopy(input.array(), input.index(served), target, at, count);
        served += count;
        input.release(served);
        return count == 0 && length > 0 ? -1 : count;
    }

    private void discard() {
        do {
            scan(1 << 16);
            served = scanned;
            input.release(served);
        } while (!ended);
    }

    /** Finds about so many bytes of the document, and waits for input only if it has none. */
    private void scan(int wanted) {
        long from = scanned;
        while (!ended && scanned - served < wanted && (scanned == served || input.isAtHand(scanned))) {
            ended = !advance();
        }
        if (width == 1) {
            position = position.after(input.array(), input.index(from), input.index(scanned));
        }
        for (long at = from; width > 1 && at < scanned; at += width) {
            position = Opening.unit(input, at, width, bigEndian) == '\n' ? position.plus(2, 1) : position.plus(1, 2);
        }
    }

    /** Takes some of the document, or returns false at its end. */
    private boolean advance() {
        boolean isBetweenMarkup = terminator.isEmpty() && tag == Tag.NONE;
        if (closed && isBetweenMarkup && !between && previous == '\n' && input.mayWaitFor(scanned)) {
            // A pipe may stay silent for long, and then no comment is waited for.
            return false;
        }
        int next = peek(0);
        if (next == ByteWindow.END) {
            return false;
        } else if (!isCuttable) {
            scanned += input.available(scanned);
        } else if (!terminator.isEmpty()) {
            boolean ends = isNext(terminator);
            skipUnits(ends ? terminator.length() : 1);
            terminator = ends ? "" : terminator;
        } else if (next == '<' && !(tag == Tag.DECLARATION && quote != 0)) {
            return markup();
        } else if (tag != Tag.NONE) {
            withinTag(next);
        } else if (!closed) {
            skipText();
        } else if (next == 0xFEFF || isNext("\u00EF\u00BB\u00BF") || (between && !Opening.isBlank(next))) {
            return false;
        } else {
            skipUnits(1);
        }
        return true;
    }

    private boolean markup() {
        int second = peek(1);
        tag = Tag.NONE;
        quote = 0;
        if (second == '?') {
            boolean isDeclaration = isNext("<?xml") && Opening.isBlank(peek(5));
            if (isDeclaration && (declared || !root.isEmpty())) {
                return false;
            }
            declared |= isDeclaration;
            open("<?", "?>");
        } else if (second == '!' && isNext("<!--")) {
            open("<!--", "-->");
        } else if (second == '!' && isNext("<![CDATA[")) {
            open("<![CDATA[", "]]>");
        } else if (closed && (second != '/' || between)) {
            return false;
        } else {
            if (second == '!') {
                tag = Tag.DECLARATION;
            } else if (second == '/') {
                tag = isRootAt(2) ? Tag.ROOT_END : Tag.NONE;
            } else {
                root = root.isEmpty() ? name() : root;
                tag = isRootAt(1) ? Tag.ROOT_START : Tag.NONE;
            }
            skipUnits(1);
        }
        return true;
    }

    private void open(String opener, String closer) {
        skipUnits(opener.length());
        terminator = closer;
    }

    private void withinTag(int next) {
        if (quote != 0 || next == '"' || next == '\'') {
            quote = quote == 0 ? next : quote == next ? 0 : quote;
        } else if (tag == Tag.DECLARATION && (next == '>' || next == '[')) {
            tag = Tag.NONE;
        } else if (next == '>') {
            depth += tag == Tag.ROOT_END ? -1 : previous == '/' ? 0 : 1;
            closed = depth <= 0;
            tag = Tag.NONE;
        }
        skipUnits(1);
    }

    /** Nearly all bytes pass through this loop: other tags than the root's are only text here. */
    private void skipText() {
        skipUnits(1);
        if (width == 1 && input.isAtHand(scanned)) {
            byte[] bytes = input.array();
            int from = input.index(scanned);
            int to = from;
            for (int end = from + input.available(scanned); to < end && bytes[to] != '<'; ) {
                to++;
            }
            scanned += to - from;
        }
    }

    private String name() {
        StringBuilder name = new StringBuilder();
        while (name.length() < LONGEST_NAME && !endsName(peek(1 + name.length()))) {
            name.append((char) peek(1 + name.length()));
        }
        return name.toString();
    }

    private boolean isRootAt(int ahead) {
        return !root.isEmpty()
                && isAt(ahead, root)
                && (root.length() == LONGEST_NAME || endsName(peek(ahead + root.length())));
    }

    private static boolean endsName(int unit) {
        return unit <= ' ' || unit == '>' || unit == '/' || unit == '<';
    }

    private boolean isNext(String units) {
        return isAt(0, units);
    }

    private boolean isAt(int ahead, String units) {
        for (int i = 0; i < units.length(); i++) {
            if ((char) peek(ahead + i) != units.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private int peek(int ahead) {
        return width == 1
                ? input.at(scanned + ahead)
                : Opening.unit(input, scanned + (long) ahead * width, width, bigEndian);
    }

    /** The input may end within a unit. */
    private void skipUnits(int count) {
        previous = peek(count - 1);
        for (int left = count * width; left > 0 && input.at(scanned) != ByteWindow.END; left--) {
            scanned++;
        }
    }
}
