package dev.tamis.engine.language.xquery;

import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.xpath.Cursor;
import dev.tamis.engine.language.xpath.EmbeddedXPath.Names;
import dev.tamis.engine.language.xquery.QueryParser.Place;
import dev.tamis.engine.transform.Template;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The half of {@link QueryParser} for direct element constructors, whose names are in no namespace. */
final class Constructors {
    private static final Map<String, Character> ESCAPES =
            Map.of("&lt;", '<', "&gt;", '>', "&amp;", '&', "&quot;", '"', "&apos;", '\'', "{{", '{', "}}", '}');

    private final Cursor in;
    private final QueryParser parser;

    Constructors(Cursor in, QueryParser parser) {
        this.in = in;
        this.parser = parser;
    }

    /** Takes an element, and leaves the blanks after it. */
    Template element(Names names) {
        expect("<");
        String name = in.name();
        List<Template.Attribute> attributes = new ArrayList<>();
        Set<String> taken = new HashSet<>(Set.of("xmlns"));
        while (takeBlanks() && in.atName()) {
            String attribute = in.name();
            if (!taken.add(attribute)) {
                throw new BeyondSubset();
            }
            in.skipBlanks();
            in.expect("=");
            attributes.add(new Template.Attribute(attribute, value(names)));
        }
        if (in.takeJoined("/>")) {
            return new Template.Element(name, List.copyOf(attributes), List.of());
        }
        expect(">");
        List<Template> content = content(names);
        expect("</" + name);
        in.skipBlanks();
        expect(">");
        return new Template.Element(name, List.copyOf(attributes), content);
    }

    private List<Template> value(Names names) {
        String quote = String.valueOf(in.peek());
        if (!in.takeJoined("\"") && !in.takeJoined("'")) {
            throw new BeyondSubset();
        }
        List<Template> parts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        while (true) {
            if (in.takeJoined(quote + quote)) {
                text.append(quote);
            } else if (in.takeJoined(quote)) {
                flush(text, parts);
                return List.copyOf(parts);
            } else if (atEnclosed()) {
                flush(text, parts);
                parts.add(enclosed(names, Place.ATTRIBUTE));
            } else {
                char c = character();
                text.append(c < ' ' ? ' ' : c);
            }
        }
    }

    /** Text that is nothing but blanks only lays the query out. */
    private List<Template> content(Names names) {
        List<Template> parts = new ArrayList<>();
        while (true) {
            StringBuilder text = new StringBuilder();
            while (in.peek() != '<' && !atEnclosed()) {
                text.append(character());
            }
            if (text.chars().anyMatch(c -> c > ' ')) {
                flush(text, parts);
            }
            if (in.peek() == '<' && in.peek(1) == '/') {
                return List.copyOf(parts);
            }
            parts.add(atEnclosed() ? enclosed(names, Place.ELEMENT) : parser.nested(() -> element(names)));
        }
    }

    private boolean atEnclosed() {
        return in.peek() == '{' && in.peek(1) != '{';
    }

    private Template enclosed(Names names, Place place) {
        in.expect("{");
        Template inner = in.peek() == '}' ? Template.NOTHING : parser.expression(names, place);
        expect("}");
        return inner;
    }

    private char character() {
        char c = in.peek();
        if (!in.atEnd() && "&{}<".indexOf(c) < 0) {
            expect(String.valueOf(c));
            return c;
        }
        for (Map.Entry<String, Character> escape : ESCAPES.entrySet()) {
            if (in.takeJoined(escape.getKey())) {
                return escape.getValue();
            }
        }
        throw new BeyondSubset();
    }

    private static void flush(StringBuilder text, List<Template> parts) {
        if (!text.isEmpty()) {
            parts.add(new Template.Text(text.toString()));
            text.setLength(0);
        }
    }

    private boolean takeBlanks() {
        int start = in.offset();
        in.skipBlanks();
        return in.offset() > start;
    }

    private void expect(String token) {
        if (!in.takeJoined(token)) {
            throw new BeyondSubset();
        }
    }
}
