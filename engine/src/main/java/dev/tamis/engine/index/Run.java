package dev.tamis.engine.index;

import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sorted stretch of a bucket's rows, so that the rows whose threshold a number meets are found by one binary search
 * and lie side by side. It never changes, except that dead rows get listed.
 *
 * <p>It is its rows rather than having them because matching waits on memory: each object on the way is a cache miss.
 */
final class Run extends PostingRows {
    final @Nullable Run older;

    /** No row's range is wider, so rows that start further below a number cannot reach it. */
    private final float maxWidth;

    final @Nullable Grid grid;
    private final @Nullable TermBitmaps bitmaps;

    /** The dead among direct rows, in order. It is copied on write, so an answer keeps the list of its own time. */
    volatile int[] erased = IntArrays.EMPTY;

    Run(PostingRows rows, @Nullable Run older, @Nullable Grid grid, @Nullable TermBitmaps bitmaps) {
        super(rows);
        this.older = older;
        this.grid = grid;
        this.bitmaps = bitmaps;
        double widest = 0;
        for (int row = 0; highs != null && row < size; row++) {
            widest = Math.max(widest, high(row) - low(row));
        }
        maxWidth = Math.nextUp((float) widest);
    }

    /** Returns how many rows, from the first on, have a threshold within a {@linkplain Bounds#reach reach}. */
    int countMet(double reach) {
        return lows == null ? size : countUpTo(reach);
    }

    void selectBands(Bounds bounds, Numbers numbers, Facts facts, Selection selection) {
        if (bounds == Bounds.BETWEEN) {
            // Each row meets only the least number that is not below it, so none is taken twice.
            int done = 0;
            for (int i = 0; i < numbers.count() && done < size; i++) {
                double number = numbers.get(i);
                int end = countUpTo(number);
                take(Math.max(done, firstReaching(number)), end, number, facts, selection);
                done = end;
            }
        } else {
            take(firstReaching(numbers.min()), countUpTo(numbers.max()), numbers.min(), facts, selection);
        }
    }

    /** Lists a direct row as dead, and returns whether the row is in this run. */
    boolean erase(double low, int slot) {
        int from = 0;
        int to = size;
        while (from < to) {
            int middle = (from + to) >>> 1;
            int order = compare(middle, low, slot);
            if (order == 0) {
                erased = IntArrays.withInOrder(erased, middle);
                return true;
            }
            from = order < 0 ? middle + 1 : from;
            to = order < 0 ? to : middle;
        }
        return false;
    }

    /** Returns where each of its rows is among those that it was merged into, or -1, and marks those places. */
    int[] placesIn(PostingRows merged, boolean[] taken) {
        int[] places = new int[size];
        int place = 0;
        for (int row = 0; row < size; row++) {
            while (place < merged.size && (taken[place] || merged.compare(place, low(row), entries[row]) < 0)) {
                place++;
            }
            boolean kept = place < merged.size && merged.compare(place, low(row), entries[row]) == 0;
            places[row] = kept ? place : -1;
            if (kept) {
                taken[place++] = true;
            }
        }
        return places;
    }

    /** Returns how many rows have a lower bound of at most the number. */
    private int countUpTo(double number) {
        double[] sorted = Objects.requireNonNull(lows);
        int base = 0;
        // Halving a length, rather than moving two ends, leaves one branch that compiles to a conditional move.
        for (int length = size; length > 1; length -= length >>> 1) {
            int middle = base + (length >>> 1);
            base = sorted[middle] <= number ? middle : base;
        }
        return sorted[base] <= number ? base + 1 : base;
    }

    /** Rounds outward twice: once for the subtraction, and once to count only the rows strictly below. */
    private int firstReaching(double number) {
        return countUpTo(Math.nextDown(Math.nextDown(number - maxWidth)));
    }

    /** Selects the rows in a stretch whose guards hold and whose upper bound, if they have one, reaches the floor. */
    void take(int from, int to, double floor, Facts facts, Selection selection) {
        if (from >= to) {
            return;
        }
        selection.looked += to - from;
        if (grid != null || bitmaps != null) {
            takeMarked(filter(from, to, facts, selection), from, to, floor, facts, selection);
        } else {
            int[] out = selection.reserve(to - from);
            int count = selection.size;
            for (int row = from; row < to; row++) {
                // Writing first and counting after leaves no branch to mispredict.
                out[count] = entries[row];
                count += passes(row, floor, facts);
            }
            selection.size = count;
        }
        if (selection.isSampled() && guards != null) {
            noteGuarded(from, to, facts, selection);
        }
    }

    /** Returns words in which, between the two rows, every row that can match has its bit. */
    private long[] filter(int from, int to, Facts facts, Selection selection) {
        int end = ((to - 1) >>> 6) + 1;
        long[] words = selection.scratch(end);
        Arrays.fill(words, from >>> 6, end, -1L);
        if (grid != null) {
            grid.filter(words, from, to, facts);
        }
        if (bitmaps != null) {
            bitmaps.filter(words, from, to, facts, selection);
        }
        return words;
    }

    private void takeMarked(long[] words, int from, int to, double floor, Facts facts, Selection selection) {
        for (int word = from >>> 6; word <= (to - 1) >>> 6; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                int row = word << 6 | Long.numberOfTrailingZeros(bits);
                if (row >= from && row < to) {
                    int[] out = selection.reserve(1);
                    out[selection.size] = entries[row];
                    selection.size += passes(row, floor, facts);
                }
            }
        }
    }

    private int passes(int row, double floor, Facts facts) {
        return guardsHold(row, facts) & (high(row) >= floor ? 1 : 0);
    }

    private int guardsHold(int row, Facts facts) {
        return guards == null ? 1 : facts.bit(guards[row * GUARDS]) & facts.bit(guards[row * GUARDS + 1]);
    }

    private void noteGuarded(int from, int to, Facts facts, Selection selection) {
        for (int row = from; row < to; row++) {
            if (guardsHold(row, facts) == 0) {
                selection.noteFailure(slot(row));
            }
        }
    }
}
