package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.BeyondSubset;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the context node before any message is seen.
 *
 * @param step the step that reached it, or null for the document node
 */
record Focus(@Nullable Step step) {
    static final Focus DOCUMENT = new Focus(null);

    private static final Path ROOT_ELEMENT =
            Path.of(PathOrigin.HERE, new Step(Step.Axis.CHILD, NodeKind.ELEMENT, null, null));

    boolean isDocument() {
        return step == null;
    }

    boolean isLeaf() {
        return step != null && step.kind() != NodeKind.ELEMENT;
    }

    /** Tests the node's string value. A document's is that of its root element. */
    Condition valueMeets(Condition test) {
        return isDocument() ? Condition.some(ROOT_ELEMENT, test) : test;
    }

    /** Returns whether the node passes a test on the self axis, which only the step that reached it can tell. */
    boolean passes(Step test) {
        Step both = step == null ? null : narrow(step, test);
        if (both != null && !both.equals(step)) {
            throw new BeyondSubset();
        }
        return both != null;
    }

    /** Returns the step to those of a step's nodes that pass the test, or null if none can. */
    static @Nullable Step narrow(Step step, Step test) {
        if (step.kind() != test.kind()
                || differ(step.namespace(), test.namespace())
                || differ(step.name(), test.name())) {
            return null;
        }
        return new Step(
                step.axis(),
                step.kind(),
                step.namespace() != null ? step.namespace() : test.namespace(),
                step.name() != null ? step.name() : test.name());
    }

    private static boolean differ(@Nullable String one, @Nullable String other) {
        return one != null && other != null && !one.equals(other);
    }
}
