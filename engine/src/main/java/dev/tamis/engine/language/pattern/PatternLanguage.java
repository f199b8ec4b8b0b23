package dev.tamis.engine.language.pattern;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.InvalidCondition;
import java.util.ArrayList;
import java.util.List;

/** Compiles event patterns. It is thread-safe. */
public final class PatternLanguage {
    private final ConditionLimits limits;

    public PatternLanguage(ConditionLimits limits) {
        this.limits = limits;
    }

    /**
     * Fields that must all be met.
     *
     * @param condition says so, and also that fields within one array are met by the same item
     */
    public record Alternative(List<PatternField> fields, Condition condition) {}

    public static boolean isOperator(String key) {
        return Choices.OPERATORS.contains(key);
    }

    /** Returns the condition that one of a pattern's alternatives is met. */
    public static Condition anyOf(List<Alternative> alternatives) {
        return Condition.or(alternatives.stream().map(Alternative::condition).toList());
    }

    /** Returns the pattern with its {@code $or}s multiplied out, or throws {@link InvalidCondition}. */
    public List<Alternative> compile(String text) {
        PatternSyntax pattern = PatternSyntax.of(text, limits);
        GrowthLimit growth = new GrowthLimit(pattern);
        List<Alternative> alternatives = new ArrayList<>();
        for (List<PatternField> fields : Alternatives.of(pattern, limits)) {
            Condition condition = Nest.of(fields, growth);
            growth.add(condition);
            alternatives.add(new Alternative(fields, condition));
        }
        return alternatives;
    }
}
