package dev.tamis.cli.shell;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@code NAME=VALUE} options that give variables their values. */
public final class Assignments {
    private Assignments() {}

    /** A name that is repeated gets a list, and {@code NAME=} gets null. */
    public static Map<String, @Nullable Object> read(String option, List<String> assignments) {
        Map<String, List<Object>> lists = new LinkedHashMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw new IllegalArgumentException(option + " takes NAME=VALUE, not '" + assignment + "'");
            }
            List<Object> list = lists.computeIfAbsent(parts[0], name -> new ArrayList<>());
            if (!parts[1].isEmpty()) {
                list.add(typed(parts[1]));
            }
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        lists.forEach((name, list) -> values.put(name, list.isEmpty() ? null : list.size() == 1 ? list.get(0) : list));
        return values;
    }

    /** What JSON would take for a number or a boolean is one. Anything else is text, as is whatever stands in quotes. */
    private static Object typed(String value) {
        if (value.matches("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,4})?")) {
            return new BigDecimal(value);
        } else if (value.matches("true|false")) {
            return Boolean.valueOf(value);
        }
        return value.replaceFirst("(?s)^\"(.*)\"$", "$1");
    }
}
