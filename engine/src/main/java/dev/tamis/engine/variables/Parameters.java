package dev.tamis.engine.variables;

import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.table.Weighed;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's own constants, which its condition reads as {@code $name} in place of the context. They are
 * immutable, and equal if their JSON is.
 */
public final class Parameters implements Weighed {
    public static final Parameters NONE = new Parameters("{}", Map.of());

    private final String json;
    private final Map<String, Datum> byName;

    private Parameters(String json, Map<String, Datum> byName) {
        this.json = json;
        this.byName = byName;
    }

    /**
     * Takes a JSON object on one line.
     *
     * @throws MalformedInput if it is over a limit
     */
    public static Parameters parse(String json) {
        return new Parameters(json, data(ContextJson.parse(json)));
    }

    /**
     * Returns these with more, given as plain Java values, each in place of any earlier one of its name.
     *
     * @throws IllegalArgumentException if a value has no form in JSON, or is over a limit
     */
    public Parameters with(Map<String, ? extends @Nullable Object> values) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        byName.forEach((name, datum) -> all.put(name, datum.json()));
        values.forEach((name, value) -> all.put(name, value == null ? null : JsonValues.copy(value, 0)));
        return new Parameters(ContextJson.write(all), data(all));
    }

    /** Returns null if there is no such parameter. One that holds JSON's {@code null} is there, and has no value. */
    public @Nullable Datum find(String name) {
        return byName.get(name);
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Returns them as a JSON object on one line. */
    public String json() {
        return json;
    }

    @Override
    public long heapBytes() {
        return 2L * json.length()
                + byName.values().stream().mapToLong(Datum::bytes).sum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Parameters that && json.equals(that.json);
    }

    @Override
    public int hashCode() {
        return json.hashCode();
    }

    @Override
    public String toString() {
        return json;
    }

    private static Map<String, Datum> data(Map<String, @Nullable Object> values) {
        Map<String, Datum> data = new LinkedHashMap<>();
        values.forEach((name, value) -> data.put(name, new Datum(value)));
        return data;
    }
}
