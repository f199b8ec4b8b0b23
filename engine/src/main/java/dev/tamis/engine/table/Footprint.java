package dev.tamis.engine.table;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that an immutable tree of records keeps. It goes by reflection, so a new kind of test or operand is
 * counted without a word being written for it. An object of any other class is taken to be shared or small, unless it
 * is {@link Weighed}.
 */
public final class Footprint {
    private static final int OBJECT_BYTES = 16;
    private static final int FIELD_BYTES = 6;

    /** A place in a hash table. */
    private static final int ENTRY_BYTES = 48;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private Footprint() {}

    public static long of(@Nullable Object object) {
        if (object == null
                || object instanceof Enum
                || (object instanceof Integer small && Math.abs(small) < Byte.MAX_VALUE)) {
            return 0;
        } else if (object instanceof String text) {
            return 3 * OBJECT_BYTES + 2L * text.length();
        } else if (object instanceof Weighed weighed) {
            return weighed.heapBytes();
        } else if (object instanceof Record) {
            return ofFields(object);
        } else if (object instanceof BigDecimal number) {
            return 4L * OBJECT_BYTES + number.precision();
        } else if (object instanceof Collection<?> items) {
            return ofAll(items);
        } else if (object instanceof Map<?, ?> map) {
            return ofAll(map.keySet()) + ofAll(map.values());
        }
        return OBJECT_BYTES + (object.getClass().isArray() ? (long) Long.BYTES * Array.getLength(object) : 0);
    }

    private static long ofAll(Collection<?> items) {
        long bytes = items.isEmpty() ? 0 : OBJECT_BYTES;
        for (Object item : items) {
            bytes += (items instanceof List || items.size() <= Copies.FEW ? FIELD_BYTES : ENTRY_BYTES) + of(item);
        }
        return bytes;
    }

    private static long ofFields(Object record) {
        long bytes = OBJECT_BYTES;
        try {
            for (Field field : FIELDS.get(record.getClass())) {
                bytes += FIELD_BYTES + (field.getType().isPrimitive() ? 0 : of(field.get(record)));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return bytes;
    }
}
