package dev.tamis;

import dev.tamis.engine.read.MalformedInput;

/**
 * A message cannot be read, is over a limit, or does not fit the schema. The exception's message is
 * {@code line:column: cause}.
 */
public final class MalformedMessageException extends IllegalArgumentException {
    private final long line;
    private final long column;

    MalformedMessageException(MalformedInput cause) {
        super(cause.getMessage());
        line = cause.line();
        column = cause.column();
    }

    /** Returns the line of the fault, from 1. */
    public long line() {
        return line;
    }

    /** Returns the column of the fault, from 1. */
    public long column() {
        return column;
    }
}
