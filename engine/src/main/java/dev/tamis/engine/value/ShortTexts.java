package dev.tamis.engine.value;

/**
 * Packs a text of up to eight ASCII characters into a long. Most codes, symbols and words are that short, and two of
 * them are then compared without a look at either string, each of which would be two cache misses.
 */
public final class ShortTexts {
    /** Stands for any text that is not short. */
    public static final long NONE = -1;

    private static final int MAX_LENGTH = 8;
    private static final int BITS = 7;

    private ShortTexts() {}

    /** Returns a positive number that no other text has, or {@link #NONE}. */
    public static long pack(String text, int start, int end) {
        long packed = end - start > MAX_LENGTH ? NONE : 1;
        for (int i = start; i < end && packed != NONE; i++) {
            packed = append(packed, text.charAt(i));
        }
        return packed;
    }

    public static long pack(char[] text, int start, int end) {
        long packed = end - start > MAX_LENGTH ? NONE : 1;
        for (int i = start; i < end && packed != NONE; i++) {
            packed = append(packed, text[i]);
        }
        return packed;
    }

    public static String unpack(long packed) {
        StringBuilder text = new StringBuilder();
        for (long rest = packed; rest > 1; rest >>>= BITS) {
            text.append((char) (rest & ((1 << BITS) - 1)));
        }
        return text.reverse().toString();
    }

    /** Returns the bit that stands for a packed text, or for a hash, in a filter of one word. */
    public static long bit(long packed) {
        return 1L << ((packed * 0x9E3779B97F4A7C15L) >>> 58);
    }

    private static long append(long packed, char c) {
        return c >>> BITS == 0 ? packed << BITS | c : NONE;
    }
}
