package dev.tamis.toolkit.project;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** Finds the sieve's label for a name that is still bytes. */
final class ByteLabels {
    private final byte[][] names;
    private final int[] labels;

    ByteLabels(List<String> mentioned, Charset charset) {
        int size = Integer.highestOneBit(mentioned.size() + 16) << 3;
        names = new byte[size][];
        labels = new int[size];
        for (int i = 0; i < mentioned.size(); i++) {
            byte[] name = mentioned.get(i).getBytes(charset);
            if (name.length > 0) {
                int slot = slot(name, 0, name.length);
                names[slot] = name;
                labels[slot] = i + 1;
            }
        }
    }

    int of(byte[] bytes, int from, int to) {
        return labels[slot(bytes, from, to)];
    }

    /** The hash reads only the ends of the name, so most names that no path mentions cost no more than that. */
    private int slot(byte[] bytes, int from, int to) {
        int mask = names.length - 1;
        int slot = (bytes[from] * 961 + bytes[to - 1] * 31 + to - from) & mask;
        while (names[slot] != null && !Arrays.equals(names[slot], 0, names[slot].length, bytes, from, to)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
