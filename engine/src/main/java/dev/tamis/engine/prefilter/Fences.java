package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.geo.GeoBox;
import dev.tamis.engine.terms.Vocabulary;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one term of a test that the message's point is in a fixed area, or near a fixed point, in place of two ranges and
 * a residual condition.
 *
 * <p>A message pays for each such term that it has, even if the rest of the subscription would have ruled it out for
 * less. So beside other tests an area becomes a term only where few lie over each other. That depends on what is filed
 * already, which is why this is done last, by the writer.
 */
public final class Fences {
    private static final int CROWD = 16;

    /** A term's test is not timed, so it has to be short. */
    private static final int MAX_CORNERS = 1_024;

    private Fences() {}

    /** Returns a prefilter that means the same. */
    public static Prefilter asTerms(Prefilter prefilter, Vocabulary vocabulary) {
        return hasFence(prefilter) ? rewrite(prefilter, true, vocabulary) : prefilter;
    }

    private static boolean hasFence(Prefilter prefilter) {
        if (prefilter instanceof Prefilter.Not not) {
            return hasFence(not.part());
        }
        List<Prefilter> parts = partsOf(prefilter);
        for (int i = 0; i < parts.size(); i++) {
            if (hasFence(parts.get(i))) {
                return true;
            }
        }
        return fence(prefilter) != null;
    }

    /** Takes whether the subscription matches wherever this holds. */
    private static Prefilter rewrite(Prefilter prefilter, boolean suffices, Vocabulary vocabulary) {
        if (prefilter instanceof Prefilter.Not not) {
            return new Prefilter.Not(rewrite(not.part(), false, vocabulary));
        } else if (prefilter instanceof Prefilter.Any any) {
            return Prefilter.any(any.parts().stream()
                    .map(part -> rewrite(part, suffices, vocabulary))
                    .toList());
        } else if (!(prefilter instanceof Prefilter.All)) {
            return prefilter;
        }
        List<Prefilter> parts = new ArrayList<>();
        Set<Prefilter> replaced = new HashSet<>();
        boolean mayBeAlone = suffices && !hasText(partsOf(prefilter));
        for (Prefilter part : partsOf(prefilter)) {
            Prefilter.InArea fence = fence(part);
            if (fence == null) {
                parts.add(rewrite(part, false, vocabulary));
                continue;
            }
            boolean crowded = vocabulary.isCrowded(fence.latitude(), fence.longitude(), fence.area(), CROWD);
            if (crowded && !mayBeAlone) {
                parts.add(part);
                continue;
            }
            Prefilter box = Implications.of(((Prefilter.Residual) part).condition());
            List<Prefilter> ranges = box instanceof Prefilter.All both ? both.parts() : List.of(box);
            boolean alone = mayBeAlone && partsOf(prefilter).size() == ranges.size() + 1;
            if (alone || !crowded) {
                replaced.addAll(ranges);
                parts.add(fence);
            } else {
                parts.add(part);
            }
        }
        if (!replaced.isEmpty()) {
            parts.removeIf(part ->
                    !(part instanceof Prefilter.HasText) && Conjunction.cost(part) == 0 && replaced.contains(part));
        }
        return Prefilters.allOf(parts);
    }

    private static boolean hasText(List<Prefilter> parts) {
        return parts.stream().anyMatch(Prefilter.HasText.class::isInstance);
    }

    private static List<Prefilter> partsOf(Prefilter prefilter) {
        return prefilter instanceof Prefilter.All all
                ? all.parts()
                : prefilter instanceof Prefilter.Any any ? any.parts() : List.of();
    }

    private static Prefilter.@Nullable InArea fence(Prefilter prefilter) {
        if (!(prefilter instanceof Prefilter.Residual residual
                && residual.condition() instanceof Condition.Computed computed
                && computed.operand() instanceof Operand.Call call)) {
            return null;
        }
        List<Operand> arguments = call.arguments();
        if (call.operation() == Operand.Operation.INSIDE
                && computed.test() == ValueTest.Holds.VALUE
                && arguments.get(2) instanceof Operand.FixedArea fixed) {
            return fixed.area().corners() > MAX_CORNERS ? null : pointIn(arguments, fixed.area());
        } else if (call.operation() == Operand.Operation.DISTANCE
                && computed.test() instanceof ValueTest.NumberRange range
                && range.reading() == NumberReading.DECIMAL) {
            int moving = arguments.get(0) instanceof Operand.Values ? 0 : 2;
            GeoBox centre = Implications.fixedPoint(arguments.subList(2 - moving, 4 - moving));
            double metres = greatestIn(range.interval());
            return centre == null || !(metres >= 0)
                    ? null
                    : pointIn(
                            arguments.subList(moving, moving + 2),
                            new Area.Circle(centre.south(), centre.west(), metres));
        }
        return null;
    }

    /** Returns the greatest distance that passes, if all less do too, and otherwise NaN. */
    private static double greatestIn(Interval<BigDecimal> metres) {
        double bound =
                metres.low() == null && metres.high() != null ? metres.high().doubleValue() : Double.NaN;
        if (!Double.isFinite(bound)) {
            return Double.NaN;
        }
        return metres.contains(BigDecimal.valueOf(bound), Comparator.naturalOrder()) ? bound : Math.nextDown(bound);
    }

    private static Prefilter.@Nullable InArea pointIn(List<Operand> coordinates, Area area) {
        return coordinates.get(0) instanceof Operand.Values latitude
                        && coordinates.get(1) instanceof Operand.Values longitude
                        && isSimple(latitude.path())
                        && isSimple(longitude.path())
                ? new Prefilter.InArea(latitude.path(), longitude.path(), area)
                : null;
    }

    private static boolean isSimple(Path path) {
        return Implications.isPlain(path) && !path.hasSubscripts();
    }
}
