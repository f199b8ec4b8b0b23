package dev.tamis.engine.read;

import dev.tamis.engine.read.ValueScan.Result;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 into JSON objects, from a sequence or an array of them. A broken object is cut out like any other, and
 * the parser then says what is wrong with it. Skipping the rest of something bad waits for the next call, so that a
 * refusal is as prompt as a message.
 */
final class JsonCutter implements Pieces {
    /** A file that is no JSON at all should not give an error for each of its lines. */
    private static final int MAX_STRAYS_IN_A_ROW = 10;

    private static final int SKIP_BYTES = 1 << 16;

    private enum Expecting {
        OBJECT,
        ARRAY_OR_OBJECT,
        FIRST_ITEM,
        ITEM,
        COMMA,
        /** After a fault in an array, when its commas cannot be trusted. */
        ANY_OF_ARRAY
    }

    private enum Skip {
        NOTHING,
        VALUE,
        LINE,
        INDENTED_LINES
    }

    private final ByteWindow input;
    private final Trail trail;
    private final ValueScan scan;
    private final ReadLimits limits;
    private long offset;
    private Expecting expecting = Expecting.ARRAY_OR_OBJECT;
    private Skip skip = Skip.NOTHING;
    private int strays;

    JsonCutter(ByteWindow input, long offset, TextPosition position, ReadLimits limits) {
        this.input = input;
        this.offset = offset;
        this.limits = limits;
        trail = new Trail(input, offset, position);
        scan = new ValueScan(input, limits.depth());
    }

    @Override
    public @Nullable Piece next() {
        long start = findObject();
        if (start == ValueScan.NONE) {
            return null;
        }
        TextPosition position = trail.moveTo(start);
        long end = findEnd(limits.messageBytes());
        if (end == ValueScan.NONE) {
            skip = Skip.VALUE;
            throw position.overLimit(Limit.SIZE, limits.messageBytes());
        }
        return new Piece(input.slice(start, end), position);
    }

    Trail trail() {
        return trail;
    }

    /** Returns the offset of the next object, or NONE. */
    long findObject() {
        while (true) {
            skipWhatIsLeft();
            int next = skipBlanks();
            TextPosition position = trail.moveTo(offset);
            scan.start(offset, position);
            if (inArray() && next != '{') {
                passArraySyntax(next, position);
            } else if (next == '{') {
                return enterObject(position);
            } else if (next == ByteWindow.END) {
                return ValueScan.NONE;
            } else if (next == '[' && expecting == Expecting.ARRAY_OR_OBJECT) {
                expecting = Expecting.FIRST_ITEM;
                offset++;
            } else {
                skip = Skip.LINE;
                stray(position, "expected a JSON object, but found " + Opening.describe(next));
            }
        }
    }

    /** Returns the end of the object just found, and moves past it; or NONE if that lies beyond so many bytes. */
    long findEnd(int maxBytes) {
        Result result = scan.run(maxBytes);
        if (result == Result.UNFINISHED) {
            return ValueScan.NONE;
        }
        passScanned(result);
        long end = offset;
        while (Opening.isBlank(input.at(end - 1))) {
            end--;
        }
        return end;
    }

    /** Moves past an object that someone else has read, to its end or to a fault. */
    void resumeAt(long end, boolean afterFault) {
        offset = end;
        if (afterFault) {
            loseTrack(Skip.INDENTED_LINES);
        }
    }

    private long enterObject(TextPosition position) {
        if (expecting == Expecting.COMMA) {
            expecting = Expecting.ITEM;
            throw position.malformed("invalid JSON: a comma is missing between the array's items");
        }
        expecting = inArray() ? Expecting.COMMA : Expecting.OBJECT;
        strays = 0;
        return offset;
    }

    private void passArraySyntax(int next, TextPosition position) {
        Expecting before = expecting;
        if (next == ',') {
            offset++;
            expecting = before == Expecting.ANY_OF_ARRAY ? before : Expecting.ITEM;
            if (before == Expecting.ITEM || before == Expecting.FIRST_ITEM) {
                stray(position, "invalid JSON: no item comes before this comma");
            }
        } else if (next == ']') {
            offset++;
            expecting = Expecting.ARRAY_OR_OBJECT;
            if (before == Expecting.ITEM) {
                stray(position, "invalid JSON: no item follows the array's last comma");
            }
        } else if (next == ByteWindow.END) {
            expecting = Expecting.OBJECT;
            if (before != Expecting.ANY_OF_ARRAY) {
                throw position.malformed("invalid JSON: it ends before the array is closed");
            }
        } else {
            loseTrack(Skip.VALUE);
            stray(position, "this item of the array is no JSON object");
        }
    }

    private void stray(TextPosition position, String reason) {
        if (strays < MAX_STRAYS_IN_A_ROW) {
            strays++;
            throw position.malformed(
                    strays < MAX_STRAYS_IN_A_ROW ? reason : reason + "; skipping on to the next object");
        }
    }

    private void passScanned(Result result) {
        offset = scan.offset();
        if (result == Result.BROKEN && scan.restart() != ValueScan.NONE) {
            offset = scan.restart();
            loseTrack(Skip.NOTHING);
        } else if (result == Result.BROKEN) {
            loseTrack(scan.spansLines() ? Skip.INDENTED_LINES : Skip.LINE);
        }
    }

    private void loseTrack(Skip what) {
        skip = what;
        expecting = inArray() ? Expecting.ANY_OF_ARRAY : expecting;
    }

    private boolean inArray() {
        return expecting != Expecting.OBJECT && expecting != Expecting.ARRAY_OR_OBJECT;
    }

    private void skipWhatIsLeft() {
        if (skip == Skip.VALUE) {
            skip = Skip.NOTHING;
            Result result;
            do {
                scan.forgetRestart();
                trail.moveTo(scan.offset());
                result = scan.run(SKIP_BYTES);
            } while (result == Result.UNFINISHED);
            passScanned(result);
        }
        if (skip != Skip.NOTHING) {
            do {
                skipLine();
            } while (skip == Skip.INDENTED_LINES && continuesBrokenObject());
            skip = Skip.NOTHING;
        }
    }

    private boolean continuesBrokenObject() {
        int next = skipBlanks();
        boolean indented = trail.moveTo(offset).column() - 1 > scan.indent();
        return next != ByteWindow.END && (indented || next == '}' || next == '"');
    }

    private void skipLine() {
        while (input.at(offset) != '\n' && input.at(offset) != ByteWindow.END) {
            advance();
        }
    }

    /** Byte-order marks count as blanks here: files that have one get joined with {@code cat}. */
    private int skipBlanks() {
        while (true) {
            int next = input.at(offset);
            if (next == 0xEF && input.at(offset + 1) == 0xBB && input.at(offset + 2) == 0xBF) {
                offset += 2;
            } else if (!Opening.isBlank(next)) {
                return next;
            }
            advance();
        }
    }

    private void advance() {
        if (++offset % 1024 == 0) {
            trail.moveTo(offset);
        }
    }
}
