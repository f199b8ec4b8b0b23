package dev.tamis.engine.condition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One move down a message. Attributes count as children of their element, so {@code .//@id} is one descendant step. A
 * step that arrives at a JSON array reaches the array and all its items, those of nested arrays too.
 *
 * @param namespace the URI, {@code ""} for none, or null for any
 * @param name the local name, or null for any
 * @param indexes the filter language's subscripts, from 0: {@code a[0][2]} has two
 */
public record Step(
        Axis axis,
        NodeKind kind,
        @Nullable String namespace,
        @Nullable String name,
        List<Integer> indexes) {
    /** The step {@code //*}. */
    public static final Step ANY_ELEMENT_BELOW = new Step(Axis.DESCENDANT, NodeKind.ELEMENT, null, null);

    /** The step of {@code json(x)}. */
    public static final Step INTO_JSON = child(NodeKind.JSON, "");

    /** How far down a step goes. */
    public enum Axis {
        CHILD,
        DESCENDANT
    }

    public Step(Axis axis, NodeKind kind, @Nullable String namespace, @Nullable String name) {
        this(axis, kind, namespace, name, List.of());
    }

    /** Returns the step to the children of that name, or of any if it is null, in any namespace. */
    public static Step child(NodeKind kind, @Nullable String name) {
        return new Step(Axis.CHILD, kind, null, name);
    }

    public Step along(Axis other) {
        return new Step(other, kind, namespace, name, indexes);
    }

    public Step withIndexes(List<Integer> others) {
        return new Step(axis, kind, namespace, name, List.copyOf(others));
    }
}
