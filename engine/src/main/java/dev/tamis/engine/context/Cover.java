package dev.tamis.engine.context;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Given;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.geo.GeoBox;
import dev.tamis.engine.prefilter.Places;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.prefilter.Rearrangement;
import dev.tamis.engine.prefilter.Span;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Part;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the terms and ranges that a message must have to pass a condition, under any context of a region. With
 * {@code $x} at 500 give or take 20, {@code x BETWEEN $x - 100 AND $x + 100} becomes the range from 380 to 620.
 *
 * <p>Invariant: if the condition holds under a context in the region, so does the cover. Covering too much costs false
 * positives; covering too little would lose a match.
 */
public final class Cover {
    private static final TermExtractor.Scale DECIMALS = new TermExtractor.Quantity(NumberReading.DECIMAL);

    private final RegionBuilder region;
    private final RegionConstants constants;
    private final ContextGates gates;
    private final double[] offsets;

    /** Where the offsets of the clause at hand start. */
    private int offsetsAt;

    Cover(RegionBuilder region, ContextGates gates, double[] offsets) {
        this.offsets = offsets;
        this.region = region;
        constants = new RegionConstants(region, gates);
        this.gates = gates;
    }

    /** Returns what a condition is filed under while the context stays as it is. */
    public static Prefilter sharp(Condition condition, Context context, int maxNumberLength) {
        return sharp(condition, context, new ContextGates(maxNumberLength, false));
    }

    /** Returns what a condition is filed under once its variables are set, and its gates are open. */
    public static Prefilter typical(Condition condition) {
        Map<String, Object> ones = new HashMap<>();
        Variables.in(condition).forEach(name -> ones.put(Part.variable(name), BigDecimal.ONE));
        return sharp(condition, Context.EMPTY.patched(ones), new ContextGates(1, true));
    }

    private static Prefilter sharp(Condition condition, Context context, ContextGates gates) {
        RegionBuilder point =
                new RegionBuilder(context, Region.EVERYWHERE, 0, new Paces(), ContextIndex.valuesFor(context));
        return Prefilters.allOf(List.of(new Cover(point, gates, new double[0]).of(condition, Path.HERE)));
    }

    /** Covers a subscription. A shut gate is looked for first, since then nothing else matters. */
    Prefilter of(ContextClause[] clauses) {
        for (ContextClause clause : clauses) {
            if (clause.isGate && region.isShut(clause.condition, gates)) {
                return Prefilter.FALSE;
            }
        }
        List<Prefilter> parts = new ArrayList<>(clauses.length);
        for (ContextClause clause : clauses) {
            parts.add(of(clause));
            offsetsAt += Offsets.FOR_EACH_CLAUSE;
        }
        return Prefilter.all(parts);
    }

    private Prefilter of(ContextClause clause) {
        if (!clause.readsContext) {
            return clause.condition instanceof Condition.Delegated ? Prefilter.TRUE : Prefilters.of(clause.condition);
        } else if (clause.shortcut instanceof Shortcut.Band band && isNumber(band.from()) && isNumber(band.to())) {
            // The commonest clause is covered in a tenth of the time that a walk of its condition takes.
            return Prefilter.Range.around(
                    band.path(),
                    DECIMALS,
                    span(band.from()).low(),
                    span(band.to()).high());
        }
        return of(clause.condition, Path.HERE);
    }

    private boolean isNumber(Shortcut.Sum sum) {
        return sum.name() == null || region.isNumber(sum.name());
    }

    private Span span(Shortcut.Sum sum) {
        Span offset = Span.of(sum.offset(offsets, offsetsAt));
        return sum.name() == null ? offset : region.span(sum.name()).plus(offset);
    }

    private Prefilter of(Condition condition, Path at) {
        Prefilter own = Prefilter.TRUE;
        if (condition instanceof Condition.And and) {
            return Prefilter.all(and.parts().stream().map(part -> of(part, at)).toList());
        } else if (ContextGates.isGate(condition)) {
            return region.isShut(condition, gates) ? Prefilter.FALSE : Prefilter.TRUE;
        } else if (condition instanceof Condition.Or or) {
            return Prefilter.any(or.parts().stream().map(part -> of(part, at)).toList());
        } else if (condition instanceof Condition.Not not && at.equals(Path.HERE)) {
            Prefilter enough = new Exclusions(region, gates).enoughFor(not.part());
            own = enough == Prefilter.TRUE
                    ? Prefilter.FALSE
                    : enough.equals(Prefilter.FALSE) ? Prefilter.TRUE : new Prefilter.Not(enough);
            return Prefilter.all(List.of(own, Prefilters.impliedBy(constants.widened(condition), at)));
        } else if (condition instanceof Condition.Not || joinsTestsOfOneItem(condition)) {
            return Prefilters.impliedBy(constants.widened(condition), at);
        } else if (condition instanceof Condition.Some some) {
            own = of(some.then(), some.path().from(at));
            return own != Prefilter.TRUE
                    ? own
                    : Prefilters.impliedBy(new Condition.Some(some.path(), Condition.Constant.TRUE), at);
        } else if (condition instanceof Condition.Fallback fallback) {
            return of(fallback.usual(), at);
        } else if (condition instanceof Condition.Sole sole) {
            return of(new Condition.Some(sole.path(), sole.then()), at);
        } else if (condition instanceof Condition.Ranked ranked) {
            Path step = Path.of(PathOrigin.HERE, ranked.step());
            return of(new Condition.Some(step, Condition.and(ranked.filter(), ranked.then())), at);
        } else if (condition instanceof Condition.Passes passes && passes.test() instanceof Given given) {
            own = eachTest(given, test -> Prefilters.impliedBy(Condition.passes(test), at));
        } else if (condition instanceof Condition.Computed computed) {
            own = computed.test() instanceof Given given
                    ? eachTest(given, test -> computed(computed.operand(), test, at))
                    : computed(computed.operand(), computed.test(), at);
        } else if (condition instanceof Condition.Compared compared) {
            own = compared(compared, at);
        }
        return own != Prefilter.TRUE ? own : Prefilters.impliedBy(condition, at);
    }

