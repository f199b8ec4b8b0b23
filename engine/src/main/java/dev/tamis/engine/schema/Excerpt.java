package dev.tamis.engine.schema;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.read.Events;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of one message that attributes can reach, to be read as a filter's paths read them. */
final class Excerpt implements Events {
    private enum Shape {
        VALUE,
        OBJECT,
        ARRAY,
        NULL
    }

    /** A member, element or XML attribute; or an item of an array. */
    private static final class Part {
        final NodeKind kind;
        final String name;
        final Shape shape;
        final List<Part> children = new ArrayList<>(0);

        /** Where its value lies: among the XML attributes if it is one, and otherwise in the text. */
        int start;

        int end;

        Part(NodeKind kind, String name, Shape shape) {
            this.kind = kind;
            this.name = name;
            this.shape = shape;
        }
    }

    private final Set<String> wanted;
    private final int numberLength;
    private final Part top = new Part(NodeKind.ELEMENT, "", Shape.OBJECT);
    private final Deque<Part> open = new ArrayDeque<>(List.of(top));
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder attributeText = new StringBuilder();
    private boolean isXml;
    private NodeKind nextKind = NodeKind.ELEMENT;
    private String nextName = "";

    /** How many of the open elements are left out. Their text still belongs to those around them. */
    private int skipped;

    /** Takes the names to keep. */
    Excerpt(Set<String> wanted, int numberLength) {
        this.wanted = wanted;
        this.numberLength = numberLength;
    }

    /** Returns each item at the path: its value, or nothing for an object. */
    List<Optional<Value>> itemsAt(Path path, Map<String, String> headers) {
        List<Optional<Value>> items = new ArrayList<>(1);
        if (path.origin() == PathOrigin.ENVELOPE) {
            headers.forEach((name, value) -> {
                if (Path.header(name).equals(path)) {
                    items.add(Optional.of(Value.of(value, numberLength)));
                }
            });
        } else {
            collect(top.children.get(0), path.steps(), 0, items);
        }
        return items;
    }

    private void collect(Part part, List<Step> steps, int taken, List<Optional<Value>> items) {
        if (part.shape == Shape.ARRAY) {
            part.children.forEach(item -> collect(item, steps, taken, items));
        } else if (taken < steps.size()) {
            Step step = steps.get(taken);
            int rank = 0;
            for (Part child : part.children) {
                if (child.kind == step.kind() && child.name.equals(step.name())) {
                    Part picked = pick(child, rank++, step.indexes());
                    if (picked != null) {
                        collect(picked, steps, taken + 1, items);
                    }
                }
            }
        } else if (part.shape != Shape.NULL) {
            items.add(part.shape == Shape.VALUE ? Optional.of(valueOf(part)) : Optional.empty());
        }
    }

    private @Nullable Part pick(Part child, int rank, List<Integer> subscripts) {
        if (isXml) {
            return subscripts.isEmpty() || subscripts.equals(List.of(rank)) ? child : null;
        }
        Part picked = child;
        for (int subscript : subscripts) {
            if (picked.shape != Shape.ARRAY || subscript >= picked.children.size()) {
                return null;
            }
            picked = picked.children.get(subscript);
        }
        return picked;
    }

    private Value valueOf(Part part) {
        String string =
                (isXml && part.kind == NodeKind.ATTRIBUTE ? attributeText : text).substring(part.start, part.end);
        return isXml ? Value.ofXml(string, numberLength) : Value.of(string, numberLength);
    }

    private Part add(Shape shape) {
        Part part = new Part(nextKind, nextName, shape);
        open.element().children.add(part);
        return part;
    }

    private boolean announce(NodeKind kind, String name) {
        nextKind = kind;
        nextName = name;
        return wanted.contains(name);
    }

    @Override
    public void begin(Format format) {
        isXml = format == Format.XML;
    }

    @Override
    public boolean startElement(String namespace, String name) {
        if (skipped > 0 || !(announce(NodeKind.ELEMENT, name) || open.size() == 1)) {
            skipped++;
            return false;
        }
        open.push(add(Shape.VALUE));
        open.element().start = text.length();
        return true;
    }

    @Override
    public boolean attribute(String namespace, String name) {
        return announce(NodeKind.ATTRIBUTE, name);
    }

    @Override
    public void attributeValue(String value) {
        Part part = add(Shape.VALUE);
        part.start = attributeText.length();
        part.end = attributeText.append(value).length();
    }

    /** The root is no attribute, so text matters only below it. */
    @Override
    public boolean wantsText() {
        return open.size() > 2;
    }

    @Override
    public void text(char[] characters, int start, int length) {
        text.append(characters, start, length);
    }

    @Override
    public void textBreak() {}

    @Override
    public void endElement() {
        if (skipped > 0) {
            skipped--;
        } else {
            open.pop().end = text.length();
        }
    }

    @Override
    public boolean key(String key) {
        return key.startsWith("@") ? announce(NodeKind.ATTRIBUTE, key.substring(1)) : announce(NodeKind.ELEMENT, key);
    }

    @Override
    public void startObject() {
        open.push(add(Shape.OBJECT));
    }

    @Override
    public void endObject() {
        open.pop();
    }

    @Override
    public void startArray() {
        open.push(add(Shape.ARRAY));
    }

    @Override
    public void endArray() {
        open.pop();
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        Part part = add(type == Scalar.NULL ? Shape.NULL : Shape.VALUE);
        part.start = text.length();
        part.end = text.append(characters, start, length).length();
    }
}
