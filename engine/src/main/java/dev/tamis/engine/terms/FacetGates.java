package dev.tamis.engine.terms;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.value.ShortTexts;
import java.util.Arrays;

/**
 * For each facet, one word that turns away most values that none of its terms or ranges can want. A value may meet
 * dozens of facets, nearly all in vain; these words lie side by side, while each facet and each term is a cache miss.
 *
 * <p>A gate's two lowest bits are its kind. It only ever opens wider, until its facet goes. One thread writes; any may
 * read.
 */
final class FacetGates {
    static final int OPEN = 0;
    /** For the whole of XPath's string value. The other bits are a filter of the wanted tokens. */
    static final int STRING = 1;
    /** The same for the filter language's value. */
    static final int TEXT = 2;
    /** Holds two floats: numbers from the first upward are wanted, and from the second downward. */
    static final int XS_DOUBLE = 3;

    /** The bit of a filter that wants any text which is not short. Without it, prose is not even hashed. */
    static final long LONG_TEXTS = 4;

    private static final int KIND = 3;
    private static final TermExtractor WHOLE_STRING =
            new TermExtractor.Text(TermExtractor.Cut.WHOLE, TextReading.STRING);
    private static final TermExtractor WHOLE_TEXT = new TermExtractor.Text(TermExtractor.Cut.WHOLE, TextReading.TEXT);

    private volatile long[] gates = new long[16];

    /** Gives a new facet a gate, shut if its extractor is one of the common kinds, and otherwise open for good. */
    void install(int facet, TermExtractor extractor) {
        long[] all = facet < gates.length ? gates : Arrays.copyOf(gates, facet + facet / 2);
        if (extractor instanceof TermExtractor.XsDouble) {
            all[facet] = ofNumbers(Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY);
        } else {
            all[facet] = extractor.equals(WHOLE_STRING) ? STRING : extractor.equals(WHOLE_TEXT) ? TEXT : OPEN;
        }
        gates = all;
    }

    void admitToken(int facet, long token) {
        long[] all = gates;
        all[facet] |= bits(token);
    }

    /** A range with both bounds can be met by one number below it and one above, so it wants them all. */
    void admitRange(int facet, double low, double high) {
        long[] all = gates;
        long gate = all[facet];
        if (kind(gate) == XS_DOUBLE && high == Double.POSITIVE_INFINITY) {
            all[facet] = ofNumbers(Math.min(upward(gate), Math.nextDown((float) low)), downward(gate));
        } else if (kind(gate) == XS_DOUBLE && low == Double.NEGATIVE_INFINITY) {
            all[facet] = ofNumbers(upward(gate), Math.max(downward(gate), Math.nextUp((float) high)));
        } else {
            all[facet] = OPEN;
        }
    }

    /** Returns the gates by facet. */
    long[] all() {
        return gates;
    }

    static int kind(long gate) {
        return (int) gate & KIND;
    }

    static long bits(long token) {
        long bit = ShortTexts.bit(token);
        return ((bit & (KIND | LONG_TEXTS)) == 0 ? bit : bit << 3) | (token < 0 ? LONG_TEXTS : 0);
    }

    static boolean admitsToken(long gate, int kind, long bits) {
        return (gate & (bits | KIND)) == (bits | kind);
    }

    static boolean admitsNumber(long gate, double number) {
        return number >= upward(gate) || number <= downward(gate);
    }

    /** The kind takes the place of the second float's last two bits, so that float is first rounded up to suit. */
    private static long ofNumbers(float upward, float downward) {
        float rounded = downward;
        while ((Float.floatToRawIntBits(rounded) & KIND) != 0) {
            rounded = Math.nextUp(rounded);
        }
        return (long) Float.floatToRawIntBits(upward) << Integer.SIZE
                | Integer.toUnsignedLong(Float.floatToRawIntBits(rounded))
                | XS_DOUBLE;
    }

    private static float upward(long gate) {
        return Float.intBitsToFloat((int) (gate >>> Integer.SIZE));
    }

    private static float downward(long gate) {
        return Float.intBitsToFloat((int) gate & ~KIND);
    }
}
