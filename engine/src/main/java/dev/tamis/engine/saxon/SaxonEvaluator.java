package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.table.Copies;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.Weighed;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A definition that Saxon runs. It outlasts sandboxes, and is compiled anew in each that it meets.
 *
 * @param <Q> its compiled form
 */
abstract class SaxonEvaluator<Q> implements Opaque, Weighed {
    private static final int QUERY_BYTES = 8_000;

    /** What Saxon makes of a character of the query. */
    private static final int CHARACTER_BYTES = 250;

    private final Class<Q> form;
    private final Definition definition;
    private final Set<String> variables;
    private final Condition prefilter;

    /** Sandboxes keep the compiled form for as long as this is reachable. */
    private final Object owner = new Object();

    SaxonEvaluator(
            Class<Q> form,
            Definition definition,
            Set<String> variables,
            Condition prefilter,
            Sandbox sandbox,
            Q compiled) {
        this.form = form;
        this.prefilter = prefilter;
        this.definition = definition;
        this.variables = Copies.set(variables);
        sandbox.keep(owner, compiled);
    }

    final Condition prefilter() {
        return prefilter;
    }

    abstract Q compile(Sandbox sandbox, Definition written);

    final Q compiledIn(Sandbox sandbox) {
        Object kept = sandbox.kept(owner);
        if (kept != null) {
            return form.cast(kept);
        }
        try {
            Q compiled = compile(sandbox, definition);
            sandbox.keep(owner, compiled);
            return compiled;
        } catch (InvalidCondition e) {
            throw EvaluationFailure.overLimit(e.reason());
        }
    }

    @Override
    public final long heapBytes() {
        return QUERY_BYTES + (long) CHARACTER_BYTES * definition.text().length() + Footprint.of(definition);
    }

    @Override
    public final Set<String> variables() {
        return variables;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof SaxonEvaluator<?> that && form.equals(that.form) && definition.equals(that.definition);
    }

    @Override
    public final int hashCode() {
        return definition.hashCode();
    }

    @Override
    public final String toString() {
        return "Saxon[" + definition.text() + "]";
    }
}
