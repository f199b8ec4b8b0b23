package dev.tamis.engine.index;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Bitmaps over a run's further ranges, beyond the one that it is sorted by. Each scale is cut into {@value #CELLS} cells
 * at the quantiles of its bounds, and each cell has a bit for every row whose range touches it. ANDing the message's
 * cells leaves few rows to verify, and costs a nanosecond for dozens of rows.
 */
final class Grid {
    /** Below this, verifying the rows costs less than finding their cells. */
    static final int MIN_ROWS = 64;

    /** Twice as many would cut the surplus candidates of eight ranges by a third, and double the memory. */
    private static final int CELLS = 32;
    /** The cell of a message that has no number on the scale. */
    private static final int ABSENT = CELLS;

    private static final int MAX_SCALES = 12;
    private static final int SAMPLED_ROWS = 128;
    private static final int BATCH = 64;

    private final Axis[] axes;

    private Grid(Axis[] axes) {
        this.axes = axes;
    }

    /** Returns a grid over the scales that a good share of the rows bound, or null if there are none. */
    static @Nullable Grid of(PostingRows rows, int sortedScale, IntFunction<int[]> programOf) {
        Map<Integer, DoubleArrayList> bounds = new TreeMap<>();
        int samples = Math.min(SAMPLED_ROWS, rows.size);
        for (int i = 0; i < samples; i++) {
            int[] code = programOf.apply(rows.slot((int) ((long) i * rows.size / samples)));
            for (int at = nextRange(code, 0); at < code.length; at = nextRange(code, PrefilterCode.next(code, at))) {
                bounds.computeIfAbsent(PrefilterCode.operand(code, at), scale -> new DoubleArrayList())
                        .add(PrefilterCode.low(code, at), PrefilterCode.high(code, at));
            }
        }
        Axis[] axes = bounds.entrySet().stream()
                .filter(entry ->
                        entry.getKey() != sortedScale && entry.getValue().size() * 4 >= samples)
                .limit(MAX_SCALES)
                .map(entry -> new Axis(entry.getKey(), entry.getValue(), rows.size))
                .toArray(Axis[]::new);
        if (axes.length == 0) {
            return null;
        }
        int[][] programs = new int[BATCH][];
        for (int first = 0; first < rows.size; first += BATCH) {
            int count = Math.min(BATCH, rows.size - first);
            // Programs lie all over the heap. A loop that only reads them overlaps the cache misses.
            for (int i = 0; i < count; i++) {
                programs[i] = programOf.apply(rows.slot(first + i));
            }
            for (int i = 0; i < count; i++) {
                addRow(axes, first + i, programs[i]);
            }
        }
        Arrays.stream(axes).forEach(Axis::fill);
        return new Grid(axes);
    }

    /** Clears the bits of rows that cannot match, between the two. */
    void filter(long[] words, int from, int to, Facts facts) {
        for (Axis axis : axes) {
            axis.keepTouching(facts.numbers(axis.scale), words, from >>> 6, ((to - 1) >>> 6) + 1);
        }
    }

    /** Returns what a program asks of an item, or nothing if it asks of several, since a row does not tell which. */
    static int[] itemIn(int[] program) {
        int[] found = null;
        for (int at = 0; at < program.length; at = PrefilterCode.descend(program, at)) {
            if (PrefilterCode.operation(program, at) == PrefilterCode.ITEM) {
                found = found != null
                        ? IntArrays.EMPTY
                        : Arrays.copyOfRange(
                                program, at + PrefilterCode.DERIVED_PARTS, PrefilterCode.next(program, at));
            }
        }
        return found == null ? IntArrays.EMPTY : found;
    }

    private static void addRow(Axis[] axes, int row, int[] code) {
        int bounded = 0;
        for (int at = nextRange(code, 0); at < code.length; at = nextRange(code, PrefilterCode.next(code, at))) {
            for (int i = 0; i < axes.length; i++) {
                if (axes[i].scale == PrefilterCode.operand(code, at) && (bounded >>> i & 1) == 0) {
                    axes[i].addRange(row, PrefilterCode.low(code, at), PrefilterCode.high(code, at));
                    bounded |= 1 << i;
                }
            }
        }
        for (int i = 0; i < axes.length; i++) {
            if ((bounded >>> i & 1) == 0) {
                axes[i].toggle(0, row);
            }
        }
    }

    private static int nextRange(int[] code, int from) {
        int at = from;
        while (at < code.length && PrefilterCode.operation(code, at) != PrefilterCode.RANGE) {
            at = PrefilterCode.next(code, at);
        }
        return at;
    }

    private static final class Axis {
        final int scale;
        /** Where each cell starts. */
        private final double[] starts = new double[CELLS];

        private final long[][] cells;

        Axis(int scale, DoubleArrayList bounds, int rows) {
            this.scale = scale;
            double[] finite = Arrays.stream(bounds.toArray())
                    .filter(Double::isFinite)
                    .sorted()
                    .toArray();
            for (int cell = 1; cell < CELLS && finite.length > 0; cell++) {
                starts[cell] = finite[cell * finite.length / CELLS];
            }
            cells = new long[CELLS + 1][(rows + 63) >>> 6];
        }

        /** Marks only where the range starts and stops; {@link #fill} does the cells between, 64 rows at a time. */
        void addRange(int row, double low, double high) {
            toggle(cellOf(Math.min(low, high)), row);
            toggle(cellOf(Math.max(low, high)) + 1, row);
        }

        void toggle(int cell, int row) {
            cells[cell][row >>> 6] ^= 1L << row;
        }

        void fill() {
            for (int cell = 1; cell < cells.length; cell++) {
                for (int word = 0; word < cells[cell].length; word++) {
                    cells[cell][word] ^= cells[cell - 1][word];
                }
            }
        }

        void keepTouching(Numbers numbers, long[] words, int first, int end) {
            int lowest = numbers.count() == 0 ? ABSENT : cellOf(numbers.min());
            int highest = numbers.count() <= 1 ? lowest : cellOf(numbers.max());
            if (lowest == highest) {
                long[] cell = cells[lowest];
                for (int word = first; word < end; word++) {
                    words[word] &= cell[word];
                }
                return;
            }
            for (int word = first; word < end; word++) {
                long touching = 0;
                for (int cell = lowest; cell <= highest; cell++) {
                    touching |= cells[cell][word];
                }
                words[word] &= touching;
            }
        }

        private int cellOf(double number) {
            int cell = 0;
            for (int half = CELLS / 2; half > 0; half /= 2) {
                cell += starts[cell + half] <= number ? half : 0;
            }
            return cell;
        }
    }
}
