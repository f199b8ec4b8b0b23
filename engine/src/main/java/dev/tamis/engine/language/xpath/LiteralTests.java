package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.DoubleRange;
import dev.tamis.engine.table.Copies;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Translates the literal side of a general comparison into a test of the value on its other side. */
final class LiteralTests {
    private LiteralTests() {}

    static boolean isLiteral(Syntax syntax) {
        return items(syntax).stream().allMatch(item -> item instanceof Syntax.Text || item instanceof Syntax.Numeral);
    }

    static List<Syntax> items(Syntax syntax) {
        return syntax instanceof Syntax.Sequence sequence ? sequence.items() : List.of(syntax);
    }

    static boolean isNumeric(Syntax literal) {
        return items(literal).stream().allMatch(item -> item instanceof Syntax.Numeral);
    }

    /** A value that is no number passes none of these, {@code !=} included. */
    static Condition onNumber(Syntax.Compare compare) {
        List<Condition> alternatives = new ArrayList<>();
        for (Syntax item : items(compare.right())) {
            double number = ((Syntax.Numeral) item).value();
            alternatives.add(Condition.passes(
                    compare.unequal()
                            ? new ValueTest.DoubleOtherThan(number)
                            : DoubleRange.of(compare.relation(), number)));
        }
        return Condition.or(alternatives);
    }

    static Condition onText(Syntax.Compare compare, TextReading reading) {
        List<String> texts = texts(compare.right());
        if (compare.relation() != Relation.EQUAL) {
            return Condition.or(texts.stream()
                    .map(text ->
                            Condition.passes(new ValueTest.TextRange(reading, Interval.of(compare.relation(), text))))
                    .toList());
        }
        Set<String> distinct = texts.size() == 1 ? Set.of(texts.get(0)) : Copies.set(texts);
        Condition among = Condition.passes(new ValueTest.TextIn(reading, distinct));
        if (!compare.unequal()) {
            return among;
        }
        // Every value differs from one of two different texts.
        return distinct.size() > 1 ? Condition.Constant.TRUE : Condition.not(among);
    }

    static boolean acceptsEmptyText(Syntax.Compare compare) {
        return texts(compare.right()).stream()
                .anyMatch(text -> compare.relation().accepts("".compareTo(text)) != compare.unequal());
    }

    private static List<String> texts(Syntax literal) {
        List<String> texts = new ArrayList<>();
        for (Syntax item : items(literal)) {
            if (!(item instanceof Syntax.Text text)) {
                throw new BeyondSubset();
            }
            texts.add(text.value());
        }
        if (texts.isEmpty()) {
            throw new BeyondSubset();
        }
        return texts;
    }
}
