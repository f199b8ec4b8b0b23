package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.scalar.Functions;
import dev.tamis.engine.language.scalar.Predicates;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression of the native subset, as parsed. Names are resolved, and brackets that only group are gone. */
sealed interface Syntax {
    record Or(List<Syntax> parts) implements Syntax {}

    record And(List<Syntax> parts) implements Syntax {}

    /** {@code !=} is {@code EQUAL} with {@code unequal} set. A comparison such as {@code eq} is not {@code general}. */
    record Compare(Syntax left, Relation relation, boolean unequal, boolean general, Syntax right) implements Syntax {
        Compare swapped() {
            return new Compare(right, relation.swapped(), unequal, general, left);
        }
    }

    record Text(String value) implements Syntax {}

    /** A numeric literal with its sign. It is short enough that a double tells it from every other. */
    record Numeral(double value, boolean floating) implements Syntax {
        BigDecimal decimal() {
            return value == (int) value
                    ? BigDecimal.valueOf((int) value)
                    : BigDecimal.valueOf(value).round(new MathContext(Cursor.EXACT_DIGITS));
        }
    }

    /** A variable of the subscriber's context. */
    record Given(String name) implements Syntax {}

    record If(Syntax test, Syntax then, Syntax otherwise) implements Syntax {}

    /** A function, operator or cast on atomic values, as {@link Functions} and {@link Predicates} name them. */
    record Apply(String function, List<Syntax> arguments) implements Syntax {}

    /** The test holds for some value of the variable, where a {@code Given} named {@code value} stands for that. */
    record SomeValue(Given variable, Given value, Syntax test) implements Syntax {}

    /** {@code last()}, less an offset. */
    record Last(int offset) implements Syntax {}

    /** Items joined by commas. */
    record Sequence(List<Syntax> items) implements Syntax {}

    record Union(List<Syntax> branches) implements Syntax {}

    record Call(Builtin function, List<Syntax> arguments) implements Syntax {}

    /** A path expression. */
    record Route(boolean absolute, List<Segment> segments) implements Syntax {
        static final Route CONTEXT = new Route(false, List.of());

        /** Returns the path that goes on from some nodes. */
        static Route from(Syntax nodes, List<Segment> rest) {
            Route start = nodes instanceof Route route ? route : new Route(false, List.of(new Group(nodes, List.of())));
            List<Segment> joined = new ArrayList<>(start.segments);
            joined.addAll(rest);
            return new Route(start.absolute, joined);
        }

        /** Returns the last step if it computes a value for each node, as in {@code a/number()}, and otherwise null. */
        @Nullable
        Syntax mapping() {
            return !segments.isEmpty()
                            && segments.get(segments.size() - 1) instanceof Group group
                            && group.predicates().isEmpty()
                            && group.nodes() instanceof Apply apply
                    ? apply
                    : null;
        }

        /** Returns the path before its {@link #mapping}. */
        Route mapped() {
            return new Route(absolute, segments.subList(0, segments.size() - 1));
        }
    }

    /** Returns whether an expression has the form of one that gives nodes. */
    static boolean mayBeNodes(Syntax syntax) {
        return syntax instanceof Route
                || syntax instanceof Union
                || (syntax instanceof Sequence list
                        && !list.items().isEmpty()
                        && mayBeNodes(list.items().get(0)));
    }

    /** What stands between two slashes. */
    sealed interface Segment {}

    /** The {@code descendant-or-self::node()} that {@code //} stands for. */
    record AnyDepth() implements Segment {}

    /** A step on the child, descendant or attribute axis. */
    record Move(Step step, List<Syntax> predicates) implements Segment {}

    /** A step on the self axis. Without a test it accepts any node. */
    record Stay(@Nullable Step test, List<Syntax> predicates) implements Segment {}

    /** An expression in brackets. */
    record Group(Syntax nodes, List<Syntax> predicates) implements Segment {}

    /** A variable of the XQuery around the path. It comes only first. */
    record Variable(String name) implements Segment {}
}
