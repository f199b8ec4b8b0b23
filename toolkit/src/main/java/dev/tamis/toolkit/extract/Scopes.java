package dev.tamis.toolkit.extract;

import dev.tamis.toolkit.markup.XmlBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.xml.stream.XMLStreamReader;

/** The namespaces in scope at the open elements. They are written as Saxon does: by prefix, and none twice. */
final class Scopes {
    private record Scope(int depth, SortedMap<String, String> bindings) {}

    private final Deque<Scope> scopes = new ArrayDeque<>();
    private Scope current = new Scope(0, new TreeMap<>());

    void open(XMLStreamReader element, int depth) {
        int count = element.getNamespaceCount();
        if (count > 0) {
            SortedMap<String, String> bindings = new TreeMap<>(current.bindings());
            for (int i = 0; i < count; i++) {
                bindings.put(
                        Objects.requireNonNullElse(element.getNamespacePrefix(i), ""),
                        Objects.requireNonNullElse(element.getNamespaceURI(i), ""));
            }
            scopes.push(current);
            current = new Scope(depth, bindings);
        }
    }

    void close(int depth) {
        if (current.depth() == depth) {
            current = scopes.pop();
        }
    }

    /** Declares all that the current element needs to stand alone. */
    void declareAll(XmlBuffer out) {
        declare(Map.of(), out);
    }

    /** Declares what the element at this depth changes. */
    void declareNew(int depth, XmlBuffer out) {
        if (current.depth() == depth) {
            declare(scopes.element().bindings(), out);
        }
    }

    private void declare(Map<String, String> declared, XmlBuffer out) {
        current.bindings().forEach((prefix, uri) -> {
            if (!uri.equals(declared.getOrDefault(prefix, "")) && (prefix.isEmpty() || !uri.isEmpty())) {
                out.namespace(prefix, uri);
            }
        });
    }
}
