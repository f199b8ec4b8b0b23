package dev.tamis.server.soap;

import dev.tamis.broker.json.Rendering;
import dev.tamis.engine.read.XmlElement;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.xml.namespace.QName;

/** Markup, as opposed to text. Text becomes markup only by being escaped. Nesting copies none of its parts. */
record Xml(List<String> parts) {
    static final Xml NONE = new Xml("");

    /** What XML 1.0 cannot hold, even as a reference. */
    private static final Pattern FORBIDDEN =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

    /** XML 1.1 has these, and an envelope is XML 1.0. */
    private static final Pattern CONTROLS = Pattern.compile("&#(?:[1-8]|1[124-9]|2[0-9]|3[01]);");

    Xml(String markup) {
        this(List.of(markup));
    }

    static Xml of(XmlElement element) {
        return copied(new String(element.document(), StandardCharsets.UTF_8));
    }

    /** Takes markup from another document, which may be of XML 1.1. */
    static Xml copied(String markup) {
        return new Xml(CONTROLS.matcher(markup).replaceAll("\uFFFD"));
    }

    /** Escapes text, for an element or for an attribute in double quotes. */
    static Xml text(String text) {
        return new Xml(FORBIDDEN
                .matcher(text)
                .replaceAll("\uFFFD")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;"));
    }

    /** Takes a name, perhaps followed by attributes, which are markup. */
    static Xml element(String tag, Xml... content) {
        return all(
                List.of(new Xml("<" + tag + ">"), all(List.of(content)), new Xml("</" + tag.split(" ", 2)[0] + ">")));
    }

    static Xml element(String tag, String text) {
        return element(tag, text(text));
    }

    static Xml all(List<Xml> parts) {
        return new Xml(parts.stream().flatMap(part -> part.parts().stream()).toList());
    }

    /** Returns an attribute, with the blank before it. */
    static String attribute(String name, String value) {
        return " " + name + "=\"" + text(value) + "\"";
    }

    /** Returns an element whose text is a qualified name. */
    static Xml qualifiedName(String tag, QName name) {
        return name.getNamespaceURI().isEmpty()
                ? element(tag, name.getLocalPart())
                : element(tag + attribute("xmlns:q", name.getNamespaceURI()), "q:" + name.getLocalPart());
    }

    String markup() {
        return String.join("", parts);
    }

    /** Returns it in UTF-8. */
    byte[] bytes() {
        Rendering rendering = new Rendering();
        for (String part : parts) {
            if (part.length() < Rendering.PIECE_BYTES) {
                byte[] small = part.getBytes(StandardCharsets.UTF_8);
                rendering.write(small, 0, small.length);
            } else {
                rendering.defer(new StringReader(part), UnaryOperator.identity());
            }
        }
        return rendering.whole();
    }

    @Override
    public String toString() {
        return markup();
    }
}
