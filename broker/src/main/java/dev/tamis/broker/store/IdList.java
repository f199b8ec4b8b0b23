package dev.tamis.broker.store;

import java.util.Arrays;
import java.util.List;

/**
 * A condition in SQL that a column has one of some ids, with its values. It comes in few shapes, since parsing a statement
 * costs more than running it: a range where the ids leave none out, and otherwise a list padded to a power of two.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record IdList(String condition, Object[] values) {
    /** Takes at least one id, each once and in ascending order. */
    public static IdList of(String column, List<Long> ids) {
        int last = ids.size() - 1;
        if (ids.get(last) - ids.get(0) == last) {
            return new IdList(column + " BETWEEN ? AND ?", new Object[] {ids.get(0), ids.get(last)});
        }
        Object[] values = new Object[2 * Integer.highestOneBit(last)];
        Arrays.setAll(values, i -> ids.get(Math.min(i, last)));
        return new IdList(column + " IN (?" + ", ?".repeat(values.length - 1) + ")", values);
    }
}
