package dev.tamis.engine.context;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.geo.Globe;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import dev.tamis.engine.variables.Context;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the commonest clauses with doubles, from the message's facts, and leaves what is too close to call to the
 * exact evaluation. That works in decimals and on the tape, and is far slower.
 */
sealed interface Shortcut {
    /** What a shortcut can say. */
    enum Answer {
        YES,
        NO,
        UNSURE
    }

    /**
     * A variable or nothing, plus a constant.
     *
     * @param place which of the clause's offsets is the constant, or -1 if it is given here
     */
    record Sum(@Nullable String name, double constant, int place) {
        Sum(@Nullable String name, double constant) {
            this(name, constant, -1);
        }

        double base(Context context) {
            return name == null ? 0 : context.number(name);
        }

        double offset(double[] offsets, int at) {
            return place < 0 ? constant : offsets[at + place];
        }
    }

    /** Takes the entry's {@link Offsets}, and where this clause's start. */
    Answer decide(Facts facts, Context context, double[] offsets, int at);

    /** Returns the scales that it holds in the vocabulary. */
    IntStream scales();

    /**
     * A number lies between two bounds.
     *
     * @param tally the scale that counts the values, where there must be just one, and otherwise -1
     */
    record Band(Path path, int scale, int tally, Sum from, Sum to) implements Shortcut {
        /** Some hundred times what rounding can do to a sum, relative to its terms. */
        private static final double DOUBT = 1e-13;

        @Override
        public Answer decide(Facts facts, Context context, double[] offsets, int at) {
            double lowBase = from.base(context);
            double highBase = to.base(context);
            double lowOffset = from.offset(offsets, at);
            double highOffset = to.offset(offsets, at);
            double doubt = DOUBT * (size(lowBase, lowOffset) + size(highBase, highOffset)) + Double.MIN_NORMAL;
            if (!Double.isFinite(doubt)) {
                return Answer.UNSURE;
            }
            Numbers numbers = facts.numbers(scale);
            double low = lowBase + lowOffset;
            double high = highBase + highOffset;
            if (numbers.anyBetween(low + doubt, high - doubt)) {
                return tally < 0 || facts.numbers(tally).count() == 1 ? Answer.YES : Answer.UNSURE;
            }
            return numbers.anyBetween(low - doubt, high + doubt) ? Answer.UNSURE : Answer.NO;
        }

        @Override
        public IntStream scales() {
            return tally < 0 ? IntStream.of(scale) : IntStream.of(scale, tally);
        }

        private static double size(double base, double offset) {
            return Math.abs(base) + (Double.isInfinite(offset) ? 0 : Math.abs(offset));
        }
    }

    /** The message's point lies within a distance of the subscriber's. */
    record Circle(int north, int northTally, int east, int eastTally, String latitude, String longitude, Sum radius)
            implements Shortcut {
        @Override
        public Answer decide(Facts facts, Context context, double[] offsets, int at) {
            if (facts.numbers(northTally).count() != 1
                    || facts.numbers(eastTally).count() != 1) {
                return Answer.NO;
            }
            double ownNorth = context.number(latitude);
            double ownEast = context.number(longitude);
            if (!(Math.abs(ownNorth) < 90 && Math.abs(ownEast) <= 360)) {
                return Answer.UNSURE;
            }
            double distance = Globe.distance(
                    facts.numbers(north).min(), facts.numbers(east).min(), ownNorth, ownEast);
            double bound = radius.base(context) + radius.constant();
            // An ulp of a coordinate matters most at the antipodes, and there by less than a metre.
            double doubt = 1e-3 + 1e-7 * distance;
            return distance + doubt < bound ? Answer.YES : distance - doubt > bound ? Answer.NO : Answer.UNSURE;
        }

        @Override
        public IntStream scales() {
            return IntStream.of(north, northTally, east, eastTally);
        }
    }
}
