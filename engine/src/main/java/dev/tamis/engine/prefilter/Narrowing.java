package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.ValueTest;
import java.util.List;

/**
 * Tells whether the index spares a subscription the messages that it does not match.
 *
 * <p>That a path exists is an anchor only where structure is all that is asked. Beside a test of the path's value it
 * narrows nothing down, since the messages that the subscription is meant for all have that path.
 */
public final class Narrowing {
    private Narrowing() {}

    /** Takes a prefilter that means the same as its condition. */
    public static boolean narrows(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.Any any) {
            return any.parts().stream().allMatch(Narrowing::narrows);
        }
        return hasAnchor(prefilter, false) || (hasAnchor(prefilter, true) && leavesNoValueToTest(prefilter));
    }

    /** Takes a prefilter that its condition merely implies. */
    public static boolean narrowsByValue(Prefilter prefilter) {
        return hasAnchor(prefilter, false);
    }

    /** Returns whether the atom only asks for a node that all documents have, such as a root element of any name. */
    public static boolean isEverywhere(Prefilter atom) {
        return atom instanceof Prefilter.Present present
                && present.path().steps().stream().allMatch(step -> step.name() == null && step.namespace() == null);
    }

    private static boolean hasAnchor(Prefilter prefilter, boolean presenceCounts) {
        if (prefilter instanceof Prefilter.All all) {
            for (int i = 0; i < all.parts().size(); i++) {
                if (hasAnchor(all.parts().get(i), presenceCounts)) {
                    return true;
                }
            }
            return false;
        } else if (prefilter instanceof Prefilter.Any any) {
            return any.parts().stream().allMatch(part -> hasAnchor(part, presenceCounts));
        } else if (prefilter instanceof Prefilter.Item item) {
            return hasAnchor(item.part(), presenceCounts);
        } else if (prefilter instanceof Prefilter.Computed computed) {
            return presenceCounts || computed.formula().operand() == null || hasAnchor(computed.part(), false);
        } else if (prefilter instanceof Prefilter.Present present) {
            List<Step> steps = present.path().steps();
            return presenceCounts
                    ? !isEverywhere(present)
                    : !steps.isEmpty() && steps.get(0).kind() == NodeKind.TOPIC;
        } else if (prefilter instanceof Prefilter.Range range) {
            return presenceCounts || range.low() > Double.NEGATIVE_INFINITY || range.high() < Double.POSITIVE_INFINITY;
        }
        return !(prefilter instanceof Prefilter.Not
                || prefilter instanceof Prefilter.Proof
                || prefilter instanceof Prefilter.Residual);
    }

    private static boolean leavesNoValueToTest(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.All all) {
            return all.parts().stream().allMatch(Narrowing::leavesNoValueToTest);
        } else if (prefilter instanceof Prefilter.Any any) {
            return any.parts().stream().allMatch(Narrowing::leavesNoValueToTest);
        } else if (prefilter instanceof Prefilter.Not not) {
            return !hasAnchor(not.part(), false) && leavesNoValueToTest(not.part());
        } else if (prefilter instanceof Prefilter.Item item) {
            return leavesNoValueToTest(item.part());
        } else if (prefilter instanceof Prefilter.Proof proof) {
            return leavesNoValueToTest(proof.part());
        }
        return !(prefilter instanceof Prefilter.Residual residual) || testsNoValue(residual.condition());
    }

    private static boolean testsNoValue(Condition condition) {
        if (condition instanceof Condition.Delegated delegated) {
            return delegated.evaluator() instanceof Transform transform && transform.onlyBuilds();
        } else if (condition instanceof Condition.Passes passes) {
            return passes.test() instanceof ValueTest.Holds;
        }
        return !(condition instanceof Condition.Computed || condition instanceof Condition.Compared)
                && condition.children().stream().allMatch(Narrowing::testsNoValue);
    }
}
