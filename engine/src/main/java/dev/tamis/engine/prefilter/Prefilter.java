package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.terms.TermExtractor;
import java.util.ArrayList;
import java.util.List;

/**
 * A condition, restated over things that one look at a message's {@link Facts} answers. What cannot be restated stays
 * as a {@link Residual}, beside the terms and ranges that it implies.
 */
public sealed interface Prefilter {
    Prefilter TRUE = new All(List.of());
    Prefilter FALSE = new Any(List.of());

    /** Every part holds. The cheap ones come first. */
    record All(List<Prefilter> parts) implements Prefilter {}

    /** Some part holds. */
    record Any(List<Prefilter> parts) implements Prefilter {}

    /** The part does not hold. */
    record Not(Prefilter part) implements Prefilter {}

    /** The path reaches a node. */
    record Present(Path path) implements Prefilter {}

    /**
     * The term extractor sees this text at the path.
     *
     * @param written what a condition says to ask for it: the same, except that a stem has a word here
     */
    record HasText(Path path, TermExtractor extractor, String text, String written) implements Prefilter {
        public HasText(Path path, TermExtractor extractor, String text) {
            this(path, extractor, text, text);
        }
    }

    /** The scale sees this number at the path. */
    record HasNumber(Path path, TermExtractor.Scale scale, double number) implements Prefilter {}

    /**
     * The scale sees a number of at least {@code low} and one of at most {@code high}.
     *
     * @param sameNumber whether one number must do for both
     */
    record Range(Path path, TermExtractor.Scale scale, double low, double high, boolean sameNumber)
            implements Prefilter {
        /** Returns a range that may be a thousandth wider, if its bounds then take half the room. */
        public static Range around(Path path, TermExtractor.Scale scale, double low, double high) {
            float below = -evenFloatAbove(-low);
            float above = evenFloatAbove(high);
            boolean narrow = Double.isFinite(high - low) && (double) above - below <= (high - low) * 1.001;
            return narrow ? between(path, scale, below, above) : between(path, scale, low, high);
        }

        /** A program keeps a float's last bit for itself. */
        private static float evenFloatAbove(double number) {
            float above = Math.nextUp((float) number);
            return (Float.floatToRawIntBits(above) & 1) == 0 ? above : Math.nextUp(above);
        }

        static Range between(Path path, TermExtractor.Scale scale, double low, double high) {
            return new Range(
                    path, scale, low, high, low != Double.NEGATIVE_INFINITY && high != Double.POSITIVE_INFINITY);
        }
    }

    /**
     * The part holds of the values that a formula gives. The paths of its terms and ranges are {@link Path#HERE}.
     *
     * @param inputs paths that a message has whenever the part holds
     */
    record Computed(Formula formula, List<Path> inputs, Prefilter part) implements Prefilter {}

    /**
     * The part holds. The index passes over a message unless one node of the path passes the part by itself, so this
     * stands only beside a condition that asks as much.
     */
    record Item(Path path, Prefilter part) implements Prefilter {}

    /**
     * The part holds. It finishes what an {@link Item} or an estimate beside it says, and a row that is filed under all
     * of that does without it.
     */
    record Proof(Prefilter part) implements Prefilter {}

    /** Each path has one value, and together they name a point in the area. Only {@link Fences} makes these. */
    record InArea(Path latitude, Path longitude, Area area) implements Prefilter {}

    /** The condition holds on the tape. */
    record Residual(Condition condition) implements Prefilter {}

    static Prefilter all(List<Prefilter> parts) {
        Conjunction conjunction = new Conjunction(parts.size());
        for (int i = 0; i < parts.size(); i++) {
            conjunction.add(parts.get(i));
        }
        return conjunction.asGiven();
    }

    static Prefilter any(List<Prefilter> parts) {
        List<Prefilter> flat = new ArrayList<>(parts.size());
        for (Prefilter part : parts) {
            if (part == TRUE) {
                return TRUE;
            } else if (part instanceof Any any) {
                flat.addAll(any.parts());
            } else {
                flat.add(part);
            }
        }
        return flat.size() == 1 ? flat.get(0) : new Any(flat);
    }
}
