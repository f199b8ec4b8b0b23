package dev.tamis.engine.value;

import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.geo.Globe;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filter language's operators and functions. */
public final class Operations {
    /** Sums and products are exact up to this many digits, which bounds what {@code 1e999999 + 1} can cost. */
    public static final MathContext WIDE = new MathContext(1_000, RoundingMode.HALF_EVEN);

    /** The key under which a variable's areas stay read. */
    private static final Object AS_AREAS = new Object();

    private Operations() {}

    /** Applies an operation to one value for each argument, and returns null where it has no result. */
    public static @Nullable Value apply(Operation operation, List<Value> arguments) {
        Value first = arguments.get(0);
        return switch (operation) {
            case LOWER -> first.withText(first.text(TextReading.LOWER));
            case UPPER -> first.withText(first.text(TextReading.UPPER));
            case TEXT -> first.withText(first.text(TextReading.TEXT));
            case PROSE -> first.withText(first.text(TextReading.PROSE));
            case EPOCH -> time(first.secondsAsMillis());
            case EPOCH_MS -> time(first.decimal());
            case LENGTH ->
                Value.of(BigDecimal.valueOf(
                        first.text(TextReading.TEXT).codePoints().count()));
            case ABS -> magnitude(first.decimal());
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER ->
                number(calculate(operation, first.decimal(), arguments.get(1).decimal()));
            case DISTANCE -> distance(arguments);
            case XPATH -> throw new IllegalArgumentException("XPath's functions take all values at once");
            case INSIDE -> inside(first.decimalKey(), arguments.get(1).decimalKey(), arguments.get(2));
        };
    }

    /** Applies an operation to all the values of its arguments. */
    public static List<Value> applyToAll(Operation operation, List<List<Value>> arguments) {
        if (operation == Operation.XPATH) {
            return XPathFunction.apply(arguments);
        }
        int last = arguments.size() - 1;
        boolean takesEach = last == 0 || operation == Operation.INSIDE;
        Value[] chosen = new Value[arguments.size()];
        for (int i = 0; i <= last; i++) {
            if (arguments.get(i).size() == 1) {
                chosen[i] = arguments.get(i).get(0);
            } else if (i < last || !takesEach) {
                return List.of();
            }
        }
        List<Value> results = new ArrayList<>(1);
        for (Value value : arguments.get(last)) {
            chosen[last] = value;
            Value result = apply(operation, Arrays.asList(chosen));
            if (result != null) {
                results.add(result);
            }
        }
        return results;
    }

    /** Returns the values of a text, a number, a time, a variable or a parameter. */
    public static List<Value> literal(Operand literal, Now now, Context context, int maxNumberLength) {
        if (literal instanceof Operand.Decimal decimal) {
            return List.of(Value.of(decimal.number()));
        } else if (literal instanceof Operand.Time time) {
            return List.of(Value.ofTime(time.fromNow() ? now.millis().add(time.millis()) : time.millis()));
        } else if (literal instanceof Operand.Variable variable) {
            return Value.ofVariable(context.get(variable.name()).values(), maxNumberLength);
        } else if (literal instanceof Operand.FixedArea fixed) {
            return List.of(Value.of(fixed.area()));
        } else if (literal instanceof Operand.Constants constants) {
            return Value.ofVariable(constants.values(), maxNumberLength);
        }
        return List.of(
                Value.of(((Operand.Text) literal).text(), maxNumberLength).as(Value.Sort.TEXT));
    }

    /** Returns the areas in a variable, which are read once for each update. */
    public static List<Value> areas(Operand.Variable variable, Context context) {
        Datum datum = context.get(variable.name());
        List<Area> areas = datum.derive(
                AS_AREAS,
                values -> datum.items().stream()
                        .flatMap(item -> Stream.ofNullable(Area.parse(item.toString())))
                        .toList());
        return areas.stream().map(Value::of).toList();
    }

    /** Returns each value as its node's path. One that names no node equals only the same text, and never a path. */
    public static List<Value> nodes(List<Value> values, TextForm.Nodes tree) {
        return values.stream()
                .map(value -> {
                    String path = value.text(tree);
                    return value.withText(path.isEmpty() ? "/" + value.text(TextReading.TEXT) : path);
                })
                .toList();
    }

    /** Applies an operator, and returns null where it has no result. */
    public static @Nullable BigDecimal calculate(
            Operation operator, @Nullable BigDecimal left, @Nullable BigDecimal right) {
        if (left == null || right == null) {
            return null;
        }
        BigDecimal result = switch (operator) {
            case ADD -> left.add(right, WIDE);
            case SUBTRACT -> left.subtract(right, WIDE);
            case MULTIPLY -> left.multiply(right, WIDE);
            case DIVIDE -> quotient(left, right);
            case REMAINDER -> remainder(left, right);
            default -> throw new IllegalArgumentException(operator + " is no operator");
        };
        return result == null || !Decimals.isInRange(result) ? null : result;
    }

    private static @Nullable Value time(@Nullable BigDecimal millis) {
        return millis == null ? null : Value.ofTime(millis);
    }

    private static @Nullable Value magnitude(@Nullable BigDecimal number) {
        return number == null ? null : Value.of(number.abs());
    }

    private static @Nullable BigDecimal quotient(BigDecimal left, BigDecimal right) {
        return right.signum() == 0 ? null : left.divide(right, MathContext.DECIMAL128);
    }

    /** Is exact without ever forming the quotient, which for {@code 1e999999999 % 7} would not fit in memory. */
    private static @Nullable BigDecimal remainder(BigDecimal left, BigDecimal right) {
        if (right.signum() == 0) {
            return null;
        }
        if (left.abs().compareTo(right.abs()) < 0) {
            return left;
        }
        int scale = Math.max(left.scale(), right.scale());
        BigInteger modulus = right.abs().setScale(scale).unscaledValue();
        BigInteger shift = BigInteger.TEN.modPow(BigInteger.valueOf((long) scale - left.scale()), modulus);
        BigInteger rest = left.unscaledValue().abs().multiply(shift).mod(modulus);
        return new BigDecimal(left.signum() < 0 ? rest.negate() : rest, scale);
    }

    private static @Nullable Value distance(List<Value> arguments) {
        double metres = Globe.distance(
                arguments.get(0).decimalKey(),
                arguments.get(1).decimalKey(),
                arguments.get(2).decimalKey(),
                arguments.get(3).decimalKey());
        return Double.isNaN(metres) ? null : Value.of(BigDecimal.valueOf(metres));
    }

    private static @Nullable Value inside(double latitude, double longitude, Value candidate) {
        Area area = Math.abs(latitude) <= 90 && Double.isFinite(longitude) ? candidate.area() : null;
        return area != null && area.holds(latitude, longitude) ? candidate : null;
    }

    private static @Nullable Value number(@Nullable BigDecimal result) {
        return result == null ? null : Value.of(result);
    }
}
