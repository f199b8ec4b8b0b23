package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.terms.TermExtractor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Moves a subscription's own constants out of its arithmetic and into the bound, so that what is left can be shared:
 * {@code price * 1.1 > 22} is about {@code price > 20}, and {@code a > b + 5} about {@code a - b > 5}.
 *
 * <p>Only about, since decimals are rounded too. So bounds are rounded outward, and a number that lies too near one is
 * left to the condition itself. So are the numbers that an {@link TermExtractor.Estimate} cannot vouch for.
 */
public final class Rearrangement {
    private static final TermExtractor.Scale ESTIMATE = new TermExtractor.Estimate();
    private static final Operand ZERO = new Operand.Decimal(BigDecimal.ZERO);
    private static final Operand ONE = new Operand.Decimal(BigDecimal.ONE);
    private static final Span NOUGHT = Span.of(0);
    private static final Span UNIT = new Span(1, 1);
    private static final Span HALF = new Span(0.5, 0.5);

    /** A factor between this and its inverse takes no estimate anywhere near the ends of a double's range. */
    private static final double LEAST_FACTOR = 1e-30;

    /** No estimate, times such a factor, is this near to zero without being it. */
    private static final double NEARLY_ZERO = 1e-300;

    private static final int MOST_ALTERNATIVES = 16;

    private final Path context;
    private final Function<Operand, Span> spans;

    /** An operand that reads the message, with the constant that multiplies it. */
    private record Scaled(Operand operand, Span factor) {}

    /** The terms of a sum: those that read the message, by their sign, and the others. */
    private record Sum(List<Operand> added, List<Operand> subtracted, List<Operand> constants) {
        int size() {
            return added.size() + subtracted.size();
        }
    }

    /** Takes where the values lie of an operand that does not read the message. */
    public Rearrangement(Path context, Function<Operand, Span> spans) {
        this.context = context;
        this.spans = spans;
    }

    static Rearrangement ofLiterals(Path context) {
        return new Rearrangement(context, operand -> Span.of(operand, leaf -> Span.ALL));
    }

    /** Returns what a message has whenever the condition holds, or null if it has no constant to move. */
    @Nullable
    Prefilter implied(Condition condition) {
        if (condition instanceof Condition.Compared compared) {
            List<Prefilter> parts = new ArrayList<>(2);
            for (Comparison each : compared.comparisons()) {
                Operand difference = difference(compared.subject(), each);
                if (difference != null && hasOwnConstant(difference, true)) {
                    parts.add(confine(difference, NOUGHT.metBy(each.relation())));
                }
            }
            return parts.isEmpty() ? null : Prefilters.allOf(parts);
        }
        Condition.Computed computed = (Condition.Computed) condition;
        Operand operand = computed.operand();
        if (computed.test() instanceof ValueTest.NumberRange range) {
            Operand number = asNumber(operand, range.reading());
            Span span = Span.of(range.interval());
            return number != null && hasOwnConstant(number, isAtZero(span)) ? confine(number, span) : null;
        } else if (computed.test() instanceof ValueTest.NumberIn in
                && in.numbers().size() <= MOST_ALTERNATIVES) {
            Operand number = asNumber(operand, in.reading());
            return number == null || !hasOwnConstant(number, false)
                    ? null
                    : Prefilter.any(in.numbers().stream()
                            .map(each -> confine(number, Span.of(each.doubleValue())))
                            .toList());
        }
        return null;
    }

    /**
     * Returns what a message has whenever it has what is {@linkplain #implied implied} and fails the condition all the
     * same. One that lacks it needs no residual condition.
     */
    Prefilter doubted(Condition condition) {
        List<Prefilter> parts = new ArrayList<>(2);
        if (condition instanceof Condition.Compared compared) {
            for (Comparison each : compared.comparisons()) {
                Operand difference = difference(compared.subject(), each);
                parts.add(
                        difference == null || each.relation() == Relation.EQUAL || !hasOwnConstant(difference, true)
                                ? Prefilter.TRUE
                                : confine(
                                        difference, NOUGHT.metBy(each.relation().swapped())));
            }
        } else if (condition instanceof Condition.Computed computed
                && computed.test() instanceof ValueTest.NumberRange range) {
            Operand number = Objects.requireNonNull(asNumber(computed.operand(), range.reading()));
            Interval<BigDecimal> interval = range.interval();
            if (interval.low() != null) {
                parts.add(confine(number, Span.of(Interval.of(Relation.AT_MOST, interval.low()))));
            }
            if (interval.high() != null) {
                parts.add(confine(number, Span.of(Interval.of(Relation.AT_LEAST, interval.high()))));
            }
        }
        return parts.isEmpty() ? Prefilter.TRUE : Prefilter.any(parts);
    }

    /** Returns the subject less the other side, if they are compared as numbers. */
    public static @Nullable Operand difference(Operand subject, Comparison comparison) {
        boolean times = comparison.reading() == Comparison.Reading.TIME;
        NumberReading reading = times ? NumberReading.TIME : NumberReading.DECIMAL;
        Operand left = asNumber(subject, reading);
        Operand right = asNumber(comparison.other(), reading);
        return left == null || right == null || !(times || comparison.reading() == Comparison.Reading.NUMBER)
                ? null
                : call(Operation.SUBTRACT, left, right);
    }

