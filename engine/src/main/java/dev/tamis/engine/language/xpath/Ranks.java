package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.BeyondSubset;
import org.jspecify.annotations.Nullable;

/** The positions that a predicate selects, as {@link Condition.Ranked} counts them. */
record Ranks(int first, int last) {
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    /** Returns the positions, or null if the predicate is no test of position. */
    static @Nullable Ranks of(Syntax predicate) {
        if (predicate instanceof Syntax.Compare compare && !compare.unequal()) {
            Syntax.Compare test = isPosition(compare.right()) ? compare.swapped() : compare;
            return isPosition(test.left()) ? of(test.relation(), test.right()) : null;
        } else if (predicate instanceof Syntax.And and && and.parts().size() == 2) {
            Ranks left = and.parts().get(0) instanceof Syntax.Compare test ? of(test) : null;
            Ranks right = and.parts().get(1) instanceof Syntax.Compare test ? of(test) : null;
            return left == null || right == null ? null : left.within(right);
        }
        return of(Relation.EQUAL, predicate);
    }

    private static @Nullable Ranks of(Relation relation, Syntax bound) {
        if (bound instanceof Syntax.Numeral number) {
            return new Ranks(1, UNBOUNDED).cut(relation, whole(number.value()));
        }
        return bound instanceof Syntax.Last end ? new Ranks(-UNBOUNDED, -1).cut(relation, -1 - end.offset()) : null;
    }

    /** Returns a number that is fit to be a position or a count. */
    static int whole(double number) {
        if (number < 0 || number >= UNBOUNDED - 1 || number != Math.rint(number)) {
            throw new BeyondSubset();
        }
        return (int) number;
    }

    Condition select(Step step, Condition filter, Condition then) {
        if (first > last || filter == Condition.Constant.FALSE || then == Condition.Constant.FALSE) {
            return Condition.Constant.FALSE;
        }
        return new Condition.Ranked(step, filter, first, last, then);
    }

    private Ranks cut(Relation relation, int bound) {
        return switch (relation) {
            case LESS -> new Ranks(first, bound - 1);
            case AT_MOST -> new Ranks(first, bound);
            case EQUAL -> new Ranks(Math.max(first, bound), bound);
            case AT_LEAST -> new Ranks(Math.max(first, bound), last);
            case GREATER -> new Ranks(bound + 1, last);
        };
    }

    private Ranks within(Ranks other) {
        if ((first > 0) != (other.first > 0)) {
            throw new BeyondSubset();
        }
        return new Ranks(Math.max(first, other.first), Math.min(last, other.last));
    }

    private static boolean isPosition(Syntax syntax) {
        return syntax instanceof Syntax.Call call && call.function() == Builtin.POSITION;
    }
}
