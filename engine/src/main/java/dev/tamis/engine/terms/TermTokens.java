package dev.tamis.engine.terms;

import dev.tamis.engine.value.ShortTexts;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives each text and number the long under which its term is filed. That of a number or a short text is exact. That
 * of any other text is a negative hash, which can be extended a character at a time.
 */
final class TermTokens {
    /** Differs from run to run, so that nobody can prepare terms that collide. */
    static final long START = ThreadLocalRandom.current().nextLong();

    private TermTokens() {}

    static long of(String text) {
        return of(text, 0, text.length());
    }

    static long of(String text, int start, int end) {
        long packed = ShortTexts.pack(text, start, end);
        if (packed != ShortTexts.NONE) {
            return packed;
        }
        long hash = START;
        for (int i = start; i < end; i++) {
            hash = extend(hash, text.charAt(i));
        }
        return hash | Long.MIN_VALUE;
    }

    /** Returns the token of a prefix whose hash is at hand. */
    static long ofPrefix(String text, int end, long hash) {
        long packed = ShortTexts.pack(text, 0, end);
        return packed != ShortTexts.NONE ? packed : hash | Long.MIN_VALUE;
    }

    static long extend(long hash, char c) {
        return (Long.rotateLeft(hash, 23) ^ c) * 0x9E3779B97F4A7C15L;
    }

    static long of(double number) {
        // Adding zero turns -0.0 into 0.0.
        return Double.doubleToRawLongBits(number + 0.0);
    }
}
