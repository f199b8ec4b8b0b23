package dev.tamis.engine.variables;

import dev.tamis.engine.read.PlainJson;
import dev.tamis.engine.table.Prefetch;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's variables at one moment. It is immutable.
 *
 * <p>What changes most often is a number, so a plain one is kept as a double alone: up to 15 digits come back from it
 * exactly. An update of such a context copies one small array.
 */
public final class Context {
    public static final Context EMPTY = new Context(VariableNames.NONE, new double[0], null);

    private static final MathContext PLAIN = new MathContext(15);
    private static final int BYTES_FOR_EACH_NAME = 96;

    private static final Pattern NUMERAL = Pattern.compile("-?\\d{1,20}(?:\\.\\d{1,20})?");

    private final VariableNames names;
    /** NaN for all but a single number, or a text that is plainly one. */
    private final double[] numbers;
    /** Null, as a whole or at a position, where the number says it all. */
    private final @Nullable Datum @Nullable [] data;

    private Context(VariableNames names, double[] numbers, @Nullable Datum @Nullable [] data) {
        this.names = names;
        this.numbers = numbers;
        this.data = data;
    }

    /**
     * Returns this context after a JSON merge patch, given as plain Java values: null unsets a variable.
     *
     * @throws IllegalArgumentException if a value has no form in JSON, or is over a limit
     */
    public Context patched(Map<String, ? extends @Nullable Object> patch) {
        Context next = keepsNames(patch)
                ? new Context(names, numbers.clone(), data == null ? null : data.clone())
                : withNames(namesAfter(patch));
        for (Map.Entry<String, ? extends @Nullable Object> change : patch.entrySet()) {
            Object value = change.getValue();
            if (value instanceof Number number && isPlain(number)) {
                next.setPlain(next.names.find(change.getKey()), number.doubleValue());
            } else if (value != null) {
                Object old = value instanceof Map ? get(change.getKey()).json() : null;
                next = next.set(next.names.find(change.getKey()), JsonValues.merge(old, value, 0));
            }
        }
        return next;
    }

    public Datum get(String name) {
        int position = names.find(name);
        if (position < 0) {
            return Part.isPart(name) ? Part.in(get(Part.variable(name)), name) : Datum.UNSET;
        }
        Datum datum = datumAt(position);
        return datum != null ? datum : new Datum(decimal(numbers[position]));
    }

    /** Returns the double nearest to the variable if that is one number, perhaps as plain text, and otherwise NaN. */
    public double number(String name) {
        int position = names.find(name);
        return position < 0 ? numberOf(get(name).json()) : numbers[position];
    }

    /** Returns whether the variable is one text. */
    public boolean isText(String name) {
        int position = names.find(name);
        Datum datum = position < 0 ? get(name) : datumAt(position);
        return datum != null && datum.json() instanceof String;
    }

    /** Returns true only if the variable is the same in both. It compares no lists, so false proves nothing. */
    public boolean agreesWith(Context other, String name) {
        int here = names.find(name);
        int there = other.names.find(name);
        if (here < 0 || there < 0) {
            return Part.isPart(name) ? agreesWith(other, Part.variable(name)) : here == there;
        }
        return datumAt(here) == other.datumAt(there) && Double.compare(numbers[here], other.numbers[there]) == 0;
    }

    /** Reads its numbers into the cache, and returns one of no meaning. */
    public double touch() {
        return Prefetch.touch(numbers);
    }

    public boolean isEmpty() {
        return numbers.length == 0;
    }

    /** Returns a generous estimate of the memory that it takes. */
    public long bytes() {
        return 2L * names.characters() + (long) BYTES_FOR_EACH_NAME * numbers.length + sum(Datum::bytes);
    }

    /** Returns the most by which a variable differs, or infinity unless both have only plain numbers, of the same names. */
    public double distanceFrom(Context other) {
        if (!hasSizeOf(other)) {
            return Double.POSITIVE_INFINITY;
        }
        double most = 0;
        for (int position = 0; position < numbers.length; position++) {
            double distance = Math.abs(numbers[position] - other.numbers[position]);
            most = distance > most ? distance : most;
        }
        return most;
    }

