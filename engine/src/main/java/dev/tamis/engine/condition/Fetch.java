package dev.tamis.engine.condition;

import org.jspecify.annotations.Nullable;

/**
 * One step by which a {@link TapeTransform} or an {@link Operand.Each} gets from some nodes to others.
 *
 * @param from the position of the fetch that gives the nodes to start from, or {@link #DOCUMENT} for where the first starts
 * @param step null to stay at those nodes
 * @param filter what must hold at a node for it to be taken
 * @param first with {@code last}, the ranks that are taken, as {@link Condition.Ranked} counts them on the child axis
 */
public record Fetch(int from, @Nullable Step step, Condition filter, int first, int last, Keep keep) {
    public static final int DOCUMENT = -1;

    /** What the transform reads of the nodes. */
    public enum Keep {
        NODE,
        VALUE,
        MARKUP
    }

    public static Fetch of(int from, @Nullable Step step, Condition filter) {
        return new Fetch(from, step, filter, 1, Integer.MAX_VALUE, Keep.NODE);
    }

    public Fetch keeping(Keep wanted) {
        return wanted.compareTo(keep) > 0 ? new Fetch(from, step, filter, first, last, wanted) : this;
    }

    /** Returns the condition that holds at a node from which this fetch takes one where {@code then} holds. */
    public Condition reaching(Condition then) {
        if (step == null) {
            return Condition.and(filter, then);
        } else if (first == 1 && last == Integer.MAX_VALUE) {
            return Condition.some(Path.of(PathOrigin.HERE, step), Condition.and(filter, then));
        }
        return new Condition.Ranked(step, filter, first, last, then);
    }
}
