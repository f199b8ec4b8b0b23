package dev.tamis.engine.read;

import java.util.BitSet;

/**
 * Finds where a JSON value ends, by its brackets and quotes alone.
 *
 * <p>It also notices what a truncated line leads to: a line break in a string, or an object where none may stand. That
 * may show only two lines on, as in <code>{"a":</code> followed by two good lines. So it remembers the first line that
 * could have started a message of its own, as the place to start again.
 */
final class ValueScan {
    static final long NONE = -1;

    enum Result {
        WHOLE,
        BROKEN,
        UNFINISHED
    }

    private final ByteWindow input;
    private final int maxDepth;
    private final BitSet arrayAtDepth = new BitSet();
    private long offset;
    private long indent;
    private long restart;
    private long blankSince;
    private int lines;
    private int depth;
    private byte previous;
    private boolean inString;
    private boolean escaped;

    ValueScan(ByteWindow input, int maxDepth) {
        this.input = input;
        this.maxDepth = maxDepth;
    }

    void start(long from, TextPosition position) {
        offset = from;
        indent = position.column() - 1;
        restart = NONE;
        blankSince = NONE;
        lines = 1;
        depth = 0;
        previous = ':';
        inString = false;
        escaped = false;
    }

    /** Returns where the scan stopped: after a whole value, or after enough of a broken one to show its fault. */
    long offset() {
        return offset;
    }

    /** Returns where the first later line opens an object that is indented no more than this value, or NONE. */
    long restart() {
        return restart;
    }

    long indent() {
        return indent;
    }

    boolean spansLines() {
        return lines > 1;
    }

    /** Gives up going back, so that what has been scanned can be released. */
    void forgetRestart() {
        restart = NONE;
    }

    /** Goes on for at most so many bytes. */
    Result run(int budget) {
        for (long limit = offset + budget; offset < limit; ) {
            int count = (int) Math.min(input.available(offset), limit - offset);
            if (count == 0) {
                return Result.BROKEN;
            }
            byte[] bytes = input.array();
            for (int i = input.index(offset), end = i + count; i < end; i++) {
                Result result = inString ? stringByte(bytes[i]) : structureByte(bytes[i]);
                if (result != Result.UNFINISHED) {
                    return result;
                }
                offset++;
            }
        }
        return Result.UNFINISHED;
    }

    private Result stringByte(byte b) {
        if (b == '\n' || b == '\r') {
            return Result.BROKEN;
        }
        inString = escaped || b != '"';
        escaped = !escaped && b == '\\';
        return Result.UNFINISHED;
    }

    private Result structureByte(byte b) {
        if (depth == 0 && (b == ',' || b == ']' || b == '\n')) {
            return Result.WHOLE;
        }
        if (Opening.isBlank(b)) {
            blankSince = b == '\n' ? offset + 1 : blankSince;
            return Result.UNFINISHED;
        }
        if (blankSince != NONE) {
            lines++;
            if (b == '{' && restart == NONE && (offset - blankSince <= indent || (lines == 2 && !expectsValue()))) {
                restart = offset;
            }
            blankSince = NONE;
        }
        if (b == '{' || b == '[') {
            if (!expectsValue() || depth == maxDepth) {
                offset++;
                return Result.BROKEN;
            }
            arrayAtDepth.set(++depth, b == '[');
        } else if ((b == '}' || b == ']') && --depth <= 0) {
            offset++;
            return Result.WHOLE;
        }
        inString = b == '"';
        previous = b;
        return Result.UNFINISHED;
    }

    private boolean expectsValue() {
        return previous == ':' || previous == '[' || (previous == ',' && arrayAtDepth.get(depth));
    }
}
