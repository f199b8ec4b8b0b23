package dev.tamis.broker.log;

import dev.tamis.broker.json.Json;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message's topics and headers as columns: a JSON array and a JSON object of strings, or null for none. */
final class Labels {
    private Labels() {}

    static @Nullable String topicsColumn(Set<String> topics) {
        return topics.isEmpty() ? null : Json.text(topics);
    }

    static @Nullable String headersColumn(Map<String, String> headers) {
        return headers.isEmpty() ? null : Json.text(headers);
    }

    static Set<String> topics(@Nullable String column) {
        return column == null ? Set.of() : new LinkedHashSet<>(Json.readStrings(column));
    }

    static Map<String, String> headers(@Nullable String column) {
        return column == null ? Map.of() : Json.readStringsByKey(column);
    }
}
