package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.regex.RegularExpression;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a filter makes of a variable: for each of its values, the test that would stand there had it been written. */
final class Uses {
    private Uses() {}

    /**
     * The right side of a comparison, or the list after {@code IN}.
     *
     * @param subject the reading that the left side imposes
     */
    record Comparing(Reading subject, Relation relation) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            List<ValueTest> tests = new ArrayList<>(values.size());
            for (Object value : values) {
                ValueTest test = Tests.against(subject, relation, Side.ofGiven(value));
                if (test != null) {
                    tests.add(test);
                }
            }
            return tests.size() > 1 ? Tests.gathered(tests) : tests;
        }

        @Override
        public @Nullable ValueTest between(double low, double high) {
            if (!readsNumbers() || relation == Relation.EQUAL) {
                return null;
            }
            // As short decimals, a little further out, the bounds are exact in the index.
            return new ValueTest.NumberRange(
                    NumberReading.DECIMAL,
                    relation.compareTo(Relation.EQUAL) < 0
                            ? Interval.of(
                                    Relation.AT_MOST, new BigDecimal(high, new MathContext(15, RoundingMode.CEILING)))
                            : Interval.of(
                                    Relation.AT_LEAST, new BigDecimal(low, new MathContext(15, RoundingMode.FLOOR))));
        }

        @Override
        public @Nullable Relation onDecimals() {
            return readsNumbers() ? relation : null;
        }

        private boolean readsNumbers() {
            return subject.compareTo(Reading.NUMBER) >= 0;
        }
    }

    /** The pattern after {@code LIKE}, {@code ILIKE} or {@code MATCHES}. */
    record Fitting(Token operator, OptionalInt escape, ConditionLimits limits) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            List<ValueTest> tests = new ArrayList<>(values.size());
            long regexSize = 0;
            for (Object value : values) {
                ValueTest test = value instanceof String pattern ? test(pattern) : null;
                if (test != null) {
                    tests.add(test);
                }
                regexSize +=
                        test instanceof ValueTest.Regex regex ? regex.pattern().size() : 0;
                if (regexSize > RegularExpression.MAX_SYMBOLS && tests.size() > 1) {
                    throw EvaluationFailure.overLimit(
                            "the variable's regular expressions are together beyond the limit of %,d symbols"
                                    .formatted(RegularExpression.MAX_SYMBOLS));
                }
            }
            return tests;
        }

        @Override
        public void check(Object value) {
            if (value instanceof String pattern) {
                TextPatterns.of(operator, pattern, escape, limits);
            } else {
                Use.super.check(value);
            }
        }

        /** What would be refused as a literal passes nothing. */
        private @Nullable ValueTest test(String pattern) {
            try {
                return TextPatterns.of(operator, pattern, escape, limits);
            } catch (IllegalArgumentException malformed) {
                return null;
            }
        }
    }

    /** The category after {@code IS KIND OF}. */
    enum Kinds implements Use {
        INSTANCE;

        @Override
        public List<ValueTest> tests(List<Object> values) {
            return values.stream()
                    .filter(String.class::isInstance)
                    .<ValueTest>map(category -> new ValueTest.KindOf(TextReading.TEXT, (String) category))
                    .toList();
        }
    }
}
