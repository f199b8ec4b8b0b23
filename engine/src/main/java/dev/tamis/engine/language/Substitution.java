package dev.tamis.engine.language;

import dev.tamis.engine.variables.Datum;
import dev.tamis.engine.variables.Part;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands a subscription's parameters to one pass of a compiler, which takes each as a constant. A parameter counts
 * towards the condition's length at every place that reads it, since it costs there what a literal would.
 */
public final class Substitution {
    private final Definition definition;
    private final int limit;
    private long length;
    private @Nullable Map<String, Datum> parameters;

    public Substitution(Definition definition, ConditionLimits limits) {
        this.definition = definition;
        limit = limits.length();
        length = definition.text().length();
    }

    /** Returns a parameter without counting it, or null if the name is the context's. */
    public @Nullable Datum find(String name) {
        if (parameters == null) {
            parameters = definition.params().read();
        }
        Datum whole = parameters.get(Part.variable(name));
        return whole != null && Part.isPart(name) ? Part.in(whole, name) : whole;
    }

    public boolean has(String name) {
        return find(name) != null;
    }

    /** Returns the parameter that is read at this offset, or null if the name is the context's. */
    public @Nullable Datum take(String name, int offset) {
        Datum parameter = find(name);
        if (parameter != null) {
            lengthen(parameter.characters(), offset);
        }
        return parameter;
    }

    /** Counts what else a parameter adds, or throws {@link InvalidCondition}. */
    public void lengthen(long characters, int offset) {
        length += characters;
        if (length > limit) {
            throw new InvalidCondition(
                    definition.language(),
                    definition.text(),
                    offset,
                    "with its parameters written out, it is longer than the limit of %,d characters".formatted(limit));
        }
    }
}