    private static boolean joinsTestsOfOneItem(Condition condition) {
        return condition instanceof Condition.Some some
                && some.then() instanceof Condition.And
                && RegionConstants.suits(some);
    }

    private Prefilter eachTest(Given given, Function<ValueTest, Prefilter> cover) {
        List<ValueTest> tests = constants.testsOf(given);
        return tests == null
                ? Prefilter.TRUE
                : Prefilter.any(tests.stream().map(cover).toList());
    }

    private Prefilter computed(Operand operand, ValueTest test, Path at) {
        if (!Variables.occurIn(operand)) {
            return Prefilters.impliedBy(new Condition.Computed(operand, test), at);
        } else if (test instanceof ValueTest.NumberRange range && range.reading() == NumberReading.DECIMAL) {
            return confine(operand, () -> Span.of(range.interval()), at);
        } else if (test instanceof ValueTest.NumberIn in
                && in.reading() == NumberReading.DECIMAL
                && in.numbers().size() == 1) {
            return confine(operand, () -> Span.of(in.numbers().iterator().next().doubleValue()), at);
        }
        return operand instanceof Operand.Call call && call.operation() == Operation.INSIDE
                ? inside(call.arguments(), at)
                : Prefilter.TRUE;
    }

    /** One value of the subject meets every comparison, and so lies in all their spans. */
    private Prefilter compared(Condition.Compared compared, Path at) {
        Operand subject = compared.subject();
        List<Comparison> numeric = new ArrayList<>(2);
        List<Prefilter> parts = new ArrayList<>(3);
        for (Comparison each : compared.comparisons()) {
            boolean hasVariable = subject instanceof Operand.Variable || each.other() instanceof Operand.Variable;
            Operand difference = Rearrangement.isConstant(subject) || Rearrangement.isConstant(each.other())
                    ? null
                    : Rearrangement.difference(subject, each);
            if (difference != null && Variables.occurIn(difference)) {
                parts.add(new Rearrangement(at, this::span)
                        .confine(difference, Span.of(0).metBy(each.relation())));
            } else if (each.reading() == Reading.NUMBER
                    || (hasVariable && each.reading().compareTo(Reading.NUMBER) > 0)) {
                numeric.add(each);
                parts.add(confine(
                        each.other(), () -> side(subject).metBy(each.relation().swapped()), at));
            }
        }
        parts.add(confine(subject, () -> metByAll(numeric), at));
        return Prefilter.all(parts);
    }

    private Span metByAll(List<Comparison> comparisons) {
        Span span = Span.ALL;
        for (Comparison comparison : comparisons) {
            span = span.and(side(comparison.other()).metBy(comparison.relation()));
        }
        return span;
    }

    /** A variable that stands alone imposes its own reading, so only a number there says anything about numbers. */
    private Span side(Operand operand) {
        boolean imposesOther = operand instanceof Operand.Variable variable
                && !region.isNumber(variable.name())
                && !Set.of().equals(region.values(variable.name()));
        return imposesOther ? Span.ALL : span(operand);
    }

