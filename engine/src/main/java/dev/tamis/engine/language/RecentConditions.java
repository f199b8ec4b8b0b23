package dev.tamis.engine.language;

import dev.tamis.engine.condition.Condition;
import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The conditions that were compiled last, so that a text which many subscribers have is compiled once. Each takes the
 * place of an earlier one, and all give way when the heap runs short. Thread-safe.
 */
public final class RecentConditions {
    private static final int PLACES = 256;
    private static final int LONGEST_TEXT = 1 << 14;

    private record Known(Definition definition, Condition condition) {}

    private final AtomicReferenceArray<@Nullable SoftReference<Known>> recent = new AtomicReferenceArray<>(PLACES);

    public Condition get(Definition definition, Function<Definition, Condition> compiler) {
        if (definition.text().length() + definition.params().json().length() > LONGEST_TEXT) {
            return compiler.apply(definition);
        }
        int place = Math.floorMod(
                definition.text().hashCode() + definition.params().json().hashCode(), PLACES);
        SoftReference<Known> kept = recent.get(place);
        Known known = kept == null ? null : kept.get();
        if (known == null || !known.definition.equals(definition)) {
            known = new Known(definition, compiler.apply(definition));
            recent.setRelease(place, new SoftReference<>(known));
        }
        return known.condition;
    }
}
