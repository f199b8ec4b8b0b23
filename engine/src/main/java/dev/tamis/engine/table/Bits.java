package dev.tamis.engine.table;

import java.util.Arrays;

/**
 * A set of ids. One thread writes, and any may ask for an id. Unlike {@link java.util.BitSet} it never searches for its
 * highest bit, which makes clearing the last one cost the whole length.
 */
public final class Bits {
    private volatile long[] words = new long[1];
    private int size;

    public boolean has(int id) {
        long[] current = words;
        return id >>> 6 < current.length && (current[id >>> 6] >>> id & 1) != 0;
    }

    public void set(int id) {
        if (id >>> 6 >= words.length) {
            words = Arrays.copyOf(words, (id >>> 6) * 2);
        }
        size += has(id) ? 0 : 1;
        words[id >>> 6] |= 1L << id;
    }

    /** Returns whether the id was there. */
    public boolean clear(int id) {
        boolean had = has(id);
        if (had) {
            words[id >>> 6] &= ~(1L << id);
            size--;
        }
        return had;
    }

    /** Returns the least id from that one on, or -1. */
    public int next(int from) {
        long mask = -1L << from;
        for (int word = from >>> 6; word < words.length; word++, mask = -1L) {
            if ((words[word] & mask) != 0) {
                return word << 6 | Long.numberOfTrailingZeros(words[word] & mask);
            }
        }
        return -1;
    }

    public int size() {
        return size;
    }
}
