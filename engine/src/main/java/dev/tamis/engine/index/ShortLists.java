package dev.tamis.engine.index;

import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import dev.tamis.engine.terms.Statistics;
import dev.tamis.engine.terms.Vocabulary;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The first few rows under each term, in one array. Most terms have no more than that, and a cluster for one would be
 * five objects: 200 bytes, and as many cache misses one after the other.
 *
 * <p>A row is an entry and its two guards. If the entry is {@link #RANGED}, a scale and two floats follow. These lie just
 * outside the bounds, so such a row is verified. One thread writes, by replacing a whole list; any may read.
 */
final class ShortLists implements Home {
    private static final int MOST_ROWS = 8;
    private static final int RANGED = Integer.MIN_VALUE;
    private static final int PLAIN_WORDS = 1 + PostingRows.GUARDS;
    private static final int RANGED_WORDS = PLAIN_WORDS + 3;

    private final Column<int[]> byTerm = new Column<>();

    boolean hasRoom(int term) {
        int[] rows = rows(term);
        int count = 0;
        for (int at = 0; at < rows.length; at += words(rows[at])) {
            count++;
        }
        return count < MOST_ROWS;
    }

    /** Files a row under the posting's first term. */
    void add(int entry, Posting posting, int[] program) {
        int[] terms = posting.terms();
        int range = posting.range();
        int marked = range == Posting.NO_RANGE ? entry : entry | PostingRows.VERIFY | RANGED;
        int at = rows(terms[0]).length;
        int[] rows = Arrays.copyOf(rows(terms[0]), at + words(marked));
        rows[at] = marked;
        for (int i = 1; i < PLAIN_WORDS; i++) {
            rows[at + i] = i < terms.length ? terms[i] : Vocabulary.ALWAYS;
        }
        if (range != Posting.NO_RANGE) {
            rows[at + PLAIN_WORDS] = PrefilterCode.operand(program, range);
            rows[at + PLAIN_WORDS + 1] = floatToRawIntBits(Math.nextDown((float) PrefilterCode.low(program, range)));
            rows[at + PLAIN_WORDS + 2] = floatToRawIntBits(Math.nextUp((float) PrefilterCode.high(program, range)));
        }
        byTerm.set(terms[0], rows);
    }

    /** Takes out a slot's rows, and returns how many there were. */
    int remove(int slot, int[] program) {
        int removed = 0;
        for (int term : anchorsOf(slot, program).toArray()) {
            for (int at = rowOf(slot, term); at >= 0; at = rowOf(slot, term)) {
                int[] before = rows(term);
                int[] rows = Arrays.copyOf(before, before.length - words(before[at]));
                System.arraycopy(before, at + words(before[at]), rows, at, rows.length - at);
                byTerm.set(term, rows.length == 0 ? null : rows);
                removed++;
            }
        }
        return removed;
    }

    /** Returns how many of a slot's rows a message is expected to come by. */
    double chanceOf(int slot, int[] program, Statistics statistics) {
        return anchorsOf(slot, program)
                .mapToDouble(term -> {
                    int[] rows = rows(term);
                    int at = rowOf(slot, term);
                    return statistics.chanceOfTerm(term)
                            * (words(rows[at]) == PLAIN_WORDS
                                    ? 1
                                    : statistics.chanceOfRange(rows[at + PLAIN_WORDS], low(rows, at), high(rows, at)));
                })
                .sum();
    }

    /** Reads both ends of the lists of these terms, and returns a number of no meaning. */
    int touch(int[] terms, int from, int to) {
        int touched = 0;
        for (int i = from; i < to; i++) {
            int[] rows = rows(terms[i]);
            touched += rows.length == 0 ? 0 : rows[rows.length - 1];
        }
        return touched;
    }

    void select(int term, Facts facts, Selection selection) {
        int[] rows = rows(term);
        int[] out = selection.reserve(MOST_ROWS);
        for (int at = 0; at < rows.length; at += words(rows[at])) {
            int guarded = facts.bit(rows[at + 1]) & facts.bit(rows[at + 2]);
            out[selection.size] = rows[at] & ~RANGED;
            selection.size += words(rows[at]) == PLAIN_WORDS ? guarded : guarded & reaches(rows, at, facts);
            if (selection.isSampled() && guarded == 0) {
                selection.noteFailure(rows[at] & PostingRows.SLOT);
            }
        }
    }

    private static int reaches(int[] rows, int at, Facts facts) {
        Numbers numbers = facts.numbers(rows[at + PLAIN_WORDS]);
        return (numbers.max() >= low(rows, at) ? 1 : 0) & (numbers.min() <= high(rows, at) ? 1 : 0);
    }

    /** A row's term is in its program, so the slot need not keep it. */
    private IntStream anchorsOf(int slot, int[] program) {
        return PrefilterCode.terms(program)
                .filter(term -> rowOf(slot, term) >= 0)
                .distinct();
    }

    /** Returns where the slot's first row under the term starts, or -1. */
    private int rowOf(int slot, int term) {
        int[] rows = rows(term);
        for (int at = 0; at < rows.length; at += words(rows[at])) {
            if ((rows[at] & PostingRows.SLOT) == slot) {
                return at;
            }
        }
        return -1;
    }

    private int[] rows(int term) {
        int[] rows = byTerm.find(term);
        return rows == null ? IntArrays.EMPTY : rows;
    }

    private static int words(int entry) {
        return (entry & RANGED) == 0 ? PLAIN_WORDS : RANGED_WORDS;
    }

    private static double low(int[] rows, int at) {
        return intBitsToFloat(rows[at + PLAIN_WORDS + 1]);
    }

    private static double high(int[] rows, int at) {
        return intBitsToFloat(rows[at + PLAIN_WORDS + 2]);
    }
}
