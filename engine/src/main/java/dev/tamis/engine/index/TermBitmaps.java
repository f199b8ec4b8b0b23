package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.tamis.engine.terms.Facts;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Bitmaps over the {@link TermClauses} of a run's rows, for subscriptions that have many tests and no rare one. It is
 * immutable.
 *
 * <p>Each clause of a row lies on an <em>axis</em> of its own, as a rule the one of its field. For each term, an axis has
 * the rows that pass it when a message has that term: those whose clause names it, and the <em>free</em> ones, which
 * have no clause there. A message ORs its terms' rows on each axis, ANDs the axes, and takes out the rows that forbid
 * one of its terms. The few rows left are verified.
 */
final class TermBitmaps {
    static final int MAX_AXES = 31;

    /** The axis of the forbidden terms. */
    static final int VETO = MAX_AXES;

    /** Verifying a row takes about as long as looking up so many terms. */
    private static final int LOOKUPS_FOR_A_ROW = 8;

    /** And as long as ORing twice so many words, which are taken to strike out half the rows. */
    private static final int WORDS_FOR_A_ROW = 256;

    /** The sets of a term are numbered in a chain, from the one that this gives. */
    private final IntIntHashMap firstSets;

    private final RowSets sets;
    private final long[][] free;

    /**
     * The rows of each pair of a term and an axis, in columns.
     *
     * @param next the same term's set on another axis, or {@link #NONE}
     * @param bitmaps for a large set, its rows and the axis's free ones; {@link #EVERY_ROW} if those are all
     * @param starts for a small set, which has no bitmap, where its rows start and then where the next set's do
     */
    @SuppressWarnings("ArrayRecordComponent") // Arrays that never change, and are never compared.
    record RowSets(byte[] axes, int[] next, long[] @Nullable [] bitmaps, int[] starts, int[] rows) {
        static final int NONE = -1;
        static final long[] EVERY_ROW = {};
    }

    TermBitmaps(IntIntHashMap firstSets, RowSets sets, long[][] free) {
        this.firstSets = firstSets;
        this.sets = sets;
        this.free = free;
    }

    /** Clears the bits of rows that cannot match, between the two, as far as that is quicker than verifying them. */
    void filter(long[] words, int from, int to, Facts facts, Selection selection) {
        if ((to - from) * (long) LOOKUPS_FOR_A_ROW < Math.min(facts.termCount(), firstSets.size())) {
            return;
        }
        LongArrayList met = setsMet(facts, selection.pairs());
        int first = from >>> 6;
        int end = ((to - 1) >>> 6) + 1;
        int withSeveral = 0;
        int at = 0;
        for (int axis = 0; axis < free.length; axis++) {
            int until = endOfAxis(met, at, axis);
            if (until - at > 1) {
                withSeveral |= 1 << axis;
            } else {
                and(words, passing(axis, met, at, until, first, end, selection), first, end);
            }
            at = until;
        }
        for (; at < met.size(); at++) {
            strikeOut(words, (int) met.get(at), first, end);
        }
        at = 0;
        for (int axis = 0; withSeveral >>> axis != 0; axis++) {
            int until = endOfAxis(met, at, axis);
            if (until - at > 1 && isWorthOring(until - at, words, first, end)) {
                and(words, passing(axis, met, at, until, first, end, selection), first, end);
            }
            at = until;
        }
    }

    /** Returns the sets of the message's terms, each with its axis in the upper half, in order. */
    private LongArrayList setsMet(Facts facts, LongArrayList met) {
        if (facts.termCount() <= firstSets.size()) {
            for (int i = 0; i < facts.termCount(); i++) {
                addChain(firstSets.getOrDefault(facts.term(i), RowSets.NONE), met);
            }
        } else {
            firstSets.forEach((IntIntProcedure) (term, set) -> addChain(facts.has(term) ? set : RowSets.NONE, met));
        }
        Arrays.sort(met.buffer, 0, met.size());
        return met;
    }

    private void addChain(int firstSet, LongArrayList met) {
        for (int set = firstSet; set != RowSets.NONE; set = sets.next[set]) {
            met.add((long) sets.axes[set] << Integer.SIZE | set);
        }
    }

    private static int endOfAxis(LongArrayList met, int from, int axis) {
        int end = from;
        while (end < met.size() && met.get(end) >>> Integer.SIZE == axis) {
            end++;
        }
        return end;
    }

    private static boolean isWorthOring(int sets, long[] words, int first, int end) {
        long left = 0;
        for (int word = first; word < end; word++) {
            left += Long.bitCount(words[word]);
        }
        return (long) sets * (end - first) <= left * WORDS_FOR_A_ROW;
    }

    /** Returns the rows that pass an axis, given the stretch of the sets met that lie on it. */
    private long[] passing(int axis, LongArrayList met, int from, int to, int first, int end, Selection selection) {
        long[] only = from == to ? free[axis] : sets.bitmaps[(int) met.get(from)];
        if (only != null && to - from <= 1) {
            return only;
        }
        long[] union = selection.union(end);
        System.arraycopy(free[axis], first, union, first, end - first);
        for (int i = from; i < to; i++) {
            int set = (int) met.get(i);
            long[] bitmap = sets.bitmaps[set];
            if (bitmap == RowSets.EVERY_ROW) {
                return bitmap;
            } else if (bitmap != null) {
                for (int word = first; word < end; word++) {
                    union[word] |= bitmap[word];
                }
            } else {
                for (int at = firstIn(set, first); at < sets.starts[set + 1] && sets.rows[at] >>> 6 < end; at++) {
                    union[sets.rows[at] >>> 6] |= 1L << sets.rows[at];
                }
            }
        }
        return union;
    }

    private static void and(long[] words, long[] bitmap, int first, int end) {
        if (bitmap != RowSets.EVERY_ROW) {
            for (int word = first; word < end; word++) {
                words[word] &= bitmap[word];
            }
        }
    }

    private void strikeOut(long[] words, int set, int first, int end) {
        long[] bitmap = sets.bitmaps[set];
        if (bitmap != null) {
            for (int word = first; word < end; word++) {
                words[word] &= ~bitmap[word];
            }
        } else {
            for (int at = firstIn(set, first); at < sets.starts[set + 1] && sets.rows[at] >>> 6 < end; at++) {
                words[sets.rows[at] >>> 6] &= ~(1L << sets.rows[at]);
            }
        }
    }

    /** Returns where a small set's rows from that word on start. */
    private int firstIn(int set, int word) {
        int start = sets.starts[set];
        int found = word == 0 ? start : Arrays.binarySearch(sets.rows, start, sets.starts[set + 1], word << 6);
        return found < 0 ? ~found : found;
    }
}
