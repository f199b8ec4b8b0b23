package dev.tamis.engine.language;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.table.Footprint;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What Saxon has compiled for conditions that run natively, but need it for an unusual message. They are many and
 * seldom asked, so only a thirty-second of the heap's worth stays compiled; the least recently used one goes.
 */
public final class Fallbacks {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 32;

    private final Map<Definition, Opaque> compiled = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    /** Throws {@link EvaluationFailure} if the compiler refuses the definition. */
    public Opaque get(Definition definition, Function<Definition, Opaque> compiler) {
        Opaque known = find(definition);
        try {
            return known != null ? known : keep(definition, compiler.apply(definition));
        } catch (InvalidCondition e) {
            throw EvaluationFailure.overLimit(e.reason());
        }
    }

    private synchronized @Nullable Opaque find(Definition definition) {
        return compiled.get(definition);
    }

    private synchronized Opaque keep(Definition definition, Opaque evaluator) {
        bytes += Footprint.of(evaluator) - Footprint.of(compiled.put(definition, evaluator));
        for (Iterator<Opaque> oldest = compiled.values().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= Footprint.of(oldest.next());
        }
        return evaluator;
    }
}
