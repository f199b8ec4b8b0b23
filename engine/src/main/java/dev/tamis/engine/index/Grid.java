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

    private final Cuts cuts;
    private final Axis[] axes;

    /**
     * The scales of a grid, and for each where its cells start. A bucket's runs share them, so that a merge can take a
     * row's cells from its former grid: finding them anew from its program takes ten times as long.
     */
    static final class Cuts {
        private final int[] scales;
        private final double[][] starts;

        /** How many rows may still be added before the bucket needs cuts that are fit for it. */
        private long spare;

        /** Takes the scales that a good share of the rows bound. */
        private Cuts(PostingRows rows, int sortedScale, IntFunction<int[]> programOf) {
            Map<Integer, DoubleArrayList> bounds = new TreeMap<>();
            int samples = Math.min(SAMPLED_ROWS, rows.size);
            for (int i = 0; i < samples; i++) {
                int[] code = programOf.apply(rows.slot((int) ((long) i * rows.size / samples)));
                for (int at = nextRange(code, 0);
                        at < code.length;
                        at = nextRange(code, PrefilterCode.next(code, at))) {
                    bounds.computeIfAbsent(PrefilterCode.operand(code, at), scale -> new DoubleArrayList())
                            .add(PrefilterCode.low(code, at), PrefilterCode.high(code, at));
                }
            }
            bounds.entrySet()
                    .removeIf(entry ->
                            entry.getKey() == sortedScale || entry.getValue().size() * 4 < samples);
            scales = bounds.keySet().stream()
                    .limit(MAX_SCALES)
                    .mapToInt(scale -> scale)
                    .toArray();
            starts = bounds.values().stream()
                    .limit(MAX_SCALES)
                    .map(Cuts::quantiles)
                    .toArray(double[][]::new);
            spare = 2L * rows.size;
        }

        private static double[] quantiles(DoubleArrayList bounds) {
            double[] finite = Arrays.stream(bounds.toArray())
                    .filter(Double::isFinite)
                    .sorted()
                    .toArray();
            double[] starts = new double[CELLS];
            for (int cell = 1; cell < CELLS && finite.length > 0; cell++) {
                starts[cell] = finite[cell * finite.length / CELLS];
            }
            return starts;
        }
    }

    private Grid(Cuts cuts, int rows) {
        this.cuts = cuts;
        axes = new Axis[cuts.scales.length];
        Arrays.setAll(axes, i -> new Axis(cuts.scales[i], cuts.starts[i], rows));
    }

    /**
     * Returns a grid over the rows, or null if they have no scale in common.
     *
     * @param newest the bucket's runs, of which the rows replace those before {@code kept}
     */
    static @Nullable Grid of(
            PostingRows rows, @Nullable Run newest, @Nullable Run kept, int sortedScale, IntFunction<int[]> programOf) {
        Cuts cuts = null;
        for (Run run = newest; run != null; run = run.older) {
            cuts = run.grid == null ? cuts : run.grid.cuts;
        }
        if (cuts == null || (kept == null && cuts.spare < 0)) {
            cuts = new Cuts(rows, sortedScale, programOf);
        }
        if (cuts.scales.length == 0) {
            return null;
        }
        Grid grid = new Grid(cuts, rows.size);
        boolean[] placed = new boolean[rows.size];
        for (Run run = newest; run != kept && run != null; run = run.older) {
            if (run.grid != null && run.grid.cuts == cuts) {
                int[] places = run.placesIn(rows, placed);
                for (int i = 0; i < grid.axes.length; i++) {
                    grid.axes[i].addRanges(run.grid.axes[i], places);
                }
            }
        }
        cuts.spare -= grid.addOthers(rows, placed, programOf);
        Arrays.stream(grid.axes).forEach(Axis::fill);
        return grid;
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

    /** Adds the rows that are not placed yet from their programs, and returns how many they were. */
    private int addOthers(PostingRows rows, boolean[] placed, IntFunction<int[]> programOf) {
        int[] batch = new int[BATCH];
        int[][] programs = new int[BATCH][];
        int added = 0;
        for (int row = 0; row < rows.size; ) {
            int count = 0;
            for (; row < rows.size && count < BATCH; row++) {
                batch[count] = row;
                count += placed[row] ? 0 : 1;
            }
            // Programs lie all over the heap. A loop that only reads them overlaps the cache misses.
            for (int i = 0; i < count; i++) {
                programs[i] = programOf.apply(rows.slot(batch[i]));
            }
            for (int i = 0; i < count; i++) {
                addRow(axes, batch[i], programs[i]);
            }
            added += count;
        }
        return added;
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
        private final double[] starts;

        private final long[][] cells;

        Axis(int scale, double[] starts, int rows) {
            this.scale = scale;
            this.starts = starts;
            cells = new long[CELLS + 1][(rows + 63) >>> 6];
        }

        /** Marks the ranges of another axis with the same cells, given where each of its rows now is, or -1. */
        void addRanges(Axis former, int[] places) {
            for (int cell = 0; cell < cells.length; cell++) {
                long[] words = former.cells[cell];
                for (int word = 0; word < words.length; word++) {
                    long marks = cell == 0 ? words[word] : words[word] ^ former.cells[cell - 1][word];
                    for (; marks != 0; marks &= marks - 1) {
                        int row = places[word << 6 | Long.numberOfTrailingZeros(marks)];
                        if (row >= 0) {
                            toggle(cell, row);
                        }
                    }
                }
            }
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
