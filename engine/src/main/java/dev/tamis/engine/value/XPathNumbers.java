package dev.tamis.engine.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;

/** XPath's arithmetic: exact on two decimals, and otherwise in doubles. */
final class XPathNumbers {
    /** Longer decimals are left to Saxon, which has a budget for them. */
    static final int MAX_DIGITS = 100;

    /** The standard leaves the digits of a quotient open. Saxon keeps at least so many after the point. */
    private static final int QUOTIENT_SCALE = 18;

    private static final BigDecimal HALF = new BigDecimal("0.5");

    private XPathNumbers() {}

    static Value combine(XPathFunction operator, Value left, Value right) {
        if (isDouble(left) || isDouble(right)) {
            return Value.ofDouble(combine(operator, left.asDouble(), right.asDouble()));
        }
        BigDecimal a = decimal(left);
        BigDecimal b = decimal(right);
        boolean divides = operator == XPathFunction.DIV || operator == XPathFunction.MOD;
        if (isLong(a) || isLong(b) || (divides && b.signum() == 0)) {
            return XPathFunction.undecided();
        }
        return Value.of(
                switch (operator) {
                    case PLUS -> a.add(b);
                    case TIMES -> a.multiply(b);
                    case DIV -> quotient(a.stripTrailingZeros(), b.stripTrailingZeros());
                    case MOD -> a.remainder(b);
                    case MIN -> a.min(b);
                    case MAX -> a.max(b);
                    default -> a.subtract(b);
                });
    }

    /** A rounded sum lies within a step of the true one. Whatever is added to infinity leaves it as it is. */
    static double greatestGap(double a, double b) {
        return a == Double.POSITIVE_INFINITY && a == b ? a : Math.nextUp(a) - b;
    }

    static Value adjust(XPathFunction function, Value value) {
        if (isDouble(value)) {
            double number = value.asDouble();
            return Value.ofDouble(
                    switch (function) {
                        case ABS -> Math.abs(number);
                        case FLOOR -> Math.floor(number);
                        case CEILING -> Math.ceil(number);
                        default ->
                            Math.rint(number) == number || Double.isNaN(number)
                                    ? number
                                    : Math.copySign((double) Math.round(number), number);
                    });
        }
        BigDecimal number = decimal(value);
        return Value.of(
                switch (function) {
                    case ABS -> number.abs();
                    case FLOOR -> number.setScale(0, RoundingMode.FLOOR);
                    case CEILING -> number.setScale(0, RoundingMode.CEILING);
                    default -> number.add(HALF).setScale(0, RoundingMode.FLOOR);
                });
    }

    static List<Value> aggregate(XPathFunction function, List<Value> values) {
        if (values.isEmpty()) {
            return function == XPathFunction.SUM ? List.of(Value.of(BigDecimal.ZERO)) : values;
        }
        boolean adds = function == XPathFunction.SUM || function == XPathFunction.AVG;
        Value result = values.get(0);
        for (int i = 1; i < values.size(); i++) {
            result = combine(adds ? XPathFunction.PLUS : function, result, values.get(i));
            if (result.sort() == Value.Sort.UNDECIDED) {
                return List.of(result);
            }
        }
        return List.of(
                function == XPathFunction.AVG
                        ? combine(XPathFunction.DIV, result, Value.of(BigDecimal.valueOf(values.size())))
                        : result);
    }

    private static double combine(XPathFunction operator, double a, double b) {
        return switch (operator) {
            case PLUS -> a + b;
            case MINUS -> a - b;
            case TIMES -> a * b;
            case DIV -> a / b;
            case MOD -> a % b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            // Two infinities are equal, though their difference is no number.
            default -> a == b ? 0 : a - b;
        };
    }

    private static BigDecimal quotient(BigDecimal a, BigDecimal b) {
        return a.divide(b, Math.max(QUOTIENT_SCALE, a.scale() - b.scale() + QUOTIENT_SCALE), RoundingMode.HALF_DOWN);
    }

    private static boolean isLong(BigDecimal number) {
        return number.precision() > MAX_DIGITS || Math.abs(number.scale()) > MAX_DIGITS;
    }

    private static boolean isDouble(Value number) {
        return number.sort() == Value.Sort.DOUBLE;
    }

    private static BigDecimal decimal(Value number) {
        return Objects.requireNonNull(number.decimal());
    }
}
