package dev.tamis.engine.index;

import dev.tamis.engine.table.IdAllocator;
import dev.tamis.engine.terms.Vocabulary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Postings in columns. A row is a slot with flags, two guard terms that must hold besides its cluster's key, the bounds
 * of its range, and in a direct bucket its subscription's key. A column that no row uses is null.
 */
class PostingRows {
    static final int GUARDS = 2;
    static final int SLOT = (1 << IdAllocator.BITS) - 1;
    /** The row alone does not settle the match. */
    static final int VERIFY = 1 << 30;
    /** The subscription has other rows, so one message may find it twice. */
    static final int REPEATS = 1 << 29;

    int size;
    int[] entries;
    int @Nullable [] guards;
    double @Nullable [] lows;
    double @Nullable [] highs;

    Object @Nullable [] keys;

    PostingRows(Layout layout, int capacity) {
        entries = new int[capacity];
        lows = layout.bounds() == Bounds.NONE ? null : new double[capacity];
        highs = layout.bounds().isTwoSided() ? new double[capacity] : null;
        keys = layout.direct() ? new Object[capacity] : null;
    }

    /** Returns rows that can take those of any layout. */
    static PostingRows withAllColumns() {
        return new PostingRows(new Layout(Bounds.BETWEEN, 0, 0, true), 0);
    }

    /** Takes over the columns of other rows. */
    PostingRows(PostingRows source) {
        size = source.size;
        entries = source.entries;
        guards = source.guards;
        lows = source.lows;
        highs = source.highs;
        keys = source.keys;
    }

    final int slot(int row) {
        return entries[row] & SLOT;
    }

    final double low(int row) {
        return lows == null ? 0 : lows[row];
    }

    final double high(int row) {
        return highs == null ? Double.POSITIVE_INFINITY : highs[row];
    }

    /** Adds a row, to which the setters then apply. */
    final void add(int entry, double low, double high) {
        if (size == entries.length) {
            resize(size * 2 + 1);
        }
        entries[size] = entry;
        if (lows != null) {
            lows[size] = low;
        }
        if (highs != null) {
            highs[size] = high;
        }
        size++;
    }

    final void setGuard(int which, int term) {
        if (term != Vocabulary.ALWAYS) {
            guards = guards == null ? new int[entries.length * GUARDS] : guards;
            guards[(size - 1) * GUARDS + which] = term;
        }
    }

    final void setKey(@Nullable Object key) {
        if (keys != null) {
            keys[size - 1] = key;
        }
    }

    /** Adds a stretch of rows, for which there is room. */
    final void addAll(PostingRows source, int from, int to) {
        int count = to - from;
        System.arraycopy(source.entries, from, entries, size, count);
        if (source.guards != null) {
            guards = guards == null ? new int[entries.length * GUARDS] : guards;
            System.arraycopy(source.guards, from * GUARDS, guards, size * GUARDS, count * GUARDS);
        }
        if (lows != null && source.lows != null) {
            System.arraycopy(source.lows, from, lows, size, count);
        }
        if (highs != null && source.highs != null) {
            System.arraycopy(source.highs, from, highs, size, count);
        }
        if (keys != null && source.keys != null) {
            System.arraycopy(source.keys, from, keys, size, count);
        }
        size += count;
    }

    /** Merges two sorted sets of rows, copying the larger in stretches. */
    static PostingRows merge(Layout layout, PostingRows larger, PostingRows smaller) {
        PostingRows merged = new PostingRows(layout, larger.size + smaller.size);
        int copied = 0;
        for (int row = 0; row < smaller.size; row++) {
            int until = copied;
            while (until < larger.size && larger.compare(until, smaller.low(row), smaller.entries[row]) < 0) {
                until++;
            }
            if (until > copied) {
                merged.addAll(larger, copied, until);
            }
            merged.add(smaller, row);
            copied = until;
        }
        merged.addAll(larger, copied, larger.size);
        return merged;
    }

    final void clear() {
        if (guards != null) {
            Arrays.fill(guards, 0, size * GUARDS, Vocabulary.ALWAYS);
        }
        if (keys != null) {
            Arrays.fill(keys, 0, size, null);
        }
        size = 0;
    }

    final PostingRows trimmed() {
        if (size < entries.length) {
            resize(size);
        }
        return this;
    }

    /** Orders rows by lower bound and then by entry, so that a row can be found again. */
    final int compare(int row, double low, int entry) {
        return low(row) == low ? Integer.compare(entries[row], entry) : low(row) < low ? -1 : 1;
    }

    final void add(PostingRows source, int row) {
        add(source.entries[row], source.low(row), source.high(row));
        for (int which = 0; source.guards != null && which < GUARDS; which++) {
            setGuard(which, source.guards[row * GUARDS + which]);
        }
        if (source.keys != null) {
            setKey(source.keys[row]);
        }
    }

    private void resize(int capacity) {
        entries = Arrays.copyOf(entries, capacity);
        guards = guards == null ? null : Arrays.copyOf(guards, capacity * GUARDS);
        lows = lows == null ? null : Arrays.copyOf(lows, capacity);
        highs = highs == null ? null : Arrays.copyOf(highs, capacity);
        keys = keys == null ? null : Arrays.copyOf(keys, capacity);
    }
}
