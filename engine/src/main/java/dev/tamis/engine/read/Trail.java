package dev.tamis.engine.read;

/** Follows behind a reader of UTF-8, counting lines and columns, and releases the bytes that it has passed. */
final class Trail {
    private final ByteWindow input;
    private long offset;
    private TextPosition position;

    Trail(ByteWindow input, long offset, TextPosition position) {
        this.input = input;
        this.offset = offset;
        this.position = position;
    }

    ByteWindow input() {
        return input;
    }

    /** Moves on to an offset that has been read, never back, and returns the position reached. */
    TextPosition moveTo(long target) {
        if (target > offset) {
            position = position.after(input.array(), input.index(offset), input.index(target));
            offset = target;
            input.release(target);
        }
        return position;
    }
}
