package dev.tamis.engine.language.pattern;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a pattern asks of one field.
 *
 * @param name its keys from the top, with dots between them
 * @param written its key and its array, as in the pattern
 * @param offset where that starts
 * @param accepts what holds at a value that it accepts
 * @param mayBeAbsent whether it also accepts that there is no value
 */
public record PatternField(String name, String written, int offset, Condition accepts, boolean mayBeAbsent) {
    public Path path(PathOrigin origin) {
        return new Path(origin, Stream.of(keys()).map(PatternField::step).toList());
    }

    /** Returns the tests that it makes of a value: the parts of {@link #accepts}. */
    public List<Condition> choices() {
        return accepts instanceof Condition.Or or ? or.parts() : List.of(accepts);
    }

    String[] keys() {
        return name.split("\\.", -1);
    }

    static Step step(String key) {
        return key.startsWith("@")
                ? Step.child(NodeKind.ATTRIBUTE, key.substring(1))
                : Step.child(NodeKind.ELEMENT, key);
    }
}
