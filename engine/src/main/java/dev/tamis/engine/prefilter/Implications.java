package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.And;
import dev.tamis.engine.condition.Condition.Compared;
import dev.tamis.engine.condition.Condition.Computed;
import dev.tamis.engine.condition.Condition.Fallback;
import dev.tamis.engine.condition.Condition.Or;
import dev.tamis.engine.condition.Condition.Passes;
import dev.tamis.engine.condition.Condition.Ranked;
import dev.tamis.engine.condition.Condition.Sole;
import dev.tamis.engine.condition.Condition.Some;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Rereading;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.geo.GeoBox;
import dev.tamis.engine.geo.Globe;
import dev.tamis.engine.value.Decimals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds terms and ranges that a message must have for a condition to hold. Invariant: whenever the condition holds, so
 * does the result. Implying too little costs time; implying too much would lose a match.
 */
final class Implications {

    private Implications() {}

    static Prefilter of(Condition condition) {
        return implied(condition, Path.HERE);
    }

    /** Returns whether the path only steps to named children or text, so that a node fits few such paths. */
    static boolean isPlain(Path path) {
        for (int i = 0; i < path.steps().size(); i++) {
            Step step = path.steps().get(i);
            if (step.axis() != Step.Axis.CHILD || !isNamed(step)) {
                return false;
            }
        }
        return true;
    }

    static Prefilter implied(Condition condition, Path context) {
        if (condition instanceof And and) {
            return impliedByAll(and.parts(), context);
        } else if (condition instanceof Or or) {
            return Prefilter.any(impliedByEach(or.parts(), context));
        } else if (condition instanceof Some some) {
            return impliedAt(some.path().from(context), some.then(), context);
        } else if (condition instanceof Sole sole) {
            return impliedAt(sole.path().from(context), sole.then(), context);
        } else if (condition instanceof Ranked ranked) {
            return impliedAt(
                    context.then(List.of(ranked.step())), Condition.and(ranked.filter(), ranked.then()), context);
        } else if (condition instanceof Passes passes) {
            return Atoms.of(widen(context), passes.test());
        } else if (condition instanceof Condition.Not not) {
            return new Negations(widen(context), holding -> implied(holding, context)).of(not.part());
        } else if (condition instanceof Fallback fallback) {
            return implied(fallback.usual(), context);
        } else if (condition instanceof Computed computed) {
            Condition direct = Rereading.of(computed);
            Prefilter box = direct != null ? implied(direct, context) : boundingBox(computed, context);
            return box != Prefilter.TRUE ? box : computed(condition, context);
        } else if (condition instanceof Compared) {
            return computed(condition, context);
        }
        return Prefilter.TRUE;
    }

    private static Prefilter impliedAt(Path path, Condition condition, Path context) {
        Restated item = Items.of(path, condition, context.equals(Path.HERE));
        Prefilter within = item == null ? implied(condition, path) : item.prefilter();
        return within == Prefilter.TRUE ? new Prefilter.Present(widen(withoutLastWildcards(path))) : within;
    }

    /**
     * What a negation implies mostly holds, and takes a formula to find out. Branching paths would bring hundreds of
     * those, so there it is left out beside another test of a value. It stays among the tests of one simple path.
     */
    private static Prefilter impliedByAll(List<Condition> parts, Path context) {
        Prefilter implied = Prefilter.all(impliedByEach(parts, context));
        if (implied instanceof Prefilter.All all
                && all.parts().stream().anyMatch(Negations::gave)
                && !(Items.fitsFew(context) && parts.stream().noneMatch(Implications::branches))) {
            Prefilter others = Prefilter.all(
                    all.parts().stream().filter(part -> !Negations.gave(part)).toList());
            return Narrowing.narrowsByValue(others) ? others : implied;
        }
        return implied;
    }

    private static boolean branches(Condition part) {
        return part instanceof Some some && !(some.then() instanceof Passes && isPlain(some.path()));
    }

    private static List<Prefilter> impliedByEach(List<Condition> parts, Path context) {
        return parts.stream().map(part -> implied(part, context)).toList();
    }

    private static Prefilter computed(Condition condition, Path context) {
        Prefilter shared = Formulas.of(condition, widen(context)).prefilter();
        return shared != Prefilter.TRUE
                ? shared
                : Prefilter.all(Formulas.inputs(Formulas.operandsOf(condition), Path.HERE).stream()
                        .<Prefilter>map(input -> new Prefilter.Present(input.from(context)))
                        .toList());
    }

