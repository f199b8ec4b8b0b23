package dev.tamis.engine.condition;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a filter reads of the previous message, and how a scope hides that. */
public final class Previous {
    /** Reaches nothing in any message, since the previous one's topics are not recorded. */
    private static final Path NOWHERE = Path.topic("").inPrevious();

    private Previous() {}

    public static boolean isReadBy(Condition condition) {
        return !withoutIt(condition).equals(condition);
    }

    /** Returns a condition that means the same, except that a previous message outside the scope does not exist. */
    public static Condition confined(Condition condition, Condition scope) {
        List<Condition> reading = new ArrayList<>();
        List<Condition> others = new ArrayList<>();
        for (Condition part : condition instanceof Condition.And and ? and.parts() : List.of(condition)) {
            (isReadBy(part) ? reading : others).add(part);
        }
        if (reading.isEmpty()) {
            return condition;
        }
        Condition visible = moved(scope, Path::inPrevious);
        Condition seeing = Condition.and(reading);
        // It goes first, since a transform must stay last.
        others.add(
                0,
                Condition.or(Condition.and(visible, seeing), Condition.and(Condition.not(visible), withoutIt(seeing))));
        return Condition.and(others);
    }

    private static Condition withoutIt(Condition condition) {
        return moved(condition, path -> path.isOfPrevious() ? NOWHERE : path);
    }

    private static Condition moved(Condition condition, UnaryOperator<Path> move) {
        if (condition instanceof Condition.And and) {
            return new Condition.And(each(and.parts(), part -> moved(part, move)));
        } else if (condition instanceof Condition.Or or) {
            return new Condition.Or(each(or.parts(), part -> moved(part, move)));
        } else if (condition instanceof Condition.Not not) {
            return new Condition.Not(moved(not.part(), move));
        } else if (condition instanceof Condition.Some some) {
            return new Condition.Some(move.apply(some.path()), moved(some.then(), move));
        } else if (condition instanceof Condition.Computed computed) {
            return new Condition.Computed(moved(computed.operand(), move), computed.test());
        } else if (condition instanceof Condition.Compared compared) {
            return new Condition.Compared(
                    moved(compared.subject(), move),
                    each(
                            compared.comparisons(),
                            one -> new Comparison(one.relation(), one.reading(), moved(one.other(), move))));
        }
        // The other kinds have no path, or come only from XPath.
        return condition;
    }

    private static Operand moved(Operand operand, UnaryOperator<Path> move) {
        if (operand instanceof Operand.Values values) {
            return new Operand.Values(move.apply(values.path()));
        } else if (operand instanceof Operand.Nodes nodes) {
            return new Operand.Nodes(
                    new Operand.Values(move.apply(nodes.values().path())), nodes.tree());
        } else if (operand instanceof Operand.Count count) {
            return new Operand.Count(move.apply(count.path()));
        } else if (operand instanceof Operand.Call call) {
            return new Operand.Call(call.operation(), each(call.arguments(), argument -> moved(argument, move)));
        }
        return operand;
    }

    private static <T> List<T> each(List<T> parts, UnaryOperator<T> change) {
        List<T> changed = new ArrayList<>(parts);
        changed.replaceAll(change);
        return changed;
    }
}
