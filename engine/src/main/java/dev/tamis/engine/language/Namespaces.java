package dev.tamis.engine.language;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The namespaces that an XPath expression sees: those that its subscription binds, over the predeclared ones. */
public record Namespaces(Map<String, String> bound) {
    public static final String FUNCTIONS = "http://www.w3.org/2005/xpath-functions";
    public static final String TYPES = "http://www.w3.org/2001/XMLSchema";
    private static final Map<String, String> PREDECLARED = Map.of(
            "xml",
            "http://www.w3.org/XML/1998/namespace",
            "xs",
            TYPES,
            "fn",
            FUNCTIONS,
            "map",
            FUNCTIONS + "/map",
            "array",
            FUNCTIONS + "/array",
            "math",
            FUNCTIONS + "/math");

    /** Returns every prefix that has a URI. */
    public Stream<String> prefixes() {
        return Stream.concat(PREDECLARED.keySet().stream(), bound.keySet().stream())
                .filter(prefix -> !prefix.isEmpty() && uri(prefix) != null);
    }

    /** Returns the URI of a prefix, or null if it has none. Binding a prefix to {@code ""} undeclares it. */
    public @Nullable String uri(String prefix) {
        String uri = bound.getOrDefault(prefix, PREDECLARED.get(prefix));
        return uri == null || uri.isEmpty() ? null : uri;
    }

    /** Returns the namespace of element names without a prefix: {@code ""} for none, or null for any. */
    public @Nullable String ofElements() {
        String uri = bound.getOrDefault("", "");
        return uri.equals("##any") ? null : uri;
    }
}
