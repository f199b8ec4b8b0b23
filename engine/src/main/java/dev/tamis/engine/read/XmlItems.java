package dev.tamis.engine.read;

import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a document of each element at a path, with its entities expanded and the namespaces that were in scope. An
 * item within an item is a message too, after the one that holds it; both are stretches of one copy.
 */
final class XmlItems implements Pieces {
    private final XmlParser parser;
    private final ItemPath path;
    private final ReadLimits limits;
    private final XmlCopy copy = new XmlCopy();
    private final Deque<Element> open = new ArrayDeque<>();
    private final Deque<Item> items = new ArrayDeque<>();
    private int openItems;
    private boolean ended;

    XmlItems(XmlParser parser, ItemPath path, ReadLimits limits) {
        this.parser = parser;
        this.path = path;
        this.limits = limits;
        open.push(new Element(path.start(), null, null));
    }

    @Override
    public @Nullable Piece next() {
        try {
            while (!ended && (items.isEmpty() || openItems > 0)) {
                step();
            }
        } catch (MalformedInput e) {
            ended = true;
            items.clear();
            throw e;
        }
        Item item = items.poll();
        if (item == null) {
            return null;
        }
        if (isOverLimit()) {
            throw item.position.overLimit(Limit.SIZE, limits.messageBytes());
        }
        return new Piece(copy.document(item.start, item.end, item.inherited, parser.getVersion()), item.position);
    }

    private void step() {
        if (openItems == 0) {
            copy.clear();
            parser.renewExpansionBudget();
        }
        int event = parser.next();
        if (event == START_ELEMENT) {
            startElement();
        }
        if (openItems > 0 && !isOverLimit()) {
            copy.add(parser);
        }
        if (event == END_ELEMENT) {
            Item item = open.pop().item();
            if (item != null) {
                item.end = copy.length();
                openItems--;
            }
        } else if (event == END_DOCUMENT) {
            ended = true;
            parser.close();
        }
    }

    private void startElement() {
        Element parent = open.element();
        long state = path.child(parent.state(), parser.getLocalName());
        Binding scope = parent.scope();
        for (int i = 0; i < parser.getNamespaceCount(); i++) {
            scope = new Binding(
                    Objects.requireNonNullElse(parser.getNamespacePrefix(i), ""),
                    Objects.requireNonNullElse(parser.getNamespaceURI(i), ""),
                    scope);
        }
        Item item = null;
        if (path.isItem(state) && !isOverLimit()) {
            item = new Item(parser.position(), copy.length(), inherited(scope, parser.getNamespaceCount()));
            items.add(item);
            openItems++;
        }
        open.push(new Element(state, scope, item));
    }

    /** Once it is, nothing more is copied, and the rest of the outermost item is only passed over. */
    private boolean isOverLimit() {
        return copy.length() > limits.messageBytes();
    }

    /** Returns the bindings in scope, but for the first few, which the element declares itself. */
    private static Map<String, String> inherited(@Nullable Binding scope, int own) {
        if (scope == null) {
            return Map.of();
        }
        Map<String, String> inherited = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Binding binding = scope; binding != null; binding = binding.outer()) {
            if (seen.add(binding.prefix())
                    && seen.size() > own
                    && !binding.uri().isEmpty()) {
                inherited.put(binding.prefix(), binding.uri());
            }
        }
        return inherited;
    }

    private record Binding(
            String prefix, String uri, @Nullable Binding outer) {}

    private record Element(
            long state, @Nullable Binding scope, @Nullable Item item) {}

    private static final class Item {
        final TextPosition position;
        final int start;
        final Map<String, String> inherited;
        int end;

        Item(TextPosition position, int start, Map<String, String> inherited) {
            this.position = position;
            this.start = start;
            this.inherited = inherited;
        }
    }
}
