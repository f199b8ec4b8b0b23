package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.Use;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that say how a value is to be read: {@code text}, {@code prose}, {@code epoch} and {@code epoch_ms}. */
final class Conversions {
    private Conversions() {}

    /** The values of a variable, converted, as the right side of a comparison. */
    private record Converted(Operation operation, Reading subject, Relation relation) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return Tests.gathered(values.stream()
                    .map(value -> of(operation, Side.ofGiven(value)))
                    .filter(Side::isConstant)
                    .map(constant -> Tests.against(subject, relation, constant))
                    .filter(Objects::nonNull)
                    .toList());
        }
    }

    /** A variable's phrases, sought in the text of HTML. */
    private record InProse(Use plain) implements Use {
        @Override
        public List<ValueTest> tests(List<Object> values) {
            return plain.tests(values).stream().map(Conversions::inProse).toList();
        }

        @Override
        public boolean searchesWords() {
            return true;
        }
    }

    static Side of(Operation operation, Side argument) {
        Operand call = new Operand.Call(operation, List.of(argument.operand()));
        if (operation == Operation.PROSE) {
            return new Side(call, Reading.INFERRED);
        }
        Value constant = argument.constant();
        Value folded = constant == null ? null : Operations.apply(operation, List.of(constant));
        if (operation == Operation.TEXT) {
            return new Side(folded == null ? call : new Operand.Text(folded.text(TextReading.TEXT)), Reading.VERBATIM);
        }
        return new Side(
                folded == null ? call : new Operand.Time(Objects.requireNonNull(folded.time()), false), Reading.TIME);
    }

    /** Takes a side that is a time, and moves it by so many milliseconds. */
    static Side shifted(Side time, BigDecimal millis) {
        if (time.operand() instanceof Operand.Time constant) {
            return new Side(
                    new Operand.Time(constant.millis().add(millis, Operations.WIDE), constant.fromNow()), Reading.TIME);
        }
        Operand.Call epoch = (Operand.Call) time.operand();
        Operand units = new Operand.Decimal(epoch.operation() == Operation.EPOCH ? millis.movePointLeft(3) : millis);
        Operand sum = new Operand.Call(Operation.ADD, List.of(epoch.arguments().get(0), units));
        return new Side(new Operand.Call(epoch.operation(), List.of(sum)), Reading.TIME);
    }

    /** Returns the test against a converted variable, or null if the other side is none. The index follows such a test. */
    static @Nullable ValueTest againstVariable(Side subject, Relation relation, Side other) {
        return (other.reading() == Reading.VERBATIM || other.reading() == Reading.TIME)
                        && !subject.isList()
                        && !subject.isConstant()
                        && other.operand() instanceof Operand.Call call
                        && call.arguments().get(0) instanceof Operand.Variable variable
                ? new ValueTest.Given(variable.name(), new Converted(call.operation(), subject.reading(), relation))
                : null;
    }

    /** {@code CONTAINS} looks through {@code text()} and {@code prose()} into their argument. Returns null for any other test. */
    static @Nullable Condition searchWithin(Side subject, ValueTest test) {
        if (!(subject.operand() instanceof Operand.Call call)
                || !(test.searchesWords() || test == ValueTest.Holds.WORDS)) {
            return null;
        }
        Side argument = new Side(call.arguments().get(0), Reading.INFERRED);
        return switch (call.operation()) {
            case TEXT -> Tests.passes(argument, test);
            case PROSE -> isInProse(test) ? null : Tests.passes(argument, inProse(test));
            default -> null;
        };
    }

    private static boolean isInProse(ValueTest test) {
        return (test instanceof ValueTest.Phrase phrase && phrase.form().prose())
                || (test instanceof ValueTest.Given given && given.use() instanceof InProse);
    }

    private static ValueTest inProse(ValueTest test) {
        if (test instanceof ValueTest.Given given) {
            return new ValueTest.Given(given.variable(), new InProse(given.use()));
        }
        return test instanceof ValueTest.Phrase phrase ? phrase.inProse() : test;
    }
}
