package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Rereading;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Holds;
import dev.tamis.engine.condition.ValueTest.NumberIn;
import dev.tamis.engine.condition.ValueTest.NumberRange;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.condition.ValueTest.TextRange;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Times;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.variables.Context;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives tests their meaning. It settles how the sides are read, and turns a path set against constants into a
 * {@link ValueTest}, which is the form that the index understands.
 */
final class Tests {
    /** Each test takes a copy of its subject, so a longer list of bounds is compared as a whole. */
    private static final int MOST_BOUNDS = 8;

    private Tests() {}

    static Condition compare(Side subject, Relation relation, Side other) {
        ValueTest converted = Conversions.againstVariable(subject, relation, other);
        if (converted != null) {
            return passes(subject, converted);
        } else if (other.isList() && !subject.isList()) {
            Use use = new Uses.Comparing(imposed(subject, relation), relation);
            if (other.operand() instanceof Operand.Variable variable) {
                return passes(subject, new ValueTest.Given(variable.name(), use));
            } else if (other.operand() instanceof Operand.Constants list
                    && (relation == Relation.EQUAL || list.values().size() <= MOST_BOUNDS)) {
                return passesAny(subject, use.tests(list.values()));
            }
        } else if (!other.isList() && (subject.isList() || (subject.isConstant() && !other.isConstant()))) {
            return compare(other, relation.swapped(), subject);
        }
        Reading reading = reading(subject, relation, other);
        if (!other.isConstant() || reading == Reading.INFERRED) {
            return new Condition.Compared(
                    subject.operand(), List.of(new Comparison(relation, reading, other.operand())));
        }
        ValueTest test = against(other, relation, reading);
        return test == null ? Condition.Constant.FALSE : passes(subject, test);
    }

    static Condition between(Side subject, Side low, Side high) {
        Comparison lower = new Comparison(Relation.AT_LEAST, reading(subject, Relation.AT_LEAST, low), low.operand());
        Comparison upper = new Comparison(Relation.AT_MOST, reading(subject, Relation.AT_MOST, high), high.operand());
        if (subject.isList()) {
            // Each of its values imposes a reading, so not even a constant bound can be read yet.
            return new Condition.Compared(subject.operand(), List.of(lower, upper));
        }
        ValueTest from = low.isConstant() ? against(low, Relation.AT_LEAST, lower.reading()) : null;
        ValueTest to = high.isConstant() ? against(high, Relation.AT_MOST, upper.reading()) : null;
        if (from instanceof NumberRange a && to instanceof NumberRange b && a.reading() == b.reading()) {
            return passes(subject, new NumberRange(a.reading(), join(a.interval(), b.interval())));
        } else if (from instanceof TextRange a && to instanceof TextRange b && a.reading() == b.reading()) {
            return passes(subject, new TextRange(a.reading(), join(a.interval(), b.interval())));
        }
        // The constant bounds follow from the last part, and are repeated for the index.
        return Condition.and(
                from == null ? Condition.Constant.TRUE : passes(subject, from),
                to == null ? Condition.Constant.TRUE : passes(subject, to),
                new Condition.Compared(subject.operand(), List.of(lower, upper)));
    }

    /** Gathers the members that read alike into sets, so that a long list costs one look-up. */
    static Condition in(Side subject, List<Side> members) {
        List<ValueTest> tests = new ArrayList<>();
        List<Condition> options = new ArrayList<>();
        for (Side member : members) {
            ValueTest test = member.isConstant() && !subject.isList()
                    ? against(subject.reading(), Relation.EQUAL, member)
                    : null;
            if (test != null) {
                tests.add(test);
            } else {
                options.add(compare(subject, Relation.EQUAL, member));
            }
        }
        gathered(tests).forEach(test -> options.add(passes(subject, test)));
        return Condition.or(options);
    }

    /** Returns tests that pass the same values, with the equalities that read alike as one. */
    static List<ValueTest> gathered(List<ValueTest> tests) {
        Map<TextForm, Set<String>> texts = new LinkedHashMap<>();
        Map<NumberReading, Set<BigDecimal>> numbers = new EnumMap<>(NumberReading.class);
        List<ValueTest> gathered = new ArrayList<>();
        for (ValueTest test : tests) {
            if (test instanceof TextIn in) {
                texts.computeIfAbsent(in.reading(), reading -> new HashSet<>()).addAll(in.texts());
            } else if (test instanceof NumberIn in) {
                numbers.computeIfAbsent(in.reading(), reading -> new HashSet<>())
                        .addAll(in.numbers());
            } else {
                gathered.add(test);
            }
        }
        texts.forEach((reading, set) -> gathered.add(new TextIn(reading, set)));
        numbers.forEach((reading, set) -> gathered.add(new NumberIn(reading, set)));
        return gathered;
    }

    /** Returns the test of a subject that imposes that reading against a constant, or null if there is none. */
    static @Nullable ValueTest against(Reading ofSubject, Relation relation, Side constant) {
        boolean times = ofSubject == Reading.TIME || constant.reading() == Reading.TIME;
        return against(constant, relation, times ? Reading.TIME : first(ofSubject, imposed(constant, relation)));
    }

    /** What is missing counts as null, and two nulls are alike. */
    static Condition distinct(Side left, Side right, boolean negated) {
        Condition equal = compare(left, Relation.EQUAL, right);
        Condition either = Condition.or(isNotNull(left), isNotNull(right));
        return negated ? Condition.or(Condition.not(either), equal) : Condition.and(either, Condition.not(equal));
    }

    private static Condition isNotNull(Side side) {
        return side.isConstant() ? Condition.Constant.TRUE : passes(side, Holds.ITEM);
    }

