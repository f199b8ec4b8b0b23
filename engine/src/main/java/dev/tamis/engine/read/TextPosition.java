package dev.tamis.engine.read;

/** A place in a text. Lines and columns count from 1, and a column is one character. */
record TextPosition(long line, long column) {
    static final TextPosition START = new TextPosition(1, 1);

    /** Returns where a place lies in the whole, given where it lies in a part that starts here. */
    TextPosition plus(long partLine, long partColumn) {
        return partLine <= 1
                ? new TextPosition(line, column + Math.max(partColumn, 1) - 1)
                : new TextPosition(line + partLine - 1, Math.max(partColumn, 1));
    }

    /** Returns the place that follows these UTF-8 bytes, which start here. */
    TextPosition after(byte[] bytes, int from, int to) {
        long lines = line;
        long columns = column;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '\n') {
                lines++;
                columns = 1;
            } else if (!Utf8.isContinuation(bytes[i])) {
                columns++;
            }
        }
        return new TextPosition(lines, columns);
    }

    MalformedInput malformed(String reason) {
        return new MalformedInput(line, column, reason, false);
    }

    MalformedInput overLimit(Limit limit, long value) {
        return new MalformedInput(line, column, limit.passed(value), true);
    }
}
