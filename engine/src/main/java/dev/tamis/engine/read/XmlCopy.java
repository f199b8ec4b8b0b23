package dev.tamis.engine.read;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Writes a parser's events out again, so that any element among them can be taken as a document of its own. */
public final class XmlCopy {
    private final StringBuilder text = new StringBuilder();

    public int length() {
        return text.length();
    }

    void clear() {
        text.setLength(0);
    }

    /** Returns all that has been added, and forgets it. */
    public String drain() {
        String all = text.toString();
        clear();
        return all;
    }

    /** Adds the current event. */
    public void add(XMLStreamReader event) {
        switch (event.getEventType()) {
            case XMLStreamConstants.START_ELEMENT -> startTag(event);
            case XMLStreamConstants.END_ELEMENT ->
                name(text.append("</"), event.getPrefix(), event.getLocalName()).append('>');
            case XMLStreamConstants.COMMENT ->
                text.append("<!--").append(event.getText()).append("-->");
            case XMLStreamConstants.PROCESSING_INSTRUCTION ->
                text.append("<?" + event.getPITarget() + " " + event.getPIData() + "?>");
            default -> escape(text, event.getTextCharacters(), event.getTextStart(), event.getTextLength(), false);
        }
    }

    /** Returns the element between these two lengths as UTF-8, with more namespaces declared on it. */
    public byte[] document(int start, int end, Map<String, String> namespaces, @Nullable String version) {
        int nameEnd = start;
        while (text.charAt(nameEnd) != ' ' && text.charAt(nameEnd) != '>') {
            nameEnd++;
        }
        StringBuilder head = new StringBuilder("1.1".equals(version) ? "<?xml version=\"1.1\"?>" : "");
        head.append(text, start, nameEnd);
        namespaces.forEach((prefix, uri) -> declare(head, prefix, uri));
        return (head + text.substring(nameEnd, end)).getBytes(StandardCharsets.UTF_8);
    }

    private void startTag(XMLStreamReader element) {
        name(text.append('<'), element.getPrefix(), element.getLocalName());
        for (int i = 0; i < element.getNamespaceCount(); i++) {
            declare(text, element.getNamespacePrefix(i), Objects.requireNonNullElse(element.getNamespaceURI(i), ""));
        }
        for (int i = 0; i < element.getAttributeCount(); i++) {
            name(text.append(' '), element.getAttributePrefix(i), element.getAttributeLocalName(i));
            value(text, element.getAttributeValue(i));
        }
        text.append('>');
    }

    private static void declare(StringBuilder out, @Nullable String prefix, String uri) {
        value(out.append(prefix == null || prefix.isEmpty() ? " xmlns" : " xmlns:" + prefix), uri);
    }

    private static StringBuilder name(StringBuilder out, @Nullable String prefix, String localName) {
        if (prefix != null && !prefix.isEmpty()) {
            out.append(prefix).append(':');
        }
        return out.append(localName);
    }

    private static void value(StringBuilder out, String value) {
        escape(out.append("=\""), value.toCharArray(), 0, value.length(), true);
        out.append('"');
    }

    private static void escape(StringBuilder out, char[] characters, int start, int length, boolean inAttribute) {
        int plain = start;
        for (int i = start; i < start + length; i++) {
            String reference = reference(characters[i], inAttribute);
            if (reference != null) {
                out.append(characters, plain, i - plain).append(reference);
                plain = i + 1;
            }
        }
        out.append(characters, plain, start + length - plain);
    }

    /** Besides markup, escapes whatever a parser would normalise, in XML 1.0 or 1.1. */
    private static @Nullable String reference(char c, boolean inAttribute) {
        if (c > '>' && c < 0x7F) {
            return null;
        }
        return switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '"' -> inAttribute ? "&quot;" : null;
            case '\n', '\t' -> inAttribute ? "&#" + (int) c + ";" : null;
            default -> Character.isISOControl(c) || c == 0x2028 ? "&#" + (int) c + ";" : null;
        };
    }
}
