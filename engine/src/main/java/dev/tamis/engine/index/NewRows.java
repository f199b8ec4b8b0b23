package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;

/**
 * The rows that have been added since the last version, in one table for all buckets. A large batch brings most buckets
 * only a row or two, and a table for each would cost more than those. Only the writer uses it.
 */
final class NewRows {
    static final int NONE = -1;

    /** The room that it keeps between batches. */
    private static final int KEPT_ROWS = 1 << 14;

    private static final int FEW_ROWS = 12;

    private PostingRows rows = PostingRows.withAllColumns();

    /** For each row, the one before it in the same bucket. */
    private IntArrayList earlier = new IntArrayList();

    private IntArrayList chain = new IntArrayList();

    /** Returns the table, in which the last row is the one that has just been added. */
    PostingRows rows() {
        return rows;
    }

    /** Adds a row after another of its bucket, or after {@link #NONE}, and returns its number. */
    int add(int after, int entry, double low, double high) {
        rows.add(entry, low, high);
        earlier.add(after);
        return rows.size - 1;
    }

    /** Returns a bucket's rows in order, given the last one that was added. */
    PostingRows sorted(int last, Layout layout) {
        chain.elementsCount = 0;
        for (int row = last; row != NONE; row = earlier.get(row)) {
            chain.add(row);
        }
        int[] order = chain.size() <= FEW_ROWS ? sortFew() : IndirectSort.mergesort(chain.toArray(), this::compare);
        PostingRows sorted = new PostingRows(layout, chain.size());
        for (int i = 0; i < chain.size(); i++) {
            sorted.add(rows, order[i]);
        }
        return sorted;
    }

    void clear() {
        if (rows.size > KEPT_ROWS) {
            rows = PostingRows.withAllColumns();
            earlier = new IntArrayList();
            chain = new IntArrayList();
        } else {
            rows.clear();
            earlier.elementsCount = 0;
        }
    }

    private int[] sortFew() {
        int[] order = chain.buffer;
        for (int i = 1; i < chain.size(); i++) {
            int row = order[i];
            int at = i;
            for (; at > 0 && compare(order[at - 1], row) > 0; at--) {
                order[at] = order[at - 1];
            }
            order[at] = row;
        }
        return order;
    }

    private int compare(int row, int other) {
        return rows.compare(row, rows.low(other), rows.entries[other]);
    }
}
