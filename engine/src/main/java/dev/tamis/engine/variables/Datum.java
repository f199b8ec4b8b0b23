package dev.tamis.engine.variables;

import dev.tamis.engine.read.PlainJson;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one variable holds: any JSON value. It is immutable, and remembers what conditions have made of it. */
public final class Datum {
    public static final Datum UNSET = new Datum(null);

    /** A list is put to a few uses at most. Beyond this many, the oldest is forgotten. */
    private static final int MAX_DERIVED = 8;

    private final @Nullable Object json;
    private final List<Object> values;
    private final List<Object> items;
    private final long bytes;

    /** It can be far larger than the values, as regular expressions are, so it is kept only while the heap has room. */
    private volatile @Nullable SoftReference<List<Map.Entry<Object, Object>>> derived;

    /** Takes a value as {@link JsonValues} leaves it. */
    Datum(@Nullable Object json) {
        List<Object> found = new ArrayList<>();
        addItems(json, found);
        this.json = json;
        boolean plain = found.stream().noneMatch(Map.class::isInstance);
        values = found.stream().filter(item -> !(item instanceof Map)).toList();
        items = plain
                ? values
                : found.stream()
                        .map(item -> item instanceof Map ? PlainJson.write(item) : item)
                        .toList();
        bytes = JsonValues.bytes(json);
    }

    /** Returns its strings, {@code BigDecimal}s and booleans, stepping through arrays. An object gives none. */
    public List<Object> values() {
        return values;
    }

    /** Returns its values, and among them each object as its JSON text. */
    public List<Object> items() {
        return items;
    }

    /** Returns whether it is a value or an array, even an empty one. */
    public boolean isAssigned() {
        return json != null && !(json instanceof Map);
    }

    /** Returns about how long it would be if it were written out in a condition. */
    public long characters() {
        return JsonValues.characters(json);
    }

    /** Returns what the function makes of the values. Equal keys must stand for the same function. */
    @SuppressWarnings("unchecked")
    public <T> T derive(Object key, Function<List<Object>, T> function) {
        if (items.isEmpty()) {
            return function.apply(values);
        }
        var kept = derived;
        List<Map.Entry<Object, Object>> known = Objects.requireNonNullElse(kept == null ? null : kept.get(), List.of());
        for (Map.Entry<Object, Object> entry : known) {
            if (entry.getKey().equals(key)) {
                return (T) entry.getValue();
            }
        }
        T made = function.apply(values);
        List<Map.Entry<Object, Object>> more = new ArrayList<>(known.size() + 1);
        more.addAll(known.subList(known.size() < MAX_DERIVED ? 0 : 1, known.size()));
        more.add(Map.entry(key, made));
        derived = new SoftReference<>(more);
        return made;
    }

    @Nullable
    Object json() {
        return json;
    }

    /** Returns a generous estimate of the memory that it takes. */
    public long bytes() {
        return bytes;
    }

    private static void addItems(@Nullable Object json, List<Object> items) {
        if (json instanceof List<?> array) {
            array.forEach(item -> addItems(item, items));
        } else if (json != null) {
            items.add(json);
        }
    }
}
