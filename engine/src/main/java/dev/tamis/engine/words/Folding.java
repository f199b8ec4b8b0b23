package dev.tamis.engine.words;

import java.text.Normalizer;
import java.util.Locale;

/** Brings a text to the one form in which {@code CONTAINS} compares it. */
public final class Folding {
    /** The zero-width space. In a text that is yet to be folded, it stands for a {@linkplain WordBoundaries#SEAM seam}. */
    public static final char RAW_SEAM = '\u200B';

    /** Each run of a word's pieces is looked up as a word of its own, which costs the square of their number. */
    private static final int MOST_PIECES = 16;

    /** Composing takes quadratic time on a run of marks. Unicode's stream-safe format allows this many. */
    private static final int MOST_MARKS = 30;

    private static final char ZERO_WIDTH_NON_JOINER = '\u200C';
    /** Makes an emoji of the digit before it. */
    private static final String KEYCAP = "\u20E3";

    private Folding() {}

    /** Drops case, accents and what is invisible, and makes each run of blanks and dashes one inner blank. */
    public static String fold(String text) {
        return fold(text, Spellings.BARE);
    }

    /** Folds what is sought, which has no seams. */
    public static String phrase(String text) {
        return joined(fold(text));
    }

    /** Folds all but the letters, which only lose their case: a stemmer needs their accents. */
    static String withAccents(String text) {
        return fold(text, Spellings.ACCENTED);
    }

    static String joined(String folded) {
        return folded.indexOf(WordBoundaries.SEAM) < 0
                ? folded
                : folded.replace(String.valueOf(WordBoundaries.SEAM), "");
    }

    private static String fold(String text, Spellings spellings) {
        if (isFoldedAscii(text)) {
            return text;
        }
        return isAscii(text) ? tidy(text.toLowerCase(Locale.ROOT)) : withFewPieces(tidy(respelled(text, spellings)));
    }

    /** Recomposes at the end, so that a voiced kana stays one character, and so one word. */
    private static String respelled(String text, Spellings spellings) {
        StringBuilder respelled = new StringBuilder(text.length());
        int marks = 0;
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            if (c < 0x80) {
                if (c <= '9' && (text.startsWith("\uFE0F" + KEYCAP, at + 1) || text.startsWith(KEYCAP, at + 1))) {
                    respelled.append(RAW_SEAM);
                }
                respelled.append((char) (c >= 'A' && c <= 'Z' ? c | 0x20 : c));
                marks = 0;
            } else if (c == ZERO_WIDTH_NON_JOINER && at > 0 && isArabic(text.charAt(at - 1))) {
                // Persian puts it before an ending, where others type a blank or nothing.
                respelled.append(RAW_SEAM);
            } else {
                String spelling = spellings.of(c);
                marks = spelling.isEmpty() ? marks : CharacterRoles.isMark(spelling.codePointAt(0)) ? marks + 1 : 0;
                respelled.append(marks > MOST_MARKS ? "" : spelling);
            }
            at += Character.charCount(c);
        }
        return Normalizer.normalize(respelled, Normalizer.Form.NFC);
    }

    private static String tidy(String text) {
        char[] tidy = new char[text.length()];
        int length = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > ' ' ? c != '-' && c != RAW_SEAM : !Character.isWhitespace(c)) {
                tidy[length++] = c;
            } else if (length > 0 && !isGap(tidy[length - 1])) {
                tidy[length++] = c == RAW_SEAM ? WordBoundaries.SEAM : ' ';
            } else if (length > 0 && c != RAW_SEAM) {
                tidy[length - 1] = ' ';
            }
        }
        return new String(tidy, 0, length > 0 && isGap(tidy[length - 1]) ? length - 1 : length);
    }

    private static String withFewPieces(String folded) {
        if (folded.indexOf(WordBoundaries.SEAM) < 0) {
            return folded;
        }
        StringBuilder text = new StringBuilder(folded);
        int seams = 0;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            seams = WordBoundaries.isSeamInWord(text, at)
                    ? seams + 1
                    : WordBoundaries.joins(text.codePointAt(at)) ? seams : 0;
            if (seams == MOST_PIECES) {
                text.setCharAt(at, ' ');
                seams = 0;
            }
        }
        return text.toString();
    }

    private static boolean isGap(char folded) {
        return folded == ' ' || folded == WordBoundaries.SEAM;
    }

    private static boolean isArabic(char c) {
        return Character.UnicodeBlock.of(c) == Character.UnicodeBlock.ARABIC;
    }

    /** Returns whether it is small letters and digits, with single blanks between them. */
    private static boolean isFoldedAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean innerBlank = c == ' ' && i > 0 && i + 1 < text.length() && text.charAt(i - 1) != ' ';
            if (!innerBlank && !(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9')) {
                return false;
            }
        }
        return true;
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }
}
