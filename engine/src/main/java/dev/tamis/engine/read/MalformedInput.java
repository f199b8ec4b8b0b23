package dev.tamis.engine.read;

/** Input that cannot be read, with the place and the cause. Lines and columns count from 1. */
public final class MalformedInput extends RuntimeException {
    private static final String IN_PREVIOUS = "in the previous message, ";

    private final long line;
    private final long column;
    private final String reason;
    private final boolean overLimit;

    public MalformedInput(long line, long column, String reason, boolean overLimit) {
        super(line + ":" + column + ": " + reason);
        this.line = line;
        this.column = column;
        this.reason = reason;
        this.overLimit = overLimit;
    }

    public long line() {
        return line;
    }

    public long column() {
        return column;
    }

    public String reason() {
        return reason;
    }

    /** Returns this as a fault of the previous message, which came with the one being matched. */
    public MalformedInput inPrevious() {
        return isInPrevious() ? this : new MalformedInput(line, column, IN_PREVIOUS + reason, overLimit);
    }

    public boolean isInPrevious() {
        return reason.startsWith(IN_PREVIOUS);
    }

    /** Returns whether the input was refused for passing a limit, rather than for its syntax. */
    public boolean overLimit() {
        return overLimit;
    }
}