    /** Adds up a measure of the variables that are more than a plain number. */
    public long sum(ToLongFunction<Datum> measure) {
        long sum = 0;
        for (int position = 0; data != null && position < data.length; position++) {
            Datum datum = data[position];
            sum += datum == null ? 0 : measure.applyAsLong(datum);
        }
        return sum;
    }

    /** Returns true only if both have the same {@link #bytes}. It takes no time for contexts of plain numbers. */
    public boolean hasSizeOf(Context other) {
        return names == other.names && data == null && other.data == null;
    }

    /** Returns it as a JSON object. */
    public String json() {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        names.list().forEach(name -> object.put(name, get(name).json()));
        return PlainJson.write(object);
    }

    @Override
    public String toString() {
        return json();
    }

    private boolean keepsNames(Map<String, ? extends @Nullable Object> patch) {
        for (Map.Entry<String, ? extends @Nullable Object> change : patch.entrySet()) {
            if ((change.getValue() == null) != (names.find(change.getKey()) < 0)) {
                return false;
            }
        }
        return true;
    }

    private VariableNames namesAfter(Map<String, ? extends @Nullable Object> patch) {
        Set<String> after = new LinkedHashSet<>(names.list());
        patch.forEach((name, value) -> {
            if (value == null) {
                after.remove(name);
            } else {
                after.add(name);
            }
        });
        return VariableNames.of(List.copyOf(after));
    }

    private Context withNames(VariableNames others) {
        int size = others.list().size();
        Context next = new Context(others, new double[size], data == null ? null : new Datum[size]);
        for (int position = 0; position < size; position++) {
            int old = names.find(others.list().get(position));
            if (old >= 0) {
                next.numbers[position] = numbers[old];
                if (next.data != null) {
                    next.data[position] = datumAt(old);
                }
            }
        }
        return next;
    }

    /** Changes a context that nobody else has yet. */
    private void setPlain(int position, double number) {
        numbers[position] = number + 0.0;
        if (data != null) {
            data[position] = null;
        }
    }

    /** Likewise, and returns it or the one that takes its place. */
    private Context set(int position, Object json) {
        numbers[position] = numberOf(json);
        @Nullable Datum[] all = data == null ? new Datum[numbers.length] : data;
        all[position] = new Datum(json);
        return data == null ? new Context(names, numbers, all) : this;
    }

    private static double numberOf(@Nullable Object json) {
        double number = json instanceof BigDecimal decimal
                ? decimal.doubleValue()
                : json instanceof String text && NUMERAL.matcher(text).matches()
                        ? Double.parseDouble(text)
                        : Double.NaN;
        return Double.isFinite(number) ? number : Double.NaN;
    }

    private @Nullable Datum datumAt(int position) {
        return data == null ? null : data[position];
    }

    /** Returns true only if the number comes back from its double just as it is written. */
    public static boolean isPlain(Number number) {
        if (number instanceof Double) {
            return Math.abs(number.doubleValue()) < 1e7
                    && Math.rint(number.doubleValue() * 1e8) / 1e8 == number.doubleValue();
        } else if (number instanceof Long) {
            return Math.abs(number.doubleValue()) < 1e15;
        }
        return number instanceof Integer || (number instanceof BigDecimal decimal && isPlainDecimal(decimal));
    }

    private static boolean isPlainDecimal(BigDecimal number) {
        int scale = number.scale();
        return number.precision() <= PLAIN.getPrecision()
                && (scale == 0
                        || (scale > 0
                                && scale <= 20
                                && number.stripTrailingZeros().scale() == scale));
    }

    /** Returns the {@linkplain #isPlain plain} number whose double this is. */
    public static BigDecimal decimal(double plain) {
        return plain == (long) plain
                ? BigDecimal.valueOf((long) plain)
                : new BigDecimal(plain, PLAIN).stripTrailingZeros();
    }
}
