package dev.tamis.engine.variables;

import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.PlainJson;
import dev.tamis.engine.table.Weighed;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's own constants, which its condition reads as {@code $name} in place of the context. They are
 * immutable, and equal if their JSON is.
 */
public final class Params implements Weighed {
    public static final Params NONE = new Params("{}");

    /** Evaluators keep their definition, so this is all that is kept: the text that literals would have taken. */
    private final String json;

    private Params(String json) {
        this.json = json;
    }

    /**
     * Takes a JSON object on one line.
     *
     * @throws MalformedInput if it is over a limit
     */
    public static Params parse(String json) {
        ContextJson.parse(json);
        return new Params(json);
    }

    /**
     * Returns these with more, given as plain Java values, each in place of any earlier one of its name.
     *
     * @throws IllegalArgumentException if a value has no form in JSON, or is over a limit
     */
    public Params with(Map<String, ? extends @Nullable Object> values) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(ContextJson.parse(json));
        values.forEach((name, value) -> all.put(name, value == null ? null : JsonValues.copy(value, 0)));
        return new Params(PlainJson.write(all));
    }

    /** Reads them anew. One that holds JSON's {@code null} is there, and has no value. */
    public Map<String, Datum> read() {
        if (isEmpty()) {
            return Map.of();
        }
        Map<String, Datum> data = new LinkedHashMap<>();
        ContextJson.parse(json).forEach((name, value) -> data.put(name, new Datum(value)));
        return data;
    }

    public boolean isEmpty() {
        return json.equals(NONE.json);
    }

    /** Returns them as a JSON object on one line. */
    public String json() {
        return json;
    }

    @Override
    public long heapBytes() {
        return 2L * json.length();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Params that && json.equals(that.json);
    }

    @Override
    public int hashCode() {
        return json.hashCode();
    }

    @Override
    public String toString() {
        return json;
    }
}
