package dev.tamis.engine.terms;

import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.geo.GeoBox;
import dev.tamis.engine.geo.Globe;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.TextKeys;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.words.WordForm;
import java.util.List;

/** A way to turn the nodes at a path into something that a hash table or a sorted array can look up. */
public sealed interface TermExtractor {
    /** Extractors that need no parameter. */
    enum Plain implements TermExtractor {
        /** Sees only that there is a node. */
        PRESENCE
    }

    /** Sees each word within the node, in that form, or else each of the ways in which one starts. */
    record Words(WordForm form, boolean prefixes) implements TermExtractor {
        private static final Words PLAIN = new Words(WordForm.PLAIN, false);

        public static Words of(WordForm form, boolean prefixes) {
            return form.isPlain() && !prefixes ? PLAIN : new Words(form, prefixes);
        }
    }

    /** Sees pieces of the value's text. */
    record Text(Cut cut, TextForm reading) implements TermExtractor {}

    /** Which pieces of a text are seen. */
    enum Cut {
        WHOLE(Integer.MAX_VALUE),
        /** The category that the text names, and those above it. */
        CATEGORIES(Integer.MAX_VALUE),
        PREFIXES(63),
        SUFFIXES(63),
        /** Every stretch. */
        GRAMS(63);

        private final int maxLength;

        Cut(int maxLength) {
            this.maxLength = maxLength;
        }

        public int maxLength() {
            return maxLength;
        }

        boolean isPart() {
            return this == PREFIXES || this == SUFFIXES || this == GRAMS;
        }
    }

    /** Sees the value as a double that keeps its order, to be looked up as a term or compared with ranges. */
    sealed interface Scale extends TermExtractor {
        /** Returns NaN if the value cannot be read that way. */
        double measure(Value value, Now now);
    }

    /** The key of an exact quantity. */
    record Quantity(NumberReading reading) implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return value.key(reading, now);
        }
    }

    /**
     * The key of the one number that arithmetic gives. Where that met several values, or numbers so long or extreme
     * that another order of the operations could give another result, a message has both infinities instead.
     */
    record Estimate() implements Scale {
        /** A threshold within this share of the number settles nothing. */
        public static final double NEAR = 1e-9;

        @Override
        public double measure(Value value, Now now) {
            return value.decimalKey();
        }
    }

    /** The place of a text in code point order, roughly. */
    record TextOrder(TextReading reading) implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return TextKeys.of(value.text(reading));
        }
    }

    /** XPath's number. */
    record XsDouble() implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return value.asDouble();
        }
    }

    /** A number of degrees, wrapped to lie between -180 and 180. */
    record Longitude() implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return Globe.wrap(value.decimalKey());
        }
    }

    /**
     * One coordinate of a point that is looked up among areas. What is no number is infinite, so that it counts as a value.
     *
     * @param latitudes for a longitude, the facet of its latitude; for a latitude, -1
     */
    record Coordinate(int latitudes) implements Scale {
        static final Coordinate LATITUDE = new Coordinate(-1);

        @Override
        public double measure(Value value, Now now) {
            double degrees = value.decimalKey();
            return Double.isNaN(degrees) ? Double.POSITIVE_INFINITY : degrees;
        }
    }

    /** An area's least and greatest latitude, or longitude: two numbers for each value. */
    record Extent(boolean latitudes) implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return end(value, false);
        }

        @Override
        public Need need() {
            return Need.MARKUP;
        }

        double end(Value value, boolean upper) {
            Area area = value.area();
            if (area == null) {
                return Double.NaN;
            } else if (latitudes) {
                return upper ? area.box().north() : area.box().south();
            }
            List<GeoBox> boxes = area.box().wrapped();
            return upper ? boxes.get(0).east() : boxes.get(boxes.size() - 1).west();
        }
    }

    /** Zero for any value, so that the numbers on this scale count the values. */
    record Tally() implements Scale {
        @Override
        public double measure(Value value, Now now) {
            return 0;
        }
    }

    default Need need() {
        return this instanceof Words ? Need.WORDS : Need.VALUE;
    }
}