    /** Returns what a message has if the operand, which is arithmetic, gives a number in the span. */
    public Prefilter confine(Operand operand, Span span) {
        Sum sum = sumOf(operand);
        Span rest = span;
        for (Operand constant : sum.constants()) {
            rest = rest.minus(spans.apply(constant));
        }
        if (sum.size() == 1) {
            boolean negative = sum.added().isEmpty();
            return confineTerm((negative ? sum.subtracted() : sum.added()).get(0), negative ? rest.negated() : rest);
        } else if (isRatio(sum) && isAtZero(span)) {
            return confineRatio(sum, span);
        }
        Operand whole = sum.added().isEmpty() ? ZERO : sum.added().get(0);
        for (int i = 1; i < sum.added().size(); i++) {
            whole = call(Operation.ADD, whole, sum.added().get(i));
        }
        for (Operand term : sum.subtracted()) {
            whole = call(Operation.SUBTRACT, whole, term);
        }
        return sum.size() == 0 ? Prefilter.TRUE : estimate(whole, rest);
    }

    private Prefilter confineTerm(Operand term, Span span) {
        Scaled scaled = scaled(term);
        if (!isModerate(scaled.factor())) {
            return scaled.factor().isEmpty() ? Prefilter.FALSE : Prefilter.TRUE;
        } else if (scaled.operand() != term) {
            return confine(scaled.operand(), span.dividedBy(scaled.factor()));
        } else if (!is(term, Operation.ABS) || !hasOwnConstant(argument(term, 0), false)) {
            return estimate(term, span);
        } else if (span.low() <= 0) {
            return confine(argument(term, 0), new Span(-span.high(), span.high()));
        }
        return Prefilter.any(List.of(confine(argument(term, 0), span), confine(argument(term, 0), span.negated())));
    }

    /**
     * With {@code a + k * b} on one side of zero, {@code a / abs(b)} is on that side of {@code -k} or of {@code k}, by
     * the sign of {@code b}. Each divisor here is zero, and so gives no value, for one of the signs.
     */
    private Prefilter confineRatio(Sum sum, Span span) {
        List<Scaled> terms = new ArrayList<>(2);
        sum.added().forEach(term -> terms.add(scaled(term)));
        sum.subtracted().forEach(term -> terms.add(scaled(term)));
        Span first = sum.added().isEmpty()
                ? terms.get(0).factor().negated()
                : terms.get(0).factor();
        Span second = sum.subtracted().isEmpty()
                ? terms.get(1).factor()
                : terms.get(1).factor().negated();
        if (!isModerate(first) || !isModerate(second)) {
            return Prefilter.TRUE;
        }
        Operand a = terms.get(0).operand();
        Operand b = terms.get(1).operand();
        Operand size = new Operand.Call(Operation.ABS, List.of(b));
        Span side = (first.low() > 0 ? span : span.negated()).or(NOUGHT);
        Span k = second.dividedBy(first);
        return Prefilter.any(List.of(
                estimate(call(Operation.DIVIDE, a, call(Operation.ADD, size, b)), half(side.minus(k))),
                estimate(call(Operation.DIVIDE, a, call(Operation.SUBTRACT, size, b)), half(side.plus(k))),
                Prefilter.all(List.of(estimate(b, NOUGHT), estimate(a, side)))));
    }

    private static Span half(Span span) {
        return span.times(HALF);
    }

    /** Adding zero asks for exactly one number, as the operators that were taken away did. */
    private Prefilter estimate(Operand operand, Span span) {
        if (span.isEmpty()) {
            return Prefilter.FALSE;
        } else if (span.equals(Span.ALL) || !Formulas.areShareable(List.of(operand))) {
            return Prefilter.TRUE;
        }
        boolean arithmetic =
                operand instanceof Operand.Call call && call.operation().isArithmetic();
        return Formulas.on(
                arithmetic ? operand : call(Operation.ADD, operand, ZERO),
                context,
                new Prefilter.Range(Path.HERE, ESTIMATE, span.low(), span.high(), false));
    }

    /**
     * Returns whether {@link #confine} would move a constant in which subscriptions are likely to differ. A power of
     * ten as a factor is none, but a change of units: left where it is, it keeps the range exact.
     */
    public static boolean hasOwnConstant(Operand operand, boolean againstZero) {
        Sum sum = sumOf(operand);
        List<Operand> terms = new ArrayList<>(sum.added());
        terms.addAll(sum.subtracted());
        if (terms.isEmpty() || !sum.constants().isEmpty()) {
            return !terms.isEmpty();
        }
        List<Operand> factors = new ArrayList<>(1);
        List<Operand> rest =
                terms.stream().map(term -> withoutFactors(term, factors)).toList();
        boolean own = factors.stream().anyMatch(factor -> !isPowerOfTen(factor));
        if (terms.size() > 1) {
            return own && againstZero && terms.size() == 2;
        }
        Operand inner = is(rest.get(0), Operation.ABS) ? argument(rest.get(0), 0) : rest.get(0);
        return own || (inner != terms.get(0) && hasOwnConstant(inner, false));
    }

