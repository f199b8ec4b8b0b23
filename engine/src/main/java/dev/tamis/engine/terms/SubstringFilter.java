package dev.tamis.engine.terms;

import dev.tamis.engine.value.ShortTexts;
import java.util.ArrayList;
import java.util.List;

/**
 * A Bloom filter of one facet's substrings, and of their first 4, 8, 16 and 32 characters. With it a {@link
 * SubstringScan} gives up on most places in a text after one look, however many substrings there are.
 * Prefixes and suffixes have one place to stand, and suffixes are read backwards.
 *
 * <p>Aho and Corasick's automaton does the same job, but one more word may change any of its states, and each character
 * waits for the cache miss of the one before. Here an addition sets a few bits, and the looks do not depend on each other.
 *
 * <p>One thread writes; any may read. Bits are only ever set. A new filter takes its place when it is full, or when half
 * of its terms have gone.
 */
final class SubstringFilter {
    static final int LONGEST = TermExtractor.Cut.GRAMS.maxLength();

    private static final int SHORTEST_PREFIX = 4;

    /** With two bits for an entry, about one look in a hundred errs. */
    private static final int ENTRIES_IN_A_WORD = 4;

    private static final int MIN_WORDS = 4;

    /** A text's hash is a polynomial, so that of any stretch follows from those of two prefixes. */
    private static final long BASE = TermTokens.START << 3 | 5;

    private static final long[] POWERS = new long[LONGEST + 1];

    static {
        POWERS[0] = 1;
        for (int i = 1; i < POWERS.length; i++) {
            POWERS[i] = POWERS[i - 1] * BASE;
        }
    }

    final TermExtractor.Cut cut;
    private final List<Term> terms = new ArrayList<>();
    private volatile long[] words = new long[MIN_WORDS];
    private int entries;
    private int gone;

    SubstringFilter(TermExtractor.Cut cut) {
        this.cut = cut;
    }

    static boolean hasPrefixesOf(int length) {
        return length >= SHORTEST_PREFIX && Integer.bitCount(length) == 1;
    }

    static long extend(long hash, char c) {
        // The second factor spreads even the last character over the high bits, which the filter goes by.
        return hash * BASE + c * 0x9E3779B97F4A7C15L;
    }

    /** Returns the factor by which so many more characters multiply a hash. */
    static long shift(int length) {
        return POWERS[length];
    }

    /** Returns what to add to the hash of a whole substring, or of a prefix, to tell it from all others. */
    static long salt(int length, boolean whole) {
        return (2L * length + (whole ? 1 : 0)) * 0xD6E8FEB86659FD93L;
    }

    /** Returns 1 if the words may have the salted hash, and otherwise 0. */
    static int mayHave(long[] words, long salted) {
        long word = words[(int) (salted >>> 40) & (words.length - 1)];
        return (int) (word >>> (salted >>> 34) & word >>> (salted >>> 28)) & 1;
    }

    /** Returns the token of a stretch with that hash. As with {@link TermTokens}, only a short one's is exact. */
    static long token(String text, int start, int end, long hash) {
        long packed = ShortTexts.pack(text, start, end);
        return packed != ShortTexts.NONE ? packed : hash | Long.MIN_VALUE;
    }

    long token(String text) {
        long hash = 0;
        for (int i = 0; i < text.length(); i++) {
            hash = extend(hash, charAt(text, i));
        }
        return token(text, 0, text.length(), hash);
    }

    /** Counts in the order of reading. */
    char charAt(String text, int index) {
        return text.charAt(cut == TermExtractor.Cut.SUFFIXES ? text.length() - 1 - index : index);
    }

    long[] words() {
        return words;
    }

    void add(Term term) {
        terms.add(term);
        enter(term, words);
        if (entries > ENTRIES_IN_A_WORD * words.length) {
            rebuild(2 * words.length);
        }
    }

    /** Notes that a term has lost its last holder. */
    void removeOne() {
        if (++gone * 2 > terms.size()) {
            rebuild(Math.max(MIN_WORDS, Integer.highestOneBit(entries / ENTRIES_IN_A_WORD)));
        }
    }

    private void rebuild(int size) {
        terms.removeIf(term -> term.holders == 0);
        gone = 0;
        entries = 0;
        long[] fresh = new long[size];
        terms.forEach(term -> enter(term, fresh));
        words = fresh;
    }

    private void enter(Term term, long[] into) {
        String text = term.text == null ? ShortTexts.unpack(term.token) : term.text;
        long hash = 0;
        for (int length = 1; length <= text.length(); length++) {
            hash = extend(hash, charAt(text, length - 1));
            if (hasPrefixesOf(length)) {
                set(into, hash + salt(length, false));
            }
        }
        set(into, hash + salt(text.length(), true));
    }

    private void set(long[] into, long salted) {
        entries += 1 - mayHave(into, salted);
        into[(int) (salted >>> 40) & (into.length - 1)] |= 1L << (salted >>> 34) | 1L << (salted >>> 28);
    }
}