    /** Bounds a point of the message that must be near a fixed one or in a fixed area, or an area around a point. */
    static Prefilter boundingBox(Computed computed, Path context) {
        if (!(computed.operand() instanceof Operand.Call call)) {
            return Prefilter.TRUE;
        }
        List<Operand> arguments = call.arguments();
        if (computed.test() instanceof ValueTest.NumberRange range
                && range.reading() == NumberReading.DECIMAL
                && range.interval().high() != null) {
            return near(call, range.interval().high().doubleValue(), context);
        } else if (call.operation() == Operand.Operation.INSIDE
                && arguments.get(2) instanceof Operand.FixedArea fixed) {
            return Prefilter.any(fixed.area().boxes().stream()
                    .map(box -> pointIn(arguments, box, context))
                    .toList());
        } else if (call.operation() == Operand.Operation.INSIDE && arguments.get(2) instanceof Operand.Values areas) {
            GeoBox point = fixedPoint(arguments);
            return point == null
                    ? Prefilter.TRUE
                    : Places.areaTouching(areas.path().from(context), point);
        }
        return Prefilter.TRUE;
    }

    /** Bounds the point of a distance that is at most so much, in metres or in any other unit. */
    private static Prefilter near(Operand operand, double most, Path context) {
        if (!(operand instanceof Operand.Call call)) {
            return Prefilter.TRUE;
        }
        List<Operand> arguments = call.arguments();
        if (call.operation() == Operand.Operation.DISTANCE) {
            int moving = arguments.get(0) instanceof Operand.Values ? 0 : 2;
            GeoBox centre = fixedPoint(arguments.subList(2 - moving, 4 - moving));
            return pointIn(
                    arguments.subList(moving, moving + 2),
                    centre == null ? null : centre.widened(Math.max(0, most)),
                    context);
        }
        boolean divides = call.operation() == Operand.Operation.DIVIDE;
        if (!divides && call.operation() != Operand.Operation.MULTIPLY) {
            return Prefilter.TRUE;
        }
        int constant = !divides && arguments.get(0) instanceof Operand.Decimal ? 0 : 1;
        Span factor = arguments.get(constant) instanceof Operand.Decimal decimal
                ? Span.of(decimal.number().doubleValue())
                : Span.ALL;
        if (!(factor.low() > 0 && factor.isFinite())) {
            return Prefilter.TRUE;
        }
        Span bound = Span.of(most);
        return near(
                arguments.get(1 - constant), (divides ? bound.times(factor) : bound.dividedBy(factor)).high(), context);
    }

    /** Returns null unless the first two are numbers that name a point on the globe. */
    static @Nullable GeoBox fixedPoint(List<Operand> coordinates) {
        if (coordinates.get(0) instanceof Operand.Decimal north && coordinates.get(1) instanceof Operand.Decimal east) {
            double latitude = Decimals.key(north.number());
            double longitude = Globe.wrap(Decimals.key(east.number()));
            return Math.abs(latitude) > 90 || Double.isNaN(longitude)
                    ? null
                    : new GeoBox(latitude, latitude, longitude, longitude);
        }
        return null;
    }

    private static Prefilter pointIn(List<Operand> coordinates, @Nullable GeoBox box, Path context) {
        return box != null
                        && coordinates.get(0) instanceof Operand.Values latitude
                        && coordinates.get(1) instanceof Operand.Values longitude
                ? Places.pointIn(latitude.path().from(context), longitude.path().from(context), box)
                : Prefilter.TRUE;
    }

    /** That an element has some child says little, and every node within it would have to report so. */
    private static Path withoutLastWildcards(Path path) {
        int length = path.steps().size();
        while (path.origin() == PathOrigin.DOCUMENT
                && length > 1
                && !isNamed(path.steps().get(length - 1))) {
            length--;
        }
        return new Path(path.origin(), path.steps().subList(0, length));
    }

    /**
     * Keeps the last step of an XPath and the name before it, and of the wildcards between them only that they may be
     * far apart: {@code /a/b/*}{@code /@c} becomes {@code //b//@c}. A node can fit thousands of whole paths, and each
     * would cost it a look-up; it fits few such ends.
     */
    static Path widen(Path path) {
        if (path.origin() != PathOrigin.DOCUMENT || (path.steps().size() <= 2 && isPlain(path))) {
            return path;
        }
        List<Step> end = new ArrayList<>(3);
        int names = 0;
        for (int i = path.steps().size() - 1; i >= 0 && names < 2; i--) {
            Step step = path.steps().get(i);
            if (isNamed(step) || end.isEmpty()) {
                end.add(0, step);
                names += isNamed(step) ? 1 : 0;
            } else {
                end.set(0, end.get(0).along(Step.Axis.DESCENDANT));
            }
        }
        end.set(0, end.get(0).along(Step.Axis.DESCENDANT));
        return new Path(path.origin(), end);
    }

    static boolean isNamed(Step step) {
        return step.name() != null || step.kind() == NodeKind.TEXT;
    }
}
