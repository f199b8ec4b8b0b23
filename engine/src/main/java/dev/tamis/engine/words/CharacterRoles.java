package dev.tamis.engine.words;

import java.lang.Character.UnicodeBlock;

/** The part that each character plays in a word. */
public final class CharacterRoles {
    private static final int FIRST_UNSPACED = 0x0E00;
    private static final int SOFT_HYPHEN = 0xAD;
    private static final int GRAPHEME_JOINER = 0x34F;

    /** The one emoji that Unicode files as a letter. */
    private static final int INFORMATION_SOURCE = 0x2139;

    private CharacterRoles() {}

    /** Returns whether it is a letter, a digit, or a mark on one. */
    public static boolean isInWord(int c) {
        if (c < 0x80) {
            return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
        }
        return (Character.isLetterOrDigit(c) && c != INFORMATION_SOURCE) || (isMark(c) && !isInvisible(c));
    }

    /** Returns whether it belongs to the character before it. */
    public static boolean isMark(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }

    /** Returns whether its script does not put a blank after each word. Korean does not before a particle. */
    public static boolean isUnspaced(int c) {
        return c >= FIRST_UNSPACED
                && switch (Character.UnicodeScript.of(c)) {
                    case HAN, HIRAGANA, KATAKANA, BOPOMOFO, HANGUL, YI -> true;
                    case THAI, LAO, KHMER, MYANMAR, TAI_LE, NEW_TAI_LUE, TAI_THAM, TAI_VIET -> true;
                    // The long vowel mark serves both kana, so Unicode files it under neither.
                    default -> c == '\u30FC' || c == '\uFF70';
                };
    }

    /** Returns whether it only steers how its neighbours are drawn: a soft hyphen, a joiner, a variation selector. */
    static boolean isInvisible(int c) {
        if (c < GRAPHEME_JOINER) {
            return c == SOFT_HYPHEN;
        }
        int type = Character.getType(c);
        if (type != Character.NON_SPACING_MARK) {
            return type == Character.FORMAT;
        }
        UnicodeBlock block = UnicodeBlock.of(c);
        return c == GRAPHEME_JOINER
                || block == UnicodeBlock.VARIATION_SELECTORS
                || block == UnicodeBlock.VARIATION_SELECTORS_SUPPLEMENT
                || (c >= '\u180B' && c <= '\u180F')
                // Khmer's inherent vowels.
                || c == '\u17B4'
                || c == '\u17B5';
    }
}