    /** Covers "a value of the operand lies in the span". The span is asked for only where it is of use. */
    private Prefilter confine(Operand operand, Supplier<Span> allowed, Path at) {
        if (operand instanceof Operand.Values values) {
            Span span = allowed.get();
            return span.isEmpty()
                    ? Prefilter.FALSE
                    : span.equals(Span.ALL)
                            ? Prefilter.TRUE
                            : Prefilter.Range.around(values.path().from(at), DECIMALS, span.low(), span.high());
        }
        if (Rearrangement.isConstant(operand)) {
            return Prefilter.TRUE;
        } else if (!Variables.occurIn(operand)) {
            Span span = allowed.get();
            ValueTest test = new ValueTest.NumberRange(NumberReading.DECIMAL, span.toInterval());
            return span.isEmpty()
                    ? Prefilter.FALSE
                    : span.equals(Span.ALL)
                            ? Prefilter.TRUE
                            : Prefilters.impliedBy(new Condition.Computed(operand, test), at);
        }
        if (!(operand instanceof Operand.Call call)) {
            return Prefilter.TRUE;
        }
        Operand left = call.arguments().get(0);
        Operand right = call.arguments().get(call.arguments().size() - 1);
        // A path that is only shifted keeps its own scale, which the clause's shortcut reads too.
        Operation operation = call.operation();
        if (operation == Operation.DISTANCE) {
            return near(call.arguments(), allowed, at);
        } else if (operation == Operation.DIVIDE && isDistanceIn(left, right)) {
            return confine(left, () -> allowed.get().times(span(right)), at);
        } else if (operation == Operation.MULTIPLY && isDistanceIn(left, right)) {
            return confine(left, () -> allowed.get().dividedBy(span(right)), at);
        } else if (operation == Operation.ABS && allowed.get().low() <= 0) {
            return confine(left, () -> symmetric(allowed.get()), at);
        } else if (operation == Operation.ADD && Rearrangement.isConstant(left)) {
            return confine(right, () -> allowed.get().minus(span(left)), at);
        } else if (operation == Operation.ADD && Rearrangement.isConstant(right)) {
            return confine(left, () -> allowed.get().minus(span(right)), at);
        } else if (operation == Operation.SUBTRACT && Rearrangement.isConstant(left)) {
            return confine(right, () -> span(left).minus(allowed.get()), at);
        } else if (operation == Operation.SUBTRACT && Rearrangement.isConstant(right)) {
            return confine(left, () -> allowed.get().plus(span(right)), at);
        }
        return operation.isArithmetic() || operation == Operation.ABS
                ? new Rearrangement(at, this::span).confine(operand, allowed.get())
                : Prefilter.TRUE;
    }

    /** Returns whether the two are a distance and the factor that gives it another unit. */
    private static boolean isDistanceIn(Operand distance, Operand unit) {
        return distance instanceof Operand.Call call
                && call.operation() == Operation.DISTANCE
                && unit instanceof Operand.Decimal factor
                && factor.number().doubleValue() > Double.MIN_NORMAL;
    }

    private static Span symmetric(Span magnitudes) {
        return magnitudes.isEmpty() ? Span.EMPTY : new Span(-magnitudes.high(), magnitudes.high());
    }

    private Prefilter near(List<Operand> arguments, Supplier<Span> allowed, Path at) {
        int moving = arguments.get(0) instanceof Operand.Values ? 0 : 2;
        if (!(arguments.get(moving) instanceof Operand.Values latitude
                && arguments.get(moving + 1) instanceof Operand.Values longitude)) {
            return Prefilter.TRUE;
        }
        Span metres = allowed.get();
        if (metres.high() == Double.POSITIVE_INFINITY) {
            return Prefilter.TRUE;
        }
        GeoBox centre = box(arguments.get(2 - moving), arguments.get(3 - moving));
        return centre == null || metres.high() < 0
                ? Prefilter.FALSE
                : Places.pointIn(latitude.path().from(at), longitude.path().from(at), centre.widened(metres.high()));
    }

    private Prefilter inside(List<Operand> arguments, Path at) {
        if (arguments.get(2) instanceof Operand.Values areas) {
            GeoBox point = box(arguments.get(0), arguments.get(1));
            return point == null
                    ? Prefilter.FALSE
                    : Places.areaTouching(areas.path().from(at), point.widened(0));
        } else if (arguments.get(0) instanceof Operand.Values latitude
                && arguments.get(1) instanceof Operand.Values longitude
                && arguments.get(2) instanceof Operand.Variable variable) {
            Set<Object> areas = region.values(variable.name());
            return areas == null
                    ? Prefilter.TRUE
                    : Prefilter.any(areas.stream()
                            .flatMap(text ->
                                    Stream.ofNullable(gates.valueOf(text).area()))
                            .flatMap(area -> area.boxes().stream())
                            .map(box -> Places.pointIn(
                                    latitude.path().from(at), longitude.path().from(at), box))
                            .toList());
        }
        return Prefilter.TRUE;
    }

    /** Returns where a point may be, or null if nowhere on the globe. */
    private @Nullable GeoBox box(Operand latitude, Operand longitude) {
        Span north = span(latitude).and(new Span(-90, 90));
        Span east = span(longitude);
        return north.isEmpty() || east.isEmpty()
                ? null
                : new GeoBox(north.low(), north.high(), east.low(), east.high());
    }

    /** Returns where the operand's values lie, read as numbers. */
    private Span span(Operand operand) {
        return Span.of(operand, this::span);
    }

    private Span span(String variable) {
        if (Offsets.placeOf(variable) >= 0) {
            return Span.of(offsets[offsetsAt + Offsets.placeOf(variable)]);
        } else if (region.isNumber(variable)) {
            return region.span(variable);
        }
        Set<Object> values = region.values(variable);
        return values == null
                ? Span.ALL
                : values.stream()
                        .flatMap(value -> Stream.ofNullable(gates.valueOf(value).decimal()))
                        .map(number -> Span.of(number.doubleValue()))
                        .reduce(Span.EMPTY, Span::or);
    }
}
