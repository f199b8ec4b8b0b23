package dev.tamis.engine.screen;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.terms.Lens;
import java.util.ArrayList;
import java.util.List;

/**
 * A condition, restated over things that one look at a message's {@link Facts} answers. What cannot be restated stays
 * as a {@link Proof}, beside the terms and ranges that it implies.
 */
public sealed interface Screen {
    Screen TRUE = new All(List.of());
    Screen FALSE = new Any(List.of());

    /** Every part holds. The cheap ones come first. */
    record All(List<Screen> parts) implements Screen {}

    /** Some part holds. */
    record Any(List<Screen> parts) implements Screen {}

    /** The part does not hold. */
    record Not(Screen part) implements Screen {}

    /** The path reaches a node. */
    record Present(Path path) implements Screen {}

    /**
     * The lens sees this text at the path.
     *
     * @param written what a condition says to ask for it: the same, except that a stem has a word here
     */
    record HasText(Path path, Lens lens, String text, String written) implements Screen {
        public HasText(Path path, Lens lens, String text) {
            this(path, lens, text, text);
        }
    }

    /** The scale sees this number at the path. */
    record HasNumber(Path path, Lens.Scale scale, double number) implements Screen {}

    /**
     * The scale sees a number of at least {@code low} and one of at most {@code high}.
     *
     * @param sameNumber whether one number must do for both
     */
    record Range(Path path, Lens.Scale scale, double low, double high, boolean sameNumber) implements Screen {
        /** Returns a range that may be a thousandth wider, if its bounds then take half the room. */
        public static Range around(Path path, Lens.Scale scale, double low, double high) {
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

        static Range between(Path path, Lens.Scale scale, double low, double high) {
            return new Range(
                    path, scale, low, high, low != Double.NEGATIVE_INFINITY && high != Double.POSITIVE_INFINITY);
        }
    }

    /** The condition holds on the tape. */
    record Proof(Condition condition) implements Screen {}

    static Screen all(List<Screen> parts) {
        Conjunction conjunction = new Conjunction(parts.size());
        for (int i = 0; i < parts.size(); i++) {
            conjunction.add(parts.get(i));
        }
        return conjunction.asGiven();
    }

    static Screen any(List<Screen> parts) {
        List<Screen> flat = new ArrayList<>(parts.size());
        for (Screen part : parts) {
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
