package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Relation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Function;

/** A closed stretch of real numbers that holds some exact decimal. Its arithmetic rounds outward. */
public record Span(double low, double high) {
    public static final Span ALL = new Span(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    public static final Span EMPTY = new Span(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    /** Takes bounds that are each within an ulp of the true one. A NaN, as of infinity less infinity, is no bound. */
    public static Span outward(double low, double high) {
        return new Span(
                Double.isNaN(low) ? Double.NEGATIVE_INFINITY : Math.nextDown(Math.nextDown(low)),
                Double.isNaN(high) ? Double.POSITIVE_INFINITY : Math.nextUp(Math.nextUp(high)));
    }

    public static Span of(double number) {
        return outward(number, number);
    }

    public static Span of(Interval<BigDecimal> interval) {
        return outward(
                interval.low() == null ? Double.NaN : interval.low().doubleValue(),
                interval.high() == null ? Double.NaN : interval.high().doubleValue());
    }

    /** Returns where an operand's values lie, read as numbers, given that for each variable in it. */
    public static Span of(Operand operand, Function<String, Span> variables) {
        if (operand instanceof Operand.Decimal decimal) {
            return of(decimal.number().doubleValue());
        } else if (operand instanceof Operand.Variable variable) {
            return variables.apply(variable.name());
        }
        if (!(operand instanceof Operand.Call call)) {
            return ALL;
        }
        Operand left = call.arguments().get(0);
        Operand right = call.arguments().get(call.arguments().size() - 1);
        return switch (call.operation()) {
            case ABS -> of(left, variables).magnitude();
            case ADD -> of(left, variables).plus(of(right, variables));
            case SUBTRACT -> of(left, variables).minus(of(right, variables));
            case MULTIPLY -> of(left, variables).times(of(right, variables));
            case DIVIDE -> of(left, variables).dividedBy(of(right, variables));
            default -> ALL;
        };
    }

    /** Rounds to a decimal that the index compares exactly. */
    public static BigDecimal shortDecimal(double number, RoundingMode rounding) {
        return new BigDecimal(number, new MathContext(15, rounding));
    }

    /** Returns an interval that holds it, given that it is not empty. */
    public Interval<BigDecimal> toInterval() {
        return new Interval<>(
                Double.isFinite(low) ? shortDecimal(low, RoundingMode.FLOOR) : null,
                true,
                Double.isFinite(high) ? shortDecimal(high, RoundingMode.CEILING) : null,
                true);
    }

    public boolean isEmpty() {
        return low > high;
    }

    public boolean isFinite() {
        return Double.isFinite(low) && Double.isFinite(high);
    }

    /** Returns the numbers that stand in the relation to one of these. */
    public Span metBy(Relation relation) {
        int order = relation.compareTo(Relation.EQUAL);
        return isEmpty() ? EMPTY : new Span(order < 0 ? ALL.low : low, order > 0 ? ALL.high : high);
    }

    public Span and(Span other) {
        return new Span(Math.max(low, other.low), Math.min(high, other.high));
    }

    public Span or(Span other) {
        return new Span(Math.min(low, other.low), Math.max(high, other.high));
    }

    public Span negated() {
        return new Span(-high, -low);
    }

    public Span magnitude() {
        return isEmpty() ? EMPTY : new Span(Math.max(0, Math.max(low, -high)), Math.max(-low, high));
    }

    public Span plus(Span other) {
        return isEmpty() || other.isEmpty() ? EMPTY : outward(low + other.low, high + other.high);
    }

    public Span minus(Span other) {
        return plus(other.negated());
    }

    public Span times(Span other) {
        if (isEmpty() || other.isEmpty()) {
            return EMPTY;
        }
        double a = low * other.low;
        double b = low * other.high;
        double c = high * other.low;
        double d = high * other.high;
        return outward(Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
    }

    public Span dividedBy(Span other) {
        if (isEmpty() || other.isEmpty()) {
            return EMPTY;
        }
        return other.low > 0 || other.high < 0 ? times(outward(1 / other.high, 1 / other.low)) : ALL;
    }
}
