package dev.tamis.engine.condition;

import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.words.Folding;
import dev.tamis.engine.words.Stemmer;
import dev.tamis.engine.words.WordForm;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/** A test of one value against constants. A value that cannot be read as the test asks fails it. */
public sealed interface ValueTest {
    /** Returns whether it seeks a phrase, and so looks inside a node. */
    default boolean searchesWords() {
        return this instanceof Phrase
                || (this instanceof Given given && given.use().searchesWords());
    }

    /** Tests of what a node holds. */
    enum Holds implements ValueTest {
        /** Anything but JSON's {@code null} or an array: what {@code ANY} visits. */
        ITEM,
        /** A string, number or boolean; in XML, always. */
        VALUE,
        /** A value, or an object with one somewhere within: what {@code CONTAINS} can search. */
        WORDS
    }

    /** The text is one of these. */
    record TextIn(TextForm reading, Set<String> texts) implements ValueTest {}

    /** The text lies in the interval, by code point. */
    record TextRange(TextReading reading, Interval<String> interval) implements ValueTest {}

    /** The text holds the part at that place. */
    record Substring(TextReading reading, Place place, String part) implements ValueTest {}

    /** The whole text fits the pattern. */
    record Like(TextReading reading, LikePattern pattern) implements ValueTest {}

    /** The text holds a match of the expression. */
    record Regex(TextReading reading, RegularExpression pattern) implements ValueTest {}

    /**
     * The value, or one within the node, holds the phrase.
     *
     * @param words the phrase, folded but not stemmed. If it is empty, nothing holds it.
     * @param open whether its last word may go on
     * @param sought the phrase in the form, which may give it several readings
     */
    record Phrase(String words, WordForm form, boolean open, List<String> sought) implements ValueTest {
        /** Takes a text as it was written. */
        public static Phrase of(String text, WordForm form, boolean open) {
            String folded = Folding.phrase(text);
            Stemmer stemmer = form.stemmer();
            if (stemmer == null || folded.isEmpty()) {
                return ofFolded(folded, form, open);
            }
            String words = Stemmer.phrase(text);
            return new Phrase(words, form, open, stemmer.readings(words));
        }

        /** Takes a form without stems. */
        public static Phrase ofFolded(String words, WordForm form, boolean open) {
            return new Phrase(words, form, open, words.isEmpty() ? List.of() : List.of(words));
        }

        public Phrase inProse() {
            return new Phrase(words, form.ofProse(), open, sought);
        }
    }

    /** The {@linkplain TextReading#IP address} starts with one of these, none of which is empty. */
    record InNetwork(Set<String> prefixes) implements ValueTest {}

    /** The text is the category, or one under it. */
    record KindOf(TextForm reading, String category) implements ValueTest {}

    /** The quantity is one of these, which have no trailing zeros. */
    record NumberIn(NumberReading reading, Set<BigDecimal> numbers) implements ValueTest {}

    /** The quantity lies in the interval. */
    record NumberRange(NumberReading reading, Interval<BigDecimal> interval) implements ValueTest {}

    /** The string value casts to an {@code xs:double} in the closed range. NaN is in none. */
    record DoubleRange(double low, double high) implements ValueTest {
        public static DoubleRange of(Relation relation, double bound) {
            return switch (relation) {
                case LESS -> new DoubleRange(Double.NEGATIVE_INFINITY, Math.nextDown(bound));
                case AT_MOST -> new DoubleRange(Double.NEGATIVE_INFINITY, bound);
                case EQUAL -> new DoubleRange(bound, bound);
                case AT_LEAST -> new DoubleRange(bound, Double.POSITIVE_INFINITY);
                case GREATER -> new DoubleRange(Math.nextUp(bound), Double.POSITIVE_INFINITY);
            };
        }
    }

    /** The string value casts to an {@code xs:double} other than this one. NaN is other than all. */
    record DoubleOtherThan(double number) implements ValueTest {}

    /** The value passes one of the tests that a subscriber's variable gives. */
    record Given(String variable, Use use) implements ValueTest {
        /** Returns the tests, none of which is a {@code Given}. */
        public List<ValueTest> testsIn(Context context) {
            return context.get(variable).derive(use, use::tests);
        }
    }

    /** Where in a text a part must stand. */
    enum Place {
        START,
        END,
        ANYWHERE
    }
}
