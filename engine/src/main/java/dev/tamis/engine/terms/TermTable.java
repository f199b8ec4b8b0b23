package dev.tamis.engine.terms;

import com.carrotsearch.hppc.BitMixer;
import dev.tamis.engine.table.Column;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * From a facet and a token to a term, by open addressing over pairs of longs, so that most look-ups touch one cache
 * line and no object. One thread writes; any may read.
 *
 * <p>A removed entry leaves a mark, and the table is copied when marks pile up. So a reader always finds an entry that
 * was there for as long as it looked.
 */
final class TermTable {
    static final int NONE = -1;

    private static final int MIN_ENTRIES = 8;
    private static final long FREE = 0;
    private static final long REMOVED = -1;

    private final Column<Term> terms;
    /** Each entry is its facet and term in one long, which is written last, and then its token. */
    private volatile AtomicLongArray cells = new AtomicLongArray(MIN_ENTRIES * 2);

    private int size;
    private int used;

    TermTable(Column<Term> terms) {
        this.terms = terms;
    }

    /** Returns the term for a token of that stretch of text, or with no text, for an exact token. */
    int find(int facet, long token, @Nullable String text, int start, int end) {
        return find(facet, token, text, start, end, term -> false);
    }

    /** Does the same, but may pass over a term that is known already, to spare comparing its text. */
    int find(int facet, long token, @Nullable String text, int start, int end, IntPredicate known) {
        AtomicLongArray current = cells;
        for (int at = home(current, facet, token); ; at = after(current, at)) {
            long entry = current.getAcquire(at);
            if (entry == FREE) {
                return NONE;
            }
            if (current.getPlain(at + 1) == token
                    && (int) (entry >>> Integer.SIZE) == facet
                    && (token >= 0
                            || text == null
                            || (!known.test((int) entry) && spells((int) entry, text, start, end)))) {
                return (int) entry;
            }
        }
    }

    /** Reads where a look-up will start, and returns a number of no meaning. */
    long touch(int facet, long token) {
        AtomicLongArray current = cells;
        return current.getPlain(home(current, facet, token));
    }

    void add(Term term) {
        if (used * 3 >= cells.length()) {
            rebuild();
        }
        place(cells, entryOf(term), term.token);
        size++;
        used++;
    }

    void remove(Term term) {
        AtomicLongArray current = cells;
        int at = home(current, term.facet.id, term.token);
        while (current.getPlain(at) != entryOf(term)) {
            at = after(current, at);
        }
        current.setRelease(at, REMOVED);
        if (--size * 16L < current.length() && current.length() > MIN_ENTRIES * 2) {
            rebuild();
        }
    }

    private boolean spells(int id, String text, int start, int end) {
        Term term = terms.find(id);
        return term != null
                && term.text != null
                && term.text.length() == end - start
                && text.startsWith(term.text, start);
    }

    private void rebuild() {
        AtomicLongArray old = cells;
        AtomicLongArray fresh = new AtomicLongArray(Math.max(MIN_ENTRIES, Integer.highestOneBit(size * 4)) * 2);
        for (int at = 0; at < old.length(); at += 2) {
            if (old.getPlain(at) != FREE && old.getPlain(at) != REMOVED) {
                place(fresh, old.getPlain(at), old.getPlain(at + 1));
            }
        }
        used = size;
        cells = fresh;
    }

    private static void place(AtomicLongArray cells, long entry, long token) {
        int at = home(cells, (int) (entry >>> Integer.SIZE), token);
        while (cells.getPlain(at) != FREE) {
            at = after(cells, at);
        }
        cells.setPlain(at + 1, token);
        cells.setRelease(at, entry);
    }

    private static long entryOf(Term term) {
        return (long) term.facet.id << Integer.SIZE | term.id;
    }

    private static int home(AtomicLongArray cells, int facet, long token) {
        return (int) BitMixer.mix64((token ^ TermTokens.START) + facet * 0xD6E8FEB86659FD93L) & (cells.length() - 2);
    }

    private static int after(AtomicLongArray cells, int at) {
        return (at + 2) & (cells.length() - 1);
    }
}
