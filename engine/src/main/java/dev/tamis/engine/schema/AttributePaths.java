package dev.tamis.engine.schema;

import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets the paths of filters against those of attributes. */
final class AttributePaths {
    private AttributePaths() {}

    /** Returns whether the inner path goes through the outer one. */
    static boolean encloses(Path outer, Path inner) {
        List<Step> start = outer.withoutSubscripts().steps();
        List<Step> whole = inner.withoutSubscripts().steps();
        return start.size() <= whole.size() && whole.subList(0, start.size()).equals(start);
    }

    /** Returns the start of an attribute's path that a path with wildcards reaches, with the latter's subscripts. */
    static @Nullable Path named(Path wild, Path attribute) {
        if (wild.origin() != attribute.origin()
                || wild.steps().size() > attribute.steps().size()) {
            return null;
        }
        List<Step> steps = new ArrayList<>();
        for (Step step : wild.steps()) {
            Step declared = attribute.steps().get(steps.size());
            if (step.kind() != declared.kind()
                    || (step.name() != null && !step.name().equals(declared.name()))) {
                return null;
            }
            steps.add(declared.withIndexes(step.indexes()));
        }
        return new Path(wild.origin(), steps);
    }

    static String spelling(Path path) {
        return path.withoutSubscripts().inFilter(name -> "'" + name + "'", label -> label);
    }
}
