package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.language.xpath.Syntax.Route;
import java.util.ArrayList;
import java.util.List;

/** An expression used as one string: the value of at most one node, or the empty string if there is none. */
record TextArgument(Route route, TextReading reading) {
    static TextArgument of(Syntax syntax) {
        if (syntax instanceof Route route) {
            return new TextArgument(route, TextReading.STRING);
        } else if (syntax instanceof Syntax.Call call
                && (call.function() == Builtin.STRING || call.function() == Builtin.NORMALIZE_SPACE)) {
            TextArgument inner = of(
                    call.arguments().isEmpty()
                            ? Route.CONTEXT
                            : call.arguments().get(0));
            return call.function() == Builtin.STRING ? inner : new TextArgument(inner.route, TextReading.NORMALIZED);
        }
        throw new BeyondSubset();
    }

    /** Returns the argument's path, which may have no predicates. */
    Path path(Focus focus) {
        List<Step> steps = new ArrayList<>();
        Focus reached = route.absolute() ? Focus.DOCUMENT : focus;
        boolean anyDepth = false;
        for (Syntax.Segment segment : route.segments()) {
            if (segment instanceof Syntax.Move move && move.predicates().isEmpty() && !reached.isLeaf()) {
                steps.add(anyDepth ? move.step().along(Step.Axis.DESCENDANT) : move.step());
                reached = new Focus(move.step());
                anyDepth = false;
            } else if (segment instanceof Syntax.AnyDepth) {
                anyDepth = true;
            } else if (!segment.equals(new Syntax.Stay(null, List.of()))) {
                throw new BeyondSubset();
            }
        }
        if (anyDepth || (route.absolute() && steps.isEmpty())) {
            throw new BeyondSubset();
        }
        return new Path(route.absolute() ? PathOrigin.DOCUMENT : PathOrigin.HERE, steps);
    }

    /** Returns whether the path is one named attribute, of which an element cannot have two. */
    static boolean isSingle(Path path) {
        Step step = path.steps().get(0);
        return path.steps().size() == 1
                && step.kind() == NodeKind.ATTRIBUTE
                && step.axis() == Step.Axis.CHILD
                && step.namespace() != null
                && step.name() != null;
    }
}
