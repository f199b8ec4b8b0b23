package dev.tamis.engine.regex;

import com.google.re2j.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The characters that one symbol matches. RE2/J has the tables of Unicode's classes, so a class is put to it: with
 * ASCII at once, and with other characters as they come. It is thread-safe.
 */
final class CharSet {
    static final String ANY = "[\\x00-\\x{10FFFF}]";
    static final String ANY_IN_LINE = "[^\\n]";
    static final int ASCII = 128;

    /** The latest set for each hash, so that expressions share the usual ones. A race only makes one twice. */
    private static final @Nullable CharSet[] RECENT = new CharSet[1 << 10];

    private static final int LONGEST_SHARED = 40;
    private static final int ANSWERS = 128;
    private static final int[] NO_ANSWERS = {};

    private final Regexp.One symbol;
    private final int literal;
    private final @Nullable Pattern pattern;
    private final long lowerAscii;
    private final long upperAscii;

    /** Recent characters beyond ASCII, each doubled and with its answer in the last bit. */
    private final int[] answers;

    private CharSet(Regexp.One symbol) {
        this.symbol = symbol;
        literal = folded(RegexSyntax.literal(symbol.written()));
        pattern = literal >= 0 ? null : Pattern.compile((symbol.caseless() ? "(?i)" : "") + symbol.written());
        answers = literal >= 0 ? NO_ANSWERS : new int[ANSWERS];
        lowerAscii = bitsFrom(0);
        upperAscii = bitsFrom(Long.SIZE);
    }

    static CharSet of(Regexp.One symbol) {
        int slot = symbol.hashCode() & (RECENT.length - 1);
        CharSet set = RECENT[slot];
        if (set == null || !set.symbol.equals(symbol)) {
            set = new CharSet(symbol);
            if (symbol.written().length() <= LONGEST_SHARED) {
                RECENT[slot] = set;
            }
        }
        return set;
    }

    boolean has(int c) {
        if (c < ASCII) {
            return ((c < Long.SIZE ? lowerAscii : upperAscii) >>> c & 1) != 0;
        } else if (pattern == null) {
            return ask(c);
        }
        int answer = answers[c & (ANSWERS - 1)];
        if (answer >>> 1 != c) {
            answer = c << 1 | (ask(c) ? 1 : 0);
            answers[c & (ANSWERS - 1)] = answer;
        }
        return (answer & 1) != 0;
    }

    private long bitsFrom(int first) {
        long bits = 0;
        for (int c = first; c < first + Long.SIZE; c++) {
            bits |= ask(c) ? 1L << c : 0;
        }
        return bits;
    }

    /** Turkish has an i without a dot and an I with one, which RE2 does not take for cases of the usual letter. */
    private int folded(int c) {
        return symbol.caseless() && c != 'İ' && c != 'ı' ? Character.toLowerCase(Character.toUpperCase(c)) : c;
    }

    private boolean ask(int c) {
        return pattern == null
                ? folded(c) == literal
                : pattern.matches(Character.toString(symbol.caseless() ? OldLetters.usual(c) : c));
    }
}
