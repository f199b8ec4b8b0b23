package dev.tamis.engine.value;

/**
 * Maps texts to doubles that never decrease as the texts do not, by arithmetic coding of their first characters.
 *
 * <p>Each character narrows an interval to its own share. Digits have the largest, so that a key tells apart whole
 * dates and most serial numbers. It has room for 12 digits, 7 ASCII letters, 3 of another alphabet, or 2 ideographs.
 */
public final class TextKeys {
    private static final int SHARE_BITS = 10;
    private static final int ASCII = 0x80;
    private static final int ALPHABET_BITS = 11;

    /** Where each share starts: one for each character of ASCII, one for the other alphabets, and one for the rest. */
    private static final int[] STARTS = new int[ASCII + 3];

    static {
        for (int c = 0; c < ASCII; c++) {
            STARTS[c + 1] = STARTS[c] + (Character.isDigit(c) ? 56 : c == '-' ? 48 : Character.isLetter(c) ? 6 : 1);
        }
        STARTS[ASCII + 1] = STARTS[ASCII] + 24;
        STARTS[ASCII + 2] = 1 << SHARE_BITS;
    }

    private TextKeys() {}

    public static double of(String text) {
        long start = 0;
        long width = 1L << 62;
        for (int i = 0; i < text.length() && width > 0; i++) {
            int rank = Texts.rank(text.charAt(i));
            int share = rank < ASCII ? rank : rank < 1 << ALPHABET_BITS ? ASCII : ASCII + 1;
            long unit = width >>> SHARE_BITS;
            start += unit * STARTS[share];
            width = unit * (STARTS[share + 1] - STARTS[share]);
            if (rank >= ASCII) {
                width >>>= share == ASCII ? ALPHABET_BITS : Character.SIZE;
                start += width * rank;
            }
        }
        return (double) start;
    }
}
