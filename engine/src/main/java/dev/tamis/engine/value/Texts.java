package dev.tamis.engine.value;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.LikePattern;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The ways in which the languages compare and tidy plain text. */
public final class Texts {
    /** Orders by code point, which {@link String#compareTo} does not once surrogates are involved. */
    public static final Comparator<String> BY_CODE_POINT = Texts::compare;

    /** How often {@code LIKE} may go back over each character, on average. No piece of up to this length needs more. */
    private static final long LIKE_RETRIES = 100;

    /** A shorter text has the budget of one this long. */
    private static final int SHORT_TEXT = 10_000;

    private Texts() {}

    /** Returns whether the character is one of XML's and JSON's four blanks. */
    public static boolean isBlank(int c) {
        return c == ' ' || c == '\n' || c == '\t' || c == '\r';
    }

    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (start < end && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Folds the case of one character into one character, so that positions in a text stay as they are. */
    public static int caseless(int codePoint) {
        return Character.toLowerCase(Character.toUpperCase(codePoint));
    }

    public static String caseless(String text) {
        if (isAscii(text)) {
            return text.toLowerCase(Locale.ROOT);
        }
        StringBuilder folded = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            folded.appendCodePoint(caseless(c));
            i += Character.charCount(c);
        }
        return folded.toString();
    }

    /** Returns whether a category may end at that offset: at the end, or before blanks and a {@code /} or {@code >}. */
    public static boolean endsCategory(String text, int offset) {
        int next = offset;
        while (next < text.length() && isBlank(text.charAt(next))) {
            next++;
        }
        return next == text.length() ? next == offset : text.charAt(next) == '/' || text.charAt(next) == '>';
    }

    static String normalizeSpace(String text) {
        StringBuilder normalized = new StringBuilder(text.length());
        boolean gap = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (isBlank(c)) {
                gap = normalized.length() > 0;
            } else {
                normalized.append(gap ? " " : "").append(c);
                gap = false;
            }
        }
        return normalized.toString();
    }

    /** Backtracks only to the latest {@code %}, so it costs at most the text's length times the longest piece's. */
    static boolean fits(String text, LikePattern pattern) {
        List<Integer> symbols = pattern.symbols();
        int at = 0;
        int next = 0;
        int retryAt = -1;
        int retryNext = 0;
        long retriesLeft = LIKE_RETRIES * Math.max(SHORT_TEXT, text.length());
        while (at < text.length()) {
            int c = text.codePointAt(at);
            if (next < symbols.size() && symbols.get(next) == LikePattern.ANY_RUN) {
                retryAt = at;
                retryNext = ++next;
                if (next == symbols.size()) {
                    return true;
                }
            } else if (next < symbols.size() && (symbols.get(next) == c || symbols.get(next) == LikePattern.ANY_ONE)) {
                at += Character.charCount(c);
                next++;
            } else if (retryAt >= 0) {
                retriesLeft -= next - retryNext;
                if (retriesLeft < 0) {
                    throw EvaluationFailure.overBudget(LIKE_RETRIES + " steps a character for LIKE");
                }
                retryAt += Character.charCount(text.codePointAt(retryAt));
                int first = symbols.get(retryNext);
                retryAt = first >= 0 && first < Character.MIN_SURROGATE ? text.indexOf(first, retryAt) : retryAt;
                if (retryAt < 0) {
                    return false;
                }
                at = retryAt;
                next = retryNext;
            } else {
                return false;
            }
        }
        while (next < symbols.size() && symbols.get(next) == LikePattern.ANY_RUN) {
            next++;
        }
        return next == symbols.size();
    }

    private static boolean isAscii(String text) {
        int all = 0;
        for (int i = 0; i < text.length(); i++) {
            all |= text.charAt(i);
        }
        return all < 0x80;
    }

    private static int compare(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return rank(a.charAt(i)) - rank(b.charAt(i));
            }
        }
        return a.length() - b.length();
    }

    /** Moves surrogates above all other units, which puts UTF-16 in code point order. */
    static int rank(char unit) {
        return unit < Character.MIN_SURROGATE ? unit : Character.isSurrogate(unit) ? unit + 0x2000 : unit - 0x800;
    }
}