    /** A negated test holds when both sides have a value and the plain one fails. */
    static Condition negate(Condition plain, Side subject, Condition otherHasValue) {
        return Condition.and(hasValue(subject), otherHasValue, Condition.not(plain));
    }

    static Condition hasValue(Side side) {
        if (side.operand() instanceof Operand.Variable variable) {
            return new Condition.Assigned(variable.name());
        } else if (side.operand() instanceof Operand.Constants list) {
            return Condition.of(list.assigned());
        }
        return side.isConstant() ? Condition.Constant.TRUE : passes(side, Holds.VALUE);
    }

    static Condition passesAny(Side subject, List<ValueTest> tests) {
        return Condition.or(tests.stream().map(test -> passes(subject, test)).toList());
    }

    static Condition passes(Side subject, ValueTest test) {
        if (subject.given() && isSettled(test)) {
            // So a filter such as "$city IS NULL OR city = $city" is indexed by the branch that counts.
            Now unused = new Now(Clock.systemUTC());
            return Condition.of(
                    Operations.literal(subject.operand(), unused, Context.EMPTY, ReadLimits.DEFAULT.numberLength())
                            .stream()
                            .anyMatch(value -> ValueTests.passes(test, value, unused)));
        }
        if (subject.operand() instanceof Operand.Values values) {
            return Condition.some(values.path(), Condition.passes(test));
        }
        // The index sees through the other functions later, so that a schema and an explanation still see them.
        Condition direct = isRecased(subject)
                        && ((Operand.Call) subject.operand()).arguments().get(0) instanceof Operand.Values
                ? Rereading.of(subject.operand(), test)
                : Conversions.searchWithin(subject, test);
        return direct != null ? direct : new Condition.Computed(subject.operand(), test);
    }

    /** Returns whether the test is quick, and asks nothing of the clock, the context or a schema. */
    private static boolean isSettled(ValueTest test) {
        return test instanceof Holds
                || test instanceof TextIn
                || test instanceof TextRange
                || (test instanceof NumberIn in && in.reading() == NumberReading.DECIMAL)
                || (test instanceof NumberRange range && range.reading() == NumberReading.DECIMAL);
    }

    private static Reading reading(Side left, Relation relation, Side right) {
        if (relation == Relation.EQUAL
                && isRecased(left)
                && right.reading() == Reading.INFERRED
                && right.operand() instanceof Operand.Text text
                && !Times.hasTimeOfDay(text.text())) {
            // It means what the inferred reading would, and lets the index see lower(x) = lower($name).
            return Reading.TEXT;
        }
        boolean times = left.reading() == Reading.TIME || right.reading() == Reading.TIME;
        return times ? Reading.TIME : first(imposed(left, relation), imposed(right, relation));
    }

    private static boolean isRecased(Side side) {
        return side.operand() instanceof Operand.Call call
                && (call.operation() == Operation.LOWER || call.operation() == Operation.UPPER);
    }

    private static Reading first(Reading one, Reading other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    private static Reading imposed(Side side, Relation relation) {
        if (side.given()
                && side.reading() == Reading.TEXT
                && relation != Relation.EQUAL
                && Objects.requireNonNull(side.constant()).decimal() != null) {
            // A limit that comes from a form is text, and nobody means it to be ordered so.
            return Reading.NUMBER;
        }
        return side.reading() == Reading.TEXT
                        && relation != Relation.EQUAL
                        && side.operand() instanceof Operand.Text text
                ? Times.readingOfBound(text.text())
                : side.reading();
    }

    /** Returns the test against a constant, or null if there is none, as when the constant cannot be read that way. */
    private static @Nullable ValueTest against(Side constant, Relation relation, Reading reading) {
        if (reading == Reading.NUMBER && constant.operand() instanceof Operand.Decimal decimal) {
            return quantity(NumberReading.DECIMAL, relation, decimal.number());
        }
        Value value = Objects.requireNonNull(constant.constant());
        boolean fromNow = constant.operand() instanceof Operand.Time time && time.fromNow();
        return switch (reading) {
            case TIME -> quantity(fromNow ? NumberReading.TIME_FROM_NOW : NumberReading.TIME, relation, value.time());
            case NUMBER -> quantity(NumberReading.DECIMAL, relation, value.decimal());
            case BOOLEAN -> truth(relation, value.text(TextReading.LOWER));
            case DATE ->
                Times.hasYearLast(value.text(TextReading.TEXT))
                        ? null
                        : new TextRange(TextReading.DATE, Interval.of(relation, value.text(TextReading.DATE)));
            case VERBATIM, TEXT ->
                relation == Relation.EQUAL
                        ? new TextIn(TextReading.TEXT, Set.of(value.text(TextReading.TEXT)))
                        : new TextRange(TextReading.TEXT, Interval.of(relation, value.text(TextReading.TEXT)));
            case INFERRED -> null;
        };
    }

    private static @Nullable ValueTest quantity(NumberReading reading, Relation relation, @Nullable BigDecimal bound) {
        if (bound == null) {
            return null;
        }
        return relation == Relation.EQUAL
                ? new NumberIn(reading, Set.of(bound.stripTrailingZeros()))
                : new NumberRange(reading, Interval.of(relation, bound));
    }

    private static @Nullable ValueTest truth(Relation relation, String bound) {
        Set<String> passing = Stream.of("false", "true")
                .filter(truth -> relation.accepts(truth.compareTo(bound)))
                .collect(Collectors.toUnmodifiableSet());
        return bound.equals("true") || bound.equals("false") ? new TextIn(TextReading.LOWER, passing) : null;
    }

    private static <T> Interval<T> join(Interval<T> from, Interval<T> to) {
        return new Interval<>(from.low(), true, to.high(), true);
    }
}
