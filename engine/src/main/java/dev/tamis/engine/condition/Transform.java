package dev.tamis.engine.condition;

import org.jspecify.annotations.Nullable;

/** An evaluator that passes a message by making a result of it. A condition has at most one, as its last part. */
public interface Transform extends Opaque {
    /**
     * Returns the result, or null if the message does not pass.
     *
     * @throws EvaluationFailure if this one subscription has no answer for this message
     */
    @Nullable
    Result apply(WholeMessage message);

    /** Returns whether the rest of its condition has all the tests, so that it only builds a result for a match. */
    default boolean onlyBuilds() {
        return false;
    }

    @Override
    default boolean holds(WholeMessage message) {
        return apply(message) != null;
    }
}
