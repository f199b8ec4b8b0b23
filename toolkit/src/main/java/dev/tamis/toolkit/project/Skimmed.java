package dev.tamis.toolkit.project;

import java.util.Arrays;

/** The bytes that a {@link Skimmer} has let through. The latest may still be taken back, until they are confirmed. */
final class Skimmed {
    private byte[] bytes = new byte[1 << 16];
    private int taken;
    private int confirmed;
    private int length;

    void add(byte[] source, int from, int to) {
        int count = to - from;
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, 2 * length + count);
        }
        System.arraycopy(source, from, bytes, length, count);
        length += count;
    }

    void confirm() {
        confirmed = length;
    }

    /** Takes back the last bytes unless they are confirmed, and returns whether it did. */
    boolean retract(int count) {
        if (length == confirmed) {
            return false;
        }
        length -= count;
        return true;
    }

    boolean hasConfirmed() {
        return taken < confirmed;
    }

    int take(byte[] target, int start, int most) {
        int count = Math.min(most, confirmed - taken);
        System.arraycopy(bytes, taken, target, start, count);
        taken += count;
        if (taken == confirmed) {
            length -= taken;
            System.arraycopy(bytes, taken, bytes, 0, length);
            taken = 0;
            confirmed = 0;
        }
        return count;
    }
}
