package dev.tamis.connectors.feed.repair;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes tags so that they balance, and so that every prefix is declared. */
final class OpenElements {
    private static final int DEEPEST = 200;
    private static final String XMLNS = "xmlns:";
    private static final Set<String> ITEMS = Set.of("item", "entry");
    private static final Set<String> BODIES = Set.of("description", "summary", "content", "content:encoded");
    private static final Map<String, String> CUSTOMARY = Map.of(
            "atom", "http://www.w3.org/2005/Atom",
            "content", "http://purl.org/rss/1.0/modules/content/",
            "dc", "http://purl.org/dc/elements/1.1/",
            "itunes", "http://www.itunes.com/dtds/podcast-1.0.dtd",
            "media", "http://search.yahoo.com/mrss/",
            "rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#");

    private static final class Open {
        final String name;
        final int offset;
        final Set<String> prefixes = new HashSet<>();

        /** The item that it is or lies in. */
        final @Nullable Open item;

        /** The child of that item that it is or lies in. */
        final @Nullable Open field;

        /** Whether it is or lies in a summary or content, where elements are expected. */
        final boolean inBody;

        int firstChild = -1;

        Open(String name, int offset, @Nullable Open parent) {
            this.name = name;
            this.offset = offset;
            if (parent == null || parent.item == null) {
                item = isItem() ? this : null;
                field = null;
                inBody = false;
            } else {
                item = parent.item;
                field = parent.field == null ? this : parent.field;
                inBody = parent.inBody || BODIES.contains(name);
            }
        }

        boolean isItem() {
            return ITEMS.contains(name.substring(name.indexOf(':') + 1));
        }

        String endTag() {
            return "</" + name + ">";
        }
    }

    private final StringBuilder out;
    private final Escapes escapes;
    private final Set<Defect> damage;
    private final Deque<Open> open = new ArrayDeque<>();

    OpenElements(StringBuilder out, Escapes escapes, Set<Defect> damage) {
        this.out = out;
        this.escapes = escapes;
        this.damage = damage;
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    /** Returns whether the text has the end tag of the open field of an item, or of the item. */
    boolean endIn(String text) {
        Open inner = open.peek();
        return inner != null
                && Stream.of(inner.field, inner.item).anyMatch(one -> one != null && text.contains(one.endTag()));
    }

    /** Returns where the text ends the open field of an item, if it goes on to end the item too, and otherwise -1. */
    int endOfFieldIn(String text) {
        Open inner = open.element();
        if (inner.field == null || inner.item == null) {
            return -1;
        }
        int end = text.indexOf(inner.field.endTag());
        return end >= 0 && text.indexOf(inner.item.endTag(), end) >= 0 ? end : -1;
    }

    void start(String name, Map<String, String> attributes, boolean empty) {
        if (!open.isEmpty() && open.peek().isItem() && open.peek().name.equals(name)) {
            damage.add(Defect.MARKUP);
            endInnermost();
        }
        if (open.size() == DEEPEST) {
            damage.add(Defect.MARKUP);
            out.append(' ');
            return;
        }
        Map<String, String> all = new LinkedHashMap<>(attributes);
        all.entrySet()
                .removeIf(
                        one -> one.getKey().startsWith(XMLNS) && one.getValue().isEmpty());
        Open element = new Open(name, out.length(), open.peek());
        if (!open.isEmpty() && open.peek().firstChild < 0) {
            open.peek().firstChild = out.length();
        }
        all.keySet().stream()
                .filter(key -> key.startsWith(XMLNS))
                .forEach(key -> element.prefixes.add(key.substring(XMLNS.length())));
        open.push(element);
        declarePrefixOf(name, element, all);
        attributes.keySet().forEach(key -> declarePrefixOf(key, element, all));
        out.append('<').append(name);
        all.forEach((key, value) -> {
            out.append(' ').append(key).append("=\"");
            escapes.text(value);
            out.append('"');
        });
        out.append('>');
        if (empty) {
            endInnermost();
        }
    }

    /** Ends the innermost element of that name, and all within it. If there is none, the tag is dropped. */
    void end(String name) {
        if (!open.element().name.equals(name)) {
            damage.add(Defect.MARKUP);
        }
        open.stream()
                .filter(element -> element.name.equalsIgnoreCase(name))
                .findFirst()
                .ifPresent(this::endThrough);
    }

    /** Ends a document that was cut off. Its unfinished item is dropped, and will be new when it comes whole. */
    void endAll() {
        while (open.stream().anyMatch(Open::isItem)) {
            out.setLength(open.pop().offset);
        }
        while (!open.isEmpty()) {
            endInnermost();
        }
    }

    private void endThrough(Open element) {
        while (open.element().offset > element.offset) {
            endUnclosed(open.pop());
        }
        endInnermost();
    }

    /** A field without an end tag, such as a link written as in HTML, ends where the next field starts. */
    private void endUnclosed(Open element) {
        boolean early =
                element.field != null && !element.inBody && element.firstChild >= 0 && element.prefixes.isEmpty();
        out.insert(early ? element.firstChild : out.length(), element.endTag());
    }

    private void endInnermost() {
        out.append(open.pop().endTag());
    }

    private void declarePrefixOf(String name, Open element, Map<String, String> attributes) {
        String prefix = name.substring(0, Math.max(0, name.indexOf(':')));
        if (!Set.of("", "xml", "xmlns").contains(prefix)
                && open.stream().noneMatch(outer -> outer.prefixes.contains(prefix))) {
            damage.add(Defect.PREFIX);
            element.prefixes.add(prefix);
            attributes.put(XMLNS + prefix, CUSTOMARY.getOrDefault(prefix, "urn:undeclared:" + prefix));
        }
    }
}
