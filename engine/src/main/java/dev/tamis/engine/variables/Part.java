package dev.tamis.engine.variables;

import dev.tamis.engine.read.MalformedInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A part of the JSON in a variable, as in {@code json($limits).daily[0]}. It goes by a name that no condition can spell,
 * and is otherwise a variable like any other, so every test takes it and the index follows it.
 */
public final class Part {
    public static final String INTO_JSON = "(";
    public static final String ANY_KEY = "*";
    public static final String ANY_ATTRIBUTE = "@*";

    private static final String BEFORE_STEP = "\u0001";

    private Part() {}

    public static String key(String key) {
        return "." + key;
    }

    public static String index(int index) {
        return "[" + index;
    }

    /** Returns the name of what one more step reaches. Neither may hold a control character of its own. */
    public static String name(String holder, String step) {
        return holder + BEFORE_STEP + step;
    }

    public static boolean isPart(String name) {
        return name.contains(BEFORE_STEP);
    }

    /** Returns the variable that holds it, which is itself if it is no part. */
    public static String variable(String name) {
        return isPart(name) ? name.substring(0, name.indexOf(BEFORE_STEP)) : name;
    }

    /** Returns a part, or a whole variable, as a filter has it. */
    public static String spelling(String name) {
        String spelling = "$" + variable(name);
        for (String step : steps(name)) {
            spelling = switch (step.charAt(0)) {
                case '(' -> "json(" + spelling + ")";
                case '[' -> spelling + step + "]";
                case '.' -> spelling + step;
                default -> spelling + "." + step;
            };
        }
        return spelling;
    }

    /** Finds it in its variable's value, once for each update. */
    public static Datum in(Datum variable, String name) {
        Map<String, Datum> known = variable.derive(Part.class, values -> new ConcurrentHashMap<>());
        return known.computeIfAbsent(name, unknown -> {
            List<Object> nodes = variable.items();
            for (String step : steps(name)) {
                List<Object> reached = new ArrayList<>();
                nodes.forEach(node -> take(step, node, reached));
                nodes = reached;
            }
            return nodes.isEmpty() ? Datum.UNSET : new Datum(nodes.size() == 1 ? nodes.get(0) : nodes);
        });
    }

    private static List<String> steps(String name) {
        List<String> all = List.of(name.split(BEFORE_STEP));
        return isPart(name) ? all.subList(1, all.size()) : List.of();
    }

    private static void take(String step, @Nullable Object node, List<Object> reached) {
        if (step.startsWith("[")) {
            int index = Integer.parseInt(step.substring(1));
            addIfAny(node instanceof List<?> array && index < array.size() ? array.get(index) : null, reached);
        } else if (node instanceof List<?> array) {
            array.forEach(item -> take(step, item, reached));
        } else if (step.equals(INTO_JSON)) {
            addIfAny(node instanceof String text ? parsed(text) : null, reached);
        } else if (node instanceof Map<?, ?> object) {
            object.forEach((key, member) -> {
                String wildcard = key.toString().startsWith("@") ? ANY_ATTRIBUTE : ANY_KEY;
                addIfAny(step.equals(wildcard) || step.equals(key(key.toString())) ? member : null, reached);
            });
        }
    }

    private static @Nullable Object parsed(String text) {
        try {
            return text.isBlank() ? null : ContextJson.parseValue(text);
        } catch (MalformedInput noJson) {
            return null;
        }
    }

    private static void addIfAny(@Nullable Object node, List<Object> nodes) {
        if (node != null) {
            nodes.add(node);
        }
    }
}
