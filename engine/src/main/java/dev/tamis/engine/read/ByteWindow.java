package dev.tamis.engine.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Random access to the part of a stream that is still needed, by offsets from the stream's start. An array is a
 * window that already holds everything. It asks the stream only for bytes that someone wants, so it never waits on a
 * pipe for more than that. A failing stream throws {@link UncheckedIOException}.
 */
final class ByteWindow {
    static final int END = -1;

    private static final int INITIAL_CAPACITY = 1 << 16;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

    private @Nullable InputStream unread;
    private byte[] bytes;
    private int length;
    private long base;
    private long released;
    private boolean cameShort;

    ByteWindow(byte[] whole) {
        bytes = whole;
        length = whole.length;
    }

    ByteWindow(InputStream stream) {
        unread = stream;
        bytes = new byte[INITIAL_CAPACITY];
    }

    /** Returns the byte at an offset that has not been released, or {@link #END}. */
    int at(long offset) {
        return offset - base < length || reach(offset) ? bytes[(int) (offset - base)] & 0xFF : END;
    }

    /** Returns how many bytes from the offset on are at hand, waiting for one if there is none; 0 at the end. */
    int available(long offset) {
        return at(offset) == END ? 0 : length - index(offset);
    }

    boolean isAtHand(long offset) {
        return offset - base < length;
    }

    /** Returns whether the byte has yet to be read, from a stream that last gave less than it was asked for. */
    boolean mayWaitFor(long offset) {
        return cameShort && !isAtHand(offset);
    }

    /** Returns the backing array, which holds until the window next reads. */
    byte[] array() {
        return bytes;
    }

    int index(long offset) {
        return (int) (offset - base);
    }

    /** Returns bytes that have been seen. All of an array is that array itself. */
    byte[] slice(long from, long to) {
        return unread == null && to - from == bytes.length ? bytes : Arrays.copyOfRange(bytes, index(from), index(to));
    }

    /** Promises that nothing before the offset will be asked for again. */
    void release(long offset) {
        released = offset;
    }

    private boolean reach(long offset) {
        try {
            while (unread != null && offset - base >= length) {
                if (length == bytes.length) {
                    makeRoom();
                }
                int count = unread.read(bytes, length, bytes.length - length);
                cameShort = count < bytes.length - length;
                if (count < 0) {
                    unread = null;
                } else {
                    length += count;
                }
            }
            return offset - base < length;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void makeRoom() {
        int kept = length - index(released);
        byte[] target = kept > length / 2 ? new byte[(int) Math.min(2L * length, MAX_CAPACITY)] : bytes;
        System.arraycopy(bytes, index(released), target, 0, kept);
        bytes = target;
        base = released;
        length = kept;
    }
}
