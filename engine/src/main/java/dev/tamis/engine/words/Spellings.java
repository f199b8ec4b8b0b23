package dev.tamis.engine.words;

import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.Locale;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.jspecify.annotations.Nullable;

/**
 * What each character beyond ASCII folds to. Unicode's decompositions do most of it, and Lucene's table the rest: letters
 * such as {@code ø} and {@code œ}, and quotes. Lucene is loaded only when a text has such a character.
 */
enum Spellings {
    ACCENTED,
    BARE;

    private static final int BLOCK_BITS = 8;
    private static final char TATWEEL = '\u0640';

    private static final char ALEF_WASLA = '\u0671';
    private static final char MINUS = '\u2212';
    private static final char BRAILLE_BLANK = '\u2800';
    private static final String HANGUL_FILLERS = "\u115F\u1160";
    // The quotes that Lucene's table lacks: letters and accents that stand for them, and Hebrew's own.
    private static final String APOSTROPHES = "\u02BC\u02BB\u00B4\u05F3";
    private static final String QUOTES = "\u201F\u05F4";

    /** Filled as characters turn up. Strings are immutable, so a race only repeats work. */
    @SuppressWarnings("ImmutableEnumChecker")
    private final @Nullable String[] @Nullable [] known = new String[1 << (Character.SIZE - BLOCK_BITS)][];

    String of(int c) {
        if (!Character.isBmpCodePoint(c)) {
            return spell(c);
        }
        @Nullable String[] block = known[c >> BLOCK_BITS];
        if (block == null) {
            block = new String[1 << BLOCK_BITS];
            known[c >> BLOCK_BITS] = block;
        }
        String spelling = block[c % block.length];
        if (spelling == null) {
            spelling = spell(c);
            block[c % block.length] = spelling;
        }
        return spelling;
    }

    private String spell(int c) {
        String itself = Character.toString(Character.toLowerCase(c));
        if (c == Folding.RAW_SEAM || c == '™' || c == '℠') {
            return itself;
        } else if (APOSTROPHES.indexOf(c) >= 0) {
            return "'";
        }
        String parts = Normalizer.normalize(itself, Normalizer.Form.NFKD);
        StringBuilder spelling = new StringBuilder();
        parts.codePoints().map(Character::toLowerCase).forEach(part -> spelling.append(spellPart(part)));
        // A footnote mark, an index or a unit is a word beside its neighbour, or a part of it: eclipse¹, CO₂, 5㎏.
        boolean standsOut = (!CharacterRoles.isInWord(c) || Character.getType(c) == Character.MODIFIER_LETTER)
                && !parts.equals(itself)
                && parts.codePoints().anyMatch(Character::isLetterOrDigit);
        return standsOut ? Folding.RAW_SEAM + spelling.toString() + Folding.RAW_SEAM : spelling.toString();
    }

    private String spellPart(int c) {
        int type = Character.getType(c);
        if (type == Character.ENCLOSING_MARK || HANGUL_FILLERS.indexOf(c) >= 0) {
            // A keycap makes an emoji of its digit, and a filler may be drawn as a blank or not at all.
            return String.valueOf(Folding.RAW_SEAM);
        } else if (CharacterRoles.isInvisible(c) || (this == BARE && isOptional(c))) {
            return "";
        } else if (Character.isSpaceChar(c)
                || c == '\u0085'
                || type == Character.DASH_PUNCTUATION
                || c == MINUS
                || c == BRAILLE_BLANK) {
            return " ";
        } else if (APOSTROPHES.indexOf(c) >= 0) {
            return "'";
        } else if (QUOTES.indexOf(c) >= 0) {
            return "\"";
        }
        String itself = Character.toString(c);
        if (!CharacterRoles.isInWord(c)) {
            return c < 0x80 || !Character.isBmpCodePoint(c) ? itself : Lucene.toAscii(itself);
        } else if (this == ACCENTED) {
            return itself;
        } else if (c == ALEF_WASLA) {
            // Its mark is as optional as a hamza, but has no character of its own.
            return "\u0627";
        }
        // The detour through upper case is what spells out the sharp s.
        StringBuilder caseless = new StringBuilder();
        itself.toUpperCase(Locale.ROOT).codePoints().map(Character::toLowerCase).forEach(caseless::appendCodePoint);
        String letters = caseless.toString();
        return c < 0x80 || UnicodeScript.of(c) != UnicodeScript.LATIN
                ? letters
                : Lucene.toAscii(letters).toLowerCase(Locale.ROOT);
    }

    /** Returns whether people leave it out: an accent, or a vowel sign of Arabic or Hebrew, but not kana's voicing. */
    private static boolean isOptional(int c) {
        if (!CharacterRoles.isMark(c)) {
            return c == TATWEEL;
        }
        return switch (UnicodeScript.of(c)) {
            case INHERITED -> Character.UnicodeBlock.of(c) != Character.UnicodeBlock.HIRAGANA;
            case ARABIC, HEBREW, SYRIAC, CYRILLIC -> true;
            default -> false;
        };
    }

    private static final class Lucene {
        /** The most characters that one folds to. */
        private static final int GROWTH = 4;

        static String toAscii(String text) {
            char[] folded = new char[GROWTH * text.length()];
            return new String(
                    folded, 0, ASCIIFoldingFilter.foldToASCII(text.toCharArray(), 0, folded, 0, text.length()));
        }
    }
}
