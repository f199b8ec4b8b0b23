package dev.tamis.engine.table;

import com.carrotsearch.hppc.BitMixer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/**
 * Finds the id of a value that is stored elsewhere, at about eight bytes for each. Only the writer uses it.
 *
 * <p>A cell holds an id plus one, and in the bits that ids do not need yet its value's hash, which spares nearly all
 * probes a look at the value.
 */
public final class IdIndex<V> {
    private static final int PLACED_TOGETHER = 256;
    private static final int MIN_CAPACITY = 16;

    private final IntFunction<V> valueOf;
    private final ToIntFunction<V> hash;
    private final BiPredicate<V, V> equality;
    private int[] cells = new int[MIN_CAPACITY];
    private int size;
    private int idMask;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private int touched;

    public IdIndex(IntFunction<V> valueOf, ToIntFunction<V> hash, BiPredicate<V, V> equality) {
        this.valueOf = valueOf;
        this.hash = hash;
        this.equality = equality;
    }

    /** Returns the value's id, or -1. */
    public int find(V value) {
        int mixed = mix(value);
        int mask = cells.length - 1;
        for (int at = mixed & mask; cells[at] != 0; at = (at + 1) & mask) {
            if (((cells[at] ^ mixed) & ~idMask) == 0 && equality.test(value, valueIn(cells[at]))) {
                return (cells[at] & idMask) - 1;
            }
        }
        return -1;
    }

    /** Reads where the look-ups of these values will start. */
    public void touch(List<V> values) {
        int[] homes = new int[values.size()];
        Arrays.setAll(homes, i -> mix(values.get(i)) & (cells.length - 1));
        for (int home : homes) {
            touched += cells[home];
        }
    }

    /** Adds an id whose value is stored already. */
    public void add(int id) {
        if (++size * 4L > cells.length * 3L) {
            resize(cells.length * 2);
        }
        makeRoomFor(id);
        place(id, mix(valueOf.apply(id)));
    }

    /** Removes an id whose value is still stored. */
    public void remove(int id) {
        int mask = cells.length - 1;
        int gap = cellOf(id);
        // Close the gap with each later cell whose probe passes through it.
        for (int at = (gap + 1) & mask; cells[at] != 0; at = (at + 1) & mask) {
            if (((at - mix(valueIn(cells[at]))) & mask) >= ((at - gap) & mask)) {
                cells[gap] = cells[at];
                gap = at;
            }
        }
        cells[gap] = 0;
        if (--size * 8L < cells.length && cells.length > MIN_CAPACITY) {
            resize(cells.length / 2);
        }
    }

    /** Puts an id in the place of another, which still has the value that the new one will have. */
    public void replace(int id, int other) {
        makeRoomFor(other);
        cells[cellOf(id)] += other - id;
    }

    public int size() {
        return size;
    }

    private void makeRoomFor(int id) {
        if (id >= idMask) {
            int wider = 2 * Integer.highestOneBit(id + 1) - 1;
            for (int at = 0; at < cells.length; at++) {
                cells[at] &= idMask | ~wider;
            }
            idMask = wider;
        }
    }

    private int cellOf(int id) {
        int mask = cells.length - 1;
        int at = mix(valueOf.apply(id)) & mask;
        while ((cells[at] & idMask) != id + 1) {
            if (cells[at] == 0) {
                throw new IllegalStateException("a key's hash code changed while it was registered");
            }
            at = (at + 1) & mask;
        }
        return at;
    }

    /**
     * Goes in order of id, which is roughly the order of the values in memory. Hashing and placing are separate short
     * loops, in which the processor overlaps the cache misses.
     */
    private void resize(int capacity) {
        BitSet ids = new BitSet();
        for (int cell : cells) {
            if (cell != 0) {
                ids.set((cell & idMask) - 1);
            }
        }
        cells = new int[capacity];
        int[] batch = new int[Math.min(PLACED_TOGETHER, capacity)];
        int[] hashes = new int[batch.length];
        for (int id = ids.nextSetBit(0); id >= 0; ) {
            int count = 0;
            for (; id >= 0 && count < batch.length; id = ids.nextSetBit(id + 1)) {
                batch[count++] = id;
            }
            for (int i = 0; i < count; i++) {
                hashes[i] = mix(valueOf.apply(batch[i]));
            }
            for (int i = 0; i < count; i++) {
                touched += cells[hashes[i] & (capacity - 1)];
            }
            for (int i = 0; i < count; i++) {
                place(batch[i], hashes[i]);
            }
        }
    }

    private void place(int id, int mixed) {
        int mask = cells.length - 1;
        int at = mixed & mask;
        while (cells[at] != 0) {
            at = (at + 1) & mask;
        }
        cells[at] = (mixed & ~idMask) | (id + 1);
    }

    private V valueIn(int cell) {
        return valueOf.apply((cell & idMask) - 1);
    }

    private int mix(V value) {
        return BitMixer.mix32(hash.applyAsInt(value));
    }
}
