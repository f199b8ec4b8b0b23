package dev.tamis.engine.language.pattern;

import dev.tamis.engine.language.ConditionLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Multiplies a pattern's {@code $or}s out, into lists of fields that must all be met. They cannot stay nested: a later
 * mention of a field replaces an earlier one, and fields on both sides of a {@code $or} may need the same array item.
 */
final class Alternatives {
    private static final String OR = "$or";

    private final ConditionLimits limits;
    private final GrowthLimit growth;
    private List<Map<String, PatternField>> alternatives = List.of(new LinkedHashMap<>());

    private Alternatives(ConditionLimits limits, GrowthLimit growth) {
        this.limits = limits;
        this.growth = growth;
    }

    static List<List<PatternField>> of(PatternSyntax pattern, ConditionLimits limits) {
        Alternatives reading = new Alternatives(limits, new GrowthLimit(pattern));
        reading.addMembers(pattern, "");
        return reading.alternatives.stream()
                .map(fields -> List.copyOf(fields.values()))
                .toList();
    }

    private void addMembers(PatternSyntax object, String prefix) {
        if (object.parts().isEmpty()) {
            throw object.error("an empty object tests nothing");
        }
        for (PatternSyntax member : object.parts()) {
            String name = prefix + member.key();
            if (name.chars().filter(c -> c == '.').count() >= limits.nesting()) {
                throw member.error("the field lies deeper than the limit of " + limits.nesting() + " keys");
            } else if (isOr(member)) {
                addOr(member, prefix);
            } else if (member.isObject()) {
                addMembers(member, name + ".");
            } else if (member.isArray()) {
                PatternField field = Choices.field(name, member, limits);
                growth.add(alternatives.size());
                alternatives.forEach(fields -> fields.put(name, field));
            } else {
                throw member.error("'%s' must hold an object, or an array of what it accepts: put the value in [ ]"
                        .formatted(member.key()));
            }
        }
    }

    /** Events may have a field called {@code $or}. A pattern means that one unless it lists objects of fields. */
    private static boolean isOr(PatternSyntax member) {
        return member.key().equals(OR)
                && member.isArray()
                && member.parts().stream().anyMatch(item -> item.isObject() && !isOperator(item));
    }

    private static boolean isOperator(PatternSyntax object) {
        return object.parts().size() == 1
                && Choices.OPERATORS.contains(object.parts().get(0).key());
    }

    private void addOr(PatternSyntax or, String prefix) {
        if (or.parts().size() < 2) {
            throw or.error("'$or' needs at least two alternatives");
        }
        List<Map<String, PatternField>> before = alternatives;
        List<Map<String, PatternField>> after = new ArrayList<>();
        for (PatternSyntax option : or.parts()) {
            if (!option.isObject() || isOperator(option)) {
                throw option.error("an alternative of '$or' is an object of fields, such as {\"size\":[1]}");
            }
            alternatives = new ArrayList<>();
            for (Map<String, PatternField> fields : before) {
                growth.add(fields.size());
                alternatives.add(new LinkedHashMap<>(fields));
            }
            addMembers(option, prefix);
            after.addAll(alternatives);
        }
        alternatives = after;
    }
}
