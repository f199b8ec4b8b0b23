package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.language.pattern.PatternField;
import dev.tamis.engine.read.EventView;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Holds each field of a pattern to what its topics allow the nearest filter. */
final class PatternCheck {
    private final Definition pattern;
    private final FilterCheck filters;
    /** A pattern does not tell {@code a.b} from {@code `a.b`}. */
    private final Map<String, Path> attributesByField = new HashMap<>();

    /** Takes a pattern whose topics are all declared. */
    PatternCheck(Schema schema, Definition pattern) {
        this.pattern = pattern;
        this.filters = new FilterCheck(schema, pattern.topics(), Standing.NEW);
        for (Path path : filters.attributePaths()) {
            if (path.origin() == PathOrigin.BODY) {
                attributesByField.put(path.inPattern(), path);
            }
        }
    }

    /** Throws {@link InvalidCondition} if the field strays. */
    void check(PatternField field) {
        Path path = attributesByField.getOrDefault(field.name(), field.path(PathOrigin.BODY));
        try {
            filters.check(Condition.some(path, Condition.Constant.TRUE), Path.BODY);
            check(field.accepts(), path);
        } catch (Misfit misfit) {
            throw InvalidCondition.againstSchema(Language.PATTERN, pattern.text(), field.offset(), misfit.reason());
        }
    }

    private void check(Condition condition, Path path) {
        if (condition instanceof Condition.Or or) {
            or.parts().forEach(part -> check(part, path));
        } else if (condition instanceof Condition.And and) {
            and.parts().forEach(part -> check(part, path));
        } else if (condition instanceof Condition.Not not) {
            check(not.part(), path);
        } else if (condition instanceof Condition.Passes passes
                && passes.test() instanceof TextIn in
                && in.reading() == TextReading.TEXT) {
            in.texts().forEach(value -> filters.check(Condition.passes(equalTo(value)), path));
        } else {
            filters.check(condition, path);
        }
    }

    private static ValueTest equalTo(String value) {
        String string = EventView.unquoted(value);
        if (string != null) {
            return new TextIn(TextReading.TEXT, Set.of(string));
        }
        return value.equals("null") ? ValueTest.Holds.VALUE : new TextIn(TextReading.LOWER, Set.of(value));
    }
}
