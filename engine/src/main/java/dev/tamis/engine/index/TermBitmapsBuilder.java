package dev.tamis.engine.index;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.tamis.engine.index.TermBitmaps.RowSets;
import dev.tamis.engine.terms.Vocabulary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes {@link TermBitmaps} in two passes: one notes the sets that each row is in, and one fills them. */
final class TermBitmapsBuilder {
    /** A set with one row in so many gets a bitmap, which then takes at most four times the memory of a list. */
    private static final int SPARSEST_BITMAP = 128;

    private final Vocabulary vocabulary;
    private final int rows;
    private final IntIntHashMap firstSets = new IntIntHashMap();

    /** For each facet, the axes that its clauses have been given, as bits. */
    private final IntIntHashMap axesOfFacets = new IntIntHashMap();

    private final List<long[]> free = new ArrayList<>();
    private final int[] clausesOnAxis = new int[TermBitmaps.MAX_AXES];

    // A column each, for the sets.
    private final ByteArrayList axes = new ByteArrayList();
    private final IntArrayList next = new IntArrayList();
    private final IntArrayList sizes = new IntArrayList();
    private final IntArrayList lastRows = new IntArrayList();

    /** The sets that the rows are in, with {@link RowSets#NONE} after each row's. */
    private final IntArrayList memberships = new IntArrayList();

    private TermBitmapsBuilder(Vocabulary vocabulary, int rows) {
        this.vocabulary = vocabulary;
        this.rows = rows;
    }

    static TermBitmaps of(PostingRows rows, Slots slots, Vocabulary vocabulary) {
        TermBitmapsBuilder builder = new TermBitmapsBuilder(vocabulary, rows.size);
        for (int row = 0; row < rows.size; row++) {
            builder.add(row, TermClauses.of(slots.program(rows.slot(row))));
        }
        return builder.build();
    }

    /** Clauses for which the row has no axis left are left to verification. */
    private void add(int row, TermClauses clauses) {
        int taken = 0;
        for (int i = 0; i < Math.min(clauses.required().size(), TermBitmaps.MAX_AXES); i++) {
            int[] clause = clauses.required().get(i);
            int axis = axisFor(vocabulary.facetOf(clause[0]), taken);
            taken |= 1 << axis;
            clausesOnAxis[axis]++;
            free.get(axis)[row >>> 6] &= ~(1L << row);
            for (int term : clause) {
                join(row, term, axis);
            }
        }
        for (int i = 0; i < clauses.forbidden().size(); i++) {
            join(row, clauses.forbidden().get(i), TermBitmaps.VETO);
        }
        memberships.add(RowSets.NONE);
    }

    /** Any axis that the row has not taken is right. Once there can be no more, facets share the least used. */
    private int axisFor(int facet, int taken) {
        int own = axesOfFacets.get(facet);
        if ((own & ~taken) != 0) {
            return Integer.numberOfTrailingZeros(own & ~taken);
        }
        int axis = free.size();
        if (axis < TermBitmaps.MAX_AXES) {
            long[] all = new long[words()];
            Arrays.fill(all, -1L);
            free.add(all);
        } else {
            axis = Integer.numberOfTrailingZeros(~taken);
            for (int other = axis; other < TermBitmaps.MAX_AXES; other++) {
                axis = (taken >>> other & 1) == 0 && clausesOnAxis[other] < clausesOnAxis[axis] ? other : axis;
            }
        }
        axesOfFacets.put(facet, own | 1 << axis);
        return axis;
    }

    private void join(int row, int term, int axis) {
        int first = firstSets.getOrDefault(term, RowSets.NONE);
        int set = first;
        while (set != RowSets.NONE && axes.get(set) != axis) {
            set = next.get(set);
        }
        if (set == RowSets.NONE) {
            set = axes.size();
            axes.add((byte) axis);
            next.add(first);
            sizes.add(0);
            lastRows.add(-1);
            firstSets.put(term, set);
        }
        if (lastRows.set(set, row) != row) {
            sizes.buffer[set]++;
            memberships.add(set);
        }
    }

    private TermBitmaps build() {
        long[][] bitmaps = new long[axes.size()][];
        int[] starts = new int[axes.size() + 1];
        for (int set = 0; set < bitmaps.length; set++) {
            int axis = axes.get(set);
            int size = sizes.get(set);
            boolean listed = false;
            if (axis != TermBitmaps.VETO && size == clausesOnAxis[axis]) {
                bitmaps[set] = RowSets.EVERY_ROW;
            } else if ((long) size * SPARSEST_BITMAP >= rows) {
                bitmaps[set] = axis == TermBitmaps.VETO
                        ? new long[words()]
                        : free.get(axis).clone();
            } else {
                listed = true;
            }
            starts[set + 1] = starts[set] + (listed ? size : 0);
        }
        int[] listedRows = new int[starts[bitmaps.length]];
        int[] ends = starts.clone();
        int row = 0;
        for (int i = 0; i < memberships.size(); i++) {
            int set = memberships.get(i);
            if (set == RowSets.NONE) {
                row++;
            } else if (bitmaps[set] == null) {
                listedRows[ends[set]++] = row;
            } else if (bitmaps[set] != RowSets.EVERY_ROW) {
                bitmaps[set][row >>> 6] |= 1L << row;
            }
        }
        return new TermBitmaps(
                firstSets,
                new RowSets(axes.toArray(), next.toArray(), bitmaps, starts, listedRows),
                free.toArray(long[][]::new));
    }

    private int words() {
        return (rows + 63) >>> 6;
    }
}