    private static boolean isRatio(Sum sum) {
        List<Operand> factors = new ArrayList<>(1);
        sum.added().forEach(term -> withoutFactors(term, factors));
        sum.subtracted().forEach(term -> withoutFactors(term, factors));
        return sum.size() == 2 && sum.constants().isEmpty() && !factors.isEmpty();
    }

    private static Sum sumOf(Operand operand) {
        Sum sum = new Sum(new ArrayList<>(2), new ArrayList<>(1), new ArrayList<>(1));
        addTerms(operand, false, sum);
        return sum;
    }

    private static void addTerms(Operand operand, boolean negative, Sum sum) {
        if (isConstant(operand)) {
            sum.constants().add(negative ? call(Operation.SUBTRACT, ZERO, operand) : operand);
        } else if (is(operand, Operation.ADD) || is(operand, Operation.SUBTRACT)) {
            addTerms(argument(operand, 0), negative, sum);
            addTerms(argument(operand, 1), negative != is(operand, Operation.SUBTRACT), sum);
        } else {
            (negative ? sum.subtracted() : sum.added()).add(operand);
        }
    }

    private Scaled scaled(Operand term) {
        List<Operand> factors = new ArrayList<>(1);
        Operand rest = withoutFactors(term, factors);
        return new Scaled(rest, factors.stream().map(spans).reduce(UNIT, Span::times));
    }

    /** Takes a term that reads the message, and returns that very object if it has no constant factor. */
    private static Operand withoutFactors(Operand term, List<Operand> factors) {
        boolean divides = is(term, Operation.DIVIDE);
        if (!divides && !is(term, Operation.MULTIPLY)) {
            return term;
        }
        Operand left = argument(term, 0);
        Operand right = argument(term, 1);
        if (isConstant(right)) {
            factors.add(divides ? call(Operation.DIVIDE, ONE, right) : right);
            return withoutFactors(left, factors);
        } else if (isConstant(left)) {
            if (divides && left.equals(ONE)) {
                return term;
            }
            factors.add(left);
            return divides ? call(Operation.DIVIDE, ONE, right) : withoutFactors(right, factors);
        }
        Operand first = withoutFactors(left, factors);
        Operand second = divides ? right : withoutFactors(right, factors);
        return first == left && second == right ? term : call(((Operand.Call) term).operation(), first, second);
    }

    /** Returns an operand whose number is the quantity that this one is read as, or null if there is none. */
    private static @Nullable Operand asNumber(Operand operand, NumberReading reading) {
        if (reading == NumberReading.TIME && is(operand, Operation.EPOCH)) {
            Operand seconds = argument(operand, 0);
            Operand thousand = new Operand.Decimal(BigDecimal.valueOf(1_000));
            return is(seconds, Operation.ADD)
                    ? call(
                            Operation.ADD,
                            call(Operation.MULTIPLY, argument(seconds, 0), thousand),
                            call(Operation.MULTIPLY, argument(seconds, 1), thousand))
                    : call(Operation.MULTIPLY, seconds, thousand);
        } else if (reading == NumberReading.TIME) {
            return is(operand, Operation.EPOCH_MS) ? argument(operand, 0) : null;
        }
        return reading == NumberReading.DECIMAL ? operand : null;
    }

    /** Returns whether it is the same for every message. */
    public static boolean isConstant(Operand operand) {
        return operand instanceof Operand.Call call
                ? call.arguments().stream().allMatch(Rearrangement::isConstant)
                : operand instanceof Operand.Decimal || operand instanceof Operand.Variable;
    }

    private static boolean isPowerOfTen(Operand factor) {
        return is(factor, Operation.DIVIDE)
                ? isPowerOfTen(argument(factor, 0)) && isPowerOfTen(argument(factor, 1))
                : factor instanceof Operand.Decimal decimal
                        && decimal.number().stripTrailingZeros().unscaledValue().equals(BigInteger.ONE);
    }

    private static boolean isModerate(Span factor) {
        Span size = factor.magnitude();
        return !factor.isEmpty() && size.low() >= LEAST_FACTOR && size.high() <= 1 / LEAST_FACTOR;
    }

    private static boolean isAtZero(Span span) {
        return (Double.isInfinite(span.low()) ? span.low() < 0 : Math.abs(span.low()) < NEARLY_ZERO)
                && (Double.isInfinite(span.high()) ? span.high() > 0 : Math.abs(span.high()) < NEARLY_ZERO);
    }

    private static boolean is(Operand operand, Operation operation) {
        return operand instanceof Operand.Call call && call.operation() == operation;
    }

    private static Operand argument(Operand call, int position) {
        return ((Operand.Call) call).arguments().get(position);
    }

    private static Operand call(Operation operation, Operand left, Operand right) {
        return new Operand.Call(operation, List.of(left, right));
    }
}
