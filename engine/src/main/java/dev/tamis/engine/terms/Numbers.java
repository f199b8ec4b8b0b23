package dev.tamis.engine.terms;

import dev.tamis.engine.read.Room;
import java.util.Arrays;

/**
 * The numbers that one message has on one scale: in ascending order once the message has been read. A long list may
 * lose its repeats, but never comes down to one number.
 */
public final class Numbers {
    private static final int RETAINED = 1_024;

    private double[] values = new double[1];
    private int count;

    public int count() {
        return count;
    }

    public double get(int index) {
        return values[index];
    }

    /** Returns the least, or NaN, which passes no comparison. */
    public double min() {
        return count == 0 ? Double.NaN : values[0];
    }

    /** Returns the greatest, or NaN. */
    public double max() {
        return count == 0 ? Double.NaN : values[count - 1];
    }

    public boolean anyBetween(double low, double high) {
        if (count == 1) {
            return low <= values[0] && values[0] <= high;
        }
        int found = Arrays.binarySearch(values, 0, count, low + 0.0);
        int first = found < 0 ? ~found : found;
        return first < count && values[first] <= high;
    }

    void add(double value, Room room) {
        if (count == values.length) {
            makeSpace(room);
        }
        values[count++] = value + 0.0;
    }

    private void makeSpace(Room room) {
        if (count >= RETAINED) {
            dropRepeats();
            if (count <= values.length / 2) {
                return;
            }
            room.take(2L * Double.BYTES * values.length);
        }
        values = Arrays.copyOf(values, 2 * values.length);
    }

    private void dropRepeats() {
        sort();
        int kept = 1;
        for (int i = 1; i < count; i++) {
            if (values[i] != values[kept - 1]) {
                values[kept++] = values[i];
            }
        }
        count = kept;
    }

    void sort() {
        if (count > 1) {
            Arrays.sort(values, 0, count);
        }
    }

    void clear() {
        values = values.length > RETAINED ? new double[1] : values;
        count = 0;
    }
}
