package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand.Variable;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.DoubleRange;
import dev.tamis.engine.table.Copies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.value.NumericValue;
import org.jspecify.annotations.Nullable;

/** One side of a comparison that is all texts or all numbers, and at least one. */
record LiteralList(Set<String> texts, List<Double> numbers) {
    static @Nullable LiteralList of(Expression side) {
        Set<String> texts = new HashSet<>();
        List<Double> numbers = new ArrayList<>();
        for (Expression item : items(side)) {
            if (item instanceof StringLiteral text) {
                texts.add(text.stringify());
            } else if (item instanceof Literal literal
                    && literal.getGroundedValue() instanceof NumericValue number
                    && Double.isFinite(number.getDoubleValue())
                    && (number.getDoubleValue() != 0 || number.signum() == 0)) {
                numbers.add(number.getDoubleValue());
            } else {
                return null;
            }
        }
        return texts.isEmpty() == numbers.isEmpty() ? null : new LiteralList(Copies.set(texts), numbers);
    }

    private static List<Expression> items(Expression side) {
        return side instanceof Block block
                ? Arrays.stream(block.getOperanda())
                        .map(Operand::getChildExpression)
                        .toList()
                : List.of(side);
    }

    boolean acceptZero(Relation relation) {
        return numbers.stream().anyMatch(number -> relation.accepts((int) -Math.signum(number)));
    }

    /** The ranges are closed, because a literal may have more digits than a double. */
    Condition numberTest(Relation relation) {
        return Condition.or(numberTests(relation).map(Condition::passes).toList());
    }

    /** Returns what a variable must hold to compare so with one of these. */
    Condition gate(String variable, Relation relation) {
        Stream<ValueTest> tests = texts.isEmpty()
                ? numberTests(relation)
                : Stream.of(
                        relation == Relation.EQUAL
                                ? new ValueTest.TextIn(TextReading.STRING, texts)
                                : ValueTest.Holds.VALUE);
        return Condition.or(tests.<Condition>map(test -> new Condition.Computed(new Variable(variable), test))
                .toList());
    }

    private Stream<ValueTest> numberTests(Relation relation) {
        Relation closed = switch (relation) {
            case LESS -> Relation.AT_MOST;
            case GREATER -> Relation.AT_LEAST;
            default -> relation;
        };
        return numbers.stream().map(number -> DoubleRange.of(closed, number + 0.0));
    }
}
