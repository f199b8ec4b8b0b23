package dev.tamis.engine.condition;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A statement about a node of a message, called the context. At the top of the tree there is no context yet, so every
 * path there has a {@link PathOrigin} other than {@code HERE}.
 *
 * <p>{@code ANY lines (qty > 5)} and {@code //lines[qty > 5]} both become {@code Some(lines, Some(qty, Passes(> 5)))}.
 * Build trees with the static methods, which flatten nesting and fold constants.
 */
public sealed interface Condition {
    /** Holds, or fails, whatever the message. */
    enum Constant implements Condition {
        TRUE,
        FALSE
    }

    /** Holds if every part does. */
    record And(List<Condition> parts) implements Condition {}

    /** Holds if some part does. */
    record Or(List<Condition> parts) implements Condition {}

    /** Plain negation: there is no third truth value. */
    record Not(Condition part) implements Condition {}

    /** Holds if {@code then} holds at some node that the path reaches. */
    record Some(Path path, Condition then) implements Condition {}

    /**
     * Holds if {@code then} holds at some node of the step that passes {@code filter} and whose rank lies between
     * {@code first} and {@code last}. Ranks count from 1, among the siblings that fit the step and pass the filter, on
     * the descendant axis too, as in {@code //a[f][2]}. If both are negative they count from the end: -1 is the last.
     */
    record Ranked(Step step, Condition filter, int first, int last, Condition then) implements Condition {}

    /**
     * Means the same as {@link Some} while the path reaches at most one node. Meeting several hands the decision to the
     * enclosing {@link Fallback}, as {@code contains(title, 'x')} must when there are two titles.
     */
    record Sole(Path path, Condition then) implements Condition {}

    /** Holds if the context's own value passes the test. */
    record Passes(ValueTest test) implements Condition {}

    /** Holds if some value that the operand gives passes the test. */
    record Computed(Operand operand, ValueTest test) implements Condition {}

    /** Holds if one and the same value of the subject meets every comparison: two of them make a {@code BETWEEN}. */
    record Compared(Operand subject, List<Comparison> comparisons) implements Condition {}

    /** Holds if the subscriber's variable is a value or an array, even an empty one. */
    record Assigned(String variable) implements Condition {}

    /** Asks an evaluator that the index cannot see into. It needs no context, and runs after its sibling parts. */
    record Delegated(Opaque evaluator) implements Condition {}

    /** Hands the decision to the enclosing {@link Fallback}, if evaluation gets this far. It implies nothing. */
    enum Doubt implements Condition {
        RAISED
    }

    /** Means {@code usual}, unless that comes to a {@link Doubt} or a {@link Sole} of several nodes; then {@code otherwise} decides. */
    record Fallback(Condition usual, Opaque otherwise) implements Condition {}

    /** Returns the conditions that it is made of. */
    default List<Condition> children() {
        if (this instanceof And and) {
            return and.parts();
        } else if (this instanceof Or or) {
            return or.parts();
        } else if (this instanceof Not not) {
            return List.of(not.part());
        } else if (this instanceof Some some) {
            return List.of(some.then());
        } else if (this instanceof Sole sole) {
            return List.of(sole.then());
        } else if (this instanceof Ranked ranked) {
            return List.of(ranked.filter(), ranked.then());
        }
        return this instanceof Fallback fallback ? List.of(fallback.usual()) : List.of();
    }

    static Condition of(boolean holds) {
        return holds ? Constant.TRUE : Constant.FALSE;
    }

    static Condition and(Condition... parts) {
        return and(Arrays.asList(parts));
    }

    static Condition and(List<Condition> parts) {
        boolean plain = parts.size() > 1;
        for (int i = 0; i < parts.size(); i++) {
            plain &= !(parts.get(i) instanceof Constant || parts.get(i) instanceof And);
        }
        if (plain) {
            return new And(List.copyOf(parts));
        }
        List<Condition> flat = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            if (part == Constant.FALSE) {
                return part;
            } else if (part instanceof And and) {
                flat.addAll(and.parts());
            } else if (part != Constant.TRUE) {
                flat.add(part);
            }
        }
        return flat.size() > 1 ? new And(List.copyOf(flat)) : flat.isEmpty() ? Constant.TRUE : flat.get(0);
    }

    static Condition or(Condition... parts) {
        return or(Arrays.asList(parts));
    }

    static Condition or(List<Condition> parts) {
        List<Condition> flat = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            if (part == Constant.TRUE) {
                return part;
            } else if (part instanceof Or or) {
                flat.addAll(or.parts());
            } else if (part != Constant.FALSE) {
                flat.add(part);
            }
        }
        return flat.size() > 1 ? new Or(List.copyOf(flat)) : flat.isEmpty() ? Constant.FALSE : flat.get(0);
    }

    static Condition not(Condition part) {
        if (part instanceof Constant) {
            return of(part == Constant.FALSE);
        }
        return part instanceof Not not ? not.part() : new Not(part);
    }

    /** Joins a chain of paths into one, so that {@code /a[b]} and {@code /a/b} are the same tree. */
    static Condition some(Path path, Condition then) {
        if (then == Constant.FALSE
                || (path.origin() == PathOrigin.HERE && path.steps().isEmpty())) {
            return then;
        }
        if (then instanceof Some next && next.path().origin() == PathOrigin.HERE) {
            return new Some(path.then(next.path().steps()), next.then());
        }
        return new Some(path, then);
    }

    static Condition passes(ValueTest test) {
        return new Passes(test);
    }
}
