package dev.tamis.engine.variables;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as plain Java values: maps, lists, strings, {@code BigDecimal}s, booleans and null. */
final class JsonValues {
    static final int MAX_DEPTH = 100;
    /** Bounds both the digits and the exponent, since XPath's decimals spell all their zeros out. */
    static final int MAX_DIGITS = 1_000;

    static final String TOO_DEEP = "a value nests deeper than the limit of " + MAX_DEPTH + " levels";
    static final String TOO_LONG = "a number is beyond the limit of 1,000 digits, or an exponent of 1,000";

    /** A value's object, with its place in a list and in a set made from that. */
    private static final int BYTES_FOR_EACH_VALUE = 96;

    private JsonValues() {}

    /** Applies a merge patch (RFC 7386) without changing either side. */
    static Object merge(@Nullable Object target, Object patch, int depth) {
        if (!(patch instanceof Map<?, ?> changes)) {
            return copy(patch, depth);
        }
        Map<Object, @Nullable Object> merged = new LinkedHashMap<>(target instanceof Map<?, ?> old ? old : Map.of());
        changes.forEach((key, change) -> {
            if (change == null) {
                merged.remove(key);
            } else {
                merged.put(name(key), merge(merged.get(key), change, deeper(depth)));
            }
        });
        return merged;
    }

    static long bytes(@Nullable Object json) {
        long bytes = BYTES_FOR_EACH_VALUE;
        if (json instanceof Map<?, ?> object) {
            for (Map.Entry<?, ?> member : object.entrySet()) {
                bytes += bytes(member.getKey()) + bytes(member.getValue());
            }
        } else if (json instanceof List<?> array) {
            bytes += array.stream().mapToLong(JsonValues::bytes).sum();
        } else if (json instanceof String text) {
            bytes += 2L * text.length();
        } else if (json instanceof BigDecimal number) {
            bytes += number.precision();
        }
        return bytes;
    }

    /** Returns about how many characters the value takes as JSON. */
    static long characters(@Nullable Object json) {
        long characters = 1;
        if (json instanceof Map<?, ?> object) {
            for (Map.Entry<?, ?> member : object.entrySet()) {
                characters += characters(member.getKey()) + characters(member.getValue());
            }
        } else if (json instanceof List<?> array) {
            characters += array.stream().mapToLong(JsonValues::characters).sum();
        } else {
            characters += String.valueOf(json).length();
        }
        return characters;
    }

    static boolean fits(BigDecimal number) {
        return number.precision() <= MAX_DIGITS && Math.abs((long) number.scale()) <= MAX_DIGITS;
    }

    static Object copy(Object value, int depth) {
        if (value instanceof Number number) {
            return decimal(number);
        } else if (value instanceof CharSequence || value instanceof Boolean) {
            return value instanceof Boolean ? value : value.toString();
        } else if (value instanceof Collection<?> items) {
            List<@Nullable Object> array = new ArrayList<>(items.size());
            items.forEach(item -> array.add(item == null ? null : copy(item, deeper(depth))));
            return array;
        } else if (value instanceof Map<?, ?> members) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            members.forEach(
                    (key, member) -> object.put(name(key), member == null ? null : copy(member, deeper(depth))));
            return object;
        }
        throw new IllegalArgumentException("a variable holds strings, numbers, booleans, collections and maps, and no "
                + value.getClass().getSimpleName());
    }

    /** A double stands for the decimal that it prints as: 0.1 is a tenth. */
    private static BigDecimal decimal(Number number) {
        if ((number instanceof Double || number instanceof Float) && !Double.isFinite(number.doubleValue())) {
            throw new IllegalArgumentException(number + " is no JSON number");
        }
        BigDecimal decimal = number instanceof BigDecimal exact ? exact : new BigDecimal(number.toString());
        if (!fits(decimal)) {
            throw new IllegalArgumentException(TOO_LONG);
        }
        return decimal;
    }

    private static String name(@Nullable Object key) {
        if (key instanceof String name) {
            return name;
        }
        throw new IllegalArgumentException("the keys of an object must be strings, and " + key + " is none");
    }

    private static int deeper(int depth) {
        if (depth >= MAX_DEPTH) {
            throw new IllegalArgumentException(TOO_DEEP);
        }
        return depth + 1;
    }
}
