package dev.tamis.engine.language.scalar;

import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.DoubleRange;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.scalar.Scalar.AtomicType;
import dev.tamis.engine.table.Copies;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.XPathFunction;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a test asks of its subject, once its other side is known: from a literal, or from a subscriber's variable. */
sealed interface Check {
    /** Returns tests of which a value must pass one. */
    List<ValueTest> tests(List<Value> others);

    /** Returns whether the tests would give Saxon's answer. */
    default boolean accepts(List<Value> others) {
        return true;
    }

    /** A comparison, as values of one type. A node's value is compared as whatever the other side is. */
    record Comparing(AtomicType type, Relation relation, boolean unequal) implements Check {
        @Override
        public List<ValueTest> tests(List<Value> others) {
            List<ValueTest> tests = new ArrayList<>(others.size());
            List<String> texts = new ArrayList<>(others.size());
            for (Value other : others) {
                if (type == AtomicType.STRING
                        || type == AtomicType.BOOLEAN
                        || (type == AtomicType.UNKNOWN && !XPathFunction.isNumber(other))) {
                    texts.add(other.text(TextReading.STRING));
                } else if (type == AtomicType.FLOAT) {
                    addDouble(Objects.requireNonNull(other.decimal()).floatValue(), tests);
                } else if (type == AtomicType.DOUBLE || type == AtomicType.UNKNOWN) {
                    addDouble(other.asDouble(), tests);
                } else {
                    addDecimal(Objects.requireNonNull(other.decimal()).stripTrailingZeros(), tests);
                }
            }
            addTexts(texts, tests);
            return tests;
        }

        /** Returns a test that passes whatever a number between the bounds would, or null if this is no order of numbers. */
        @Nullable
        ValueTest between(double low, double high) {
            boolean below = relation.compareTo(Relation.EQUAL) < 0;
            if (relation == Relation.EQUAL
                    || (type != AtomicType.DECIMAL && type != AtomicType.DOUBLE && type != AtomicType.UNKNOWN)) {
                return null;
            }
            Relation closed = below ? Relation.AT_MOST : Relation.AT_LEAST;
            double bound = (below ? high : low) + 0.0;
            if (type != AtomicType.DECIMAL) {
                return DoubleRange.of(closed, bound);
            }
            BigDecimal outward = BigDecimal.valueOf(bound)
                    .add(BigDecimal.valueOf(below ? Math.ulp(bound) : -Math.ulp(bound)), MathContext.DECIMAL128);
            return new ValueTest.NumberRange(NumberReading.DECIMAL, Interval.of(closed, outward));
        }

        private void addDouble(double other, List<ValueTest> tests) {
            boolean isLast = other == (relation == Relation.LESS ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
            if (unequal) {
                tests.add(new ValueTest.DoubleOtherThan(other + 0.0));
            } else if (!Double.isNaN(other) && !(isLast && !relation.accepts(0))) {
                tests.add(DoubleRange.of(relation, other + 0.0));
            }
        }

        private void addDecimal(BigDecimal other, List<ValueTest> tests) {
            for (Relation each : orders()) {
                tests.add(
                        each == Relation.EQUAL
                                ? new ValueTest.NumberIn(NumberReading.DECIMAL, Set.of(other))
                                : new ValueTest.NumberRange(NumberReading.DECIMAL, Interval.of(each, other)));
            }
        }

        private void addTexts(List<String> texts, List<ValueTest> tests) {
            Set<String> distinct = texts.size() == 1 ? Set.of(texts.get(0)) : Copies.set(texts);
            if (distinct.isEmpty()) {
                return;
            } else if (relation == Relation.EQUAL && !unequal) {
                tests.add(new ValueTest.TextIn(TextReading.STRING, distinct));
            } else if (unequal && distinct.size() > 1) {
                // Every value differs from one of two different texts.
                tests.add(ValueTest.Holds.VALUE);
            } else {
                for (String text : texts) {
                    orders().forEach(each ->
                            tests.add(new ValueTest.TextRange(TextReading.STRING, Interval.of(each, text))));
                }
            }
        }

        private List<Relation> orders() {
            return unequal ? List.of(Relation.LESS, Relation.GREATER) : List.of(relation);
        }
    }

    /** {@code contains} and its kin. */
    record Holding(Place place) implements Check {
        @Override
        public List<ValueTest> tests(List<Value> others) {
            return others.stream()
                    .map(other -> other.text(TextReading.STRING))
                    .<ValueTest>map(part -> part.isEmpty()
                            ? ValueTest.Holds.VALUE
                            : new ValueTest.Substring(TextReading.STRING, place, part))
                    .toList();
        }
    }

    /**
     * {@code matches}, on a subject whose case is folded if the flags ignore it.
     *
     * @param doubtful whether these are the tests of texts that may match, but only Saxon can tell
     */
    record Matching(String flags, boolean doubtful) implements Check {
        @Override
        public List<ValueTest> tests(List<Value> others) {
            return others.stream()
                    .flatMap(other -> Stream.ofNullable(XPathRegex.read(other.text(TextReading.STRING), flags)))
                    .flatMap(regex -> Stream.ofNullable(doubtful ? regex.doubtful() : regex.certain()))
                    .toList();
        }

        @Override
        public boolean accepts(List<Value> others) {
            return others.size() == 1 && XPathRegex.read(others.get(0).text(TextReading.STRING), flags) != null;
        }
    }
}
