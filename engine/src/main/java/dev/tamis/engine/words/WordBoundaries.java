package dev.tamis.engine.words;

import java.util.function.Consumer;

/** Where the words of a {@linkplain Folding folded} text begin and end. */
public final class WordBoundaries {
    /** Parts the folded values within an object. No folded text holds it, so no phrase can span two values. */
    public static final char BETWEEN_VALUES = '\n';

    /**
     * Stands where a text may be read either with a blank or without, as at the tag in {@code T<sub>4</sub>}. It is never
     * next to a blank or another seam, nor at either end.
     */
    public static final char SEAM = '\t';

    private WordBoundaries() {}

    /** Returns where the first word at or after the offset starts, or the text's length. */
    public static int nextStart(String text, int offset) {
        int at = offset;
        while (at < text.length() && !CharacterRoles.isInWord(text.codePointAt(at))) {
            at += Character.charCount(text.codePointAt(at));
        }
        return at;
    }

    /** Returns where the word that starts at the offset ends, at the first seam if there is one. */
    public static int end(String text, int start) {
        int first = text.codePointAt(start);
        int at = start + Character.charCount(first);
        if (joins(first)) {
            while (at < text.length() && joins(text.codePointAt(at))) {
                at += Character.charCount(text.codePointAt(at));
            }
        }
        return at;
    }

    /** Gives each longer word that starts as the one between the offsets does, and goes on over seams. */
    public static void forEachJoined(String text, int start, int end, Consumer<String> action) {
        String word = text.substring(start, end);
        for (int at = end; isSeamInWord(text, at); ) {
            int next = end(text, at + 1);
            word += text.substring(at + 1, next);
            action.accept(word);
            at = next;
        }
    }

    public static boolean isOneWord(String text) {
        return !text.isEmpty() && nextStart(text, 0) == 0 && end(text, 0) == text.length();
    }

    /** Returns whether the offset lies within a word. */
    public static boolean cuts(String text, int offset) {
        return offset > 0
                && offset < text.length()
                && joins(text.codePointBefore(offset))
                && joins(text.codePointAt(offset));
    }

    static boolean isSeamInWord(CharSequence text, int at) {
        return at < text.length()
                && text.charAt(at) == SEAM
                && joins(Character.codePointBefore(text, at))
                && joins(Character.codePointAt(text, at + 1));
    }

    /** Returns whether the character forms one word with neighbours of which the same is true. */
    static boolean joins(int c) {
        return CharacterRoles.isInWord(c) && !CharacterRoles.isUnspaced(c);
    }
}
