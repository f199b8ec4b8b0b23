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
 * <p>A cell holds an id plus one, under five bits of its value's hash, which spare most probes a look at the value.
 */
public final class IdIndex<V> {
    private static final int ID_MASK = (1 << IdAllocator.BITS) - 1;
    private static final int MIN_CAPACITY = 16;

    private final IntFunction<V> valueOf;
    private final ToIntFunction<V> hash;
    private final BiPredicate<V, V> equality;
    private int[] cells = new int[MIN_CAPACITY];
    private int size;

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
            if (((cells[at] ^ mixed) & ~ID_MASK) == 0 && equality.test(value, valueIn(cells[at]))) {
                return (cells[at] & ID_MASK) - 1;
            }
        }
        return -1;
    }

    /** Reads where the look-ups of these values will start, and returns a number of no meaning. */
    public int touch(List<V> values) {
        int[] homes = new int[values.size()];
        Arrays.setAll(homes, i -> mix(values.get(i)) & (cells.length - 1));
        int touched = 0;
        for (int home : homes) {
            touched += cells[home];
        }
        return touched;
    }

    /** Adds an id whose value is stored already. */
    public void add(int id) {
        if (++size * 4L > cells.length * 3L) {
            resize(cells.length * 2);
        }
        place(id);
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
        cells[cellOf(id)] += other - id;
    }

    public int size() {
        return size;
    }

    /** Goes in order of id, which is roughly the order of the values in memory. */
    private int cellOf(int id) {
        int mask = cells.length - 1;
        int at = mix(valueOf.apply(id)) & mask;
        while ((cells[at] & ID_MASK) != id + 1) {
            if (cells[at] == 0) {
                throw new IllegalStateException("a key's hash code changed while it was registered");
            }
            at = (at + 1) & mask;
        }
        return at;
    }

    private void resize(int capacity) {
        BitSet ids = new BitSet();
        for (int cell : cells) {
            if (cell != 0) {
                ids.set((cell & ID_MASK) - 1);
            }
        }
        cells = new int[capacity];
        for (int id = ids.nextSetBit(0); id >= 0; id = ids.nextSetBit(id + 1)) {
            place(id);
        }
    }

    private void place(int id) {
        int mixed = mix(valueOf.apply(id));
        int mask = cells.length - 1;
        int at = mixed & mask;
        while (cells[at] != 0) {
            at = (at + 1) & mask;
        }
        cells[at] = (mixed & ~ID_MASK) | (id + 1);
    }

    private V valueIn(int cell) {
        return valueOf.apply((cell & ID_MASK) - 1);
    }

    private int mix(V value) {
        return BitMixer.mix32(hash.applyAsInt(value));
    }
}
