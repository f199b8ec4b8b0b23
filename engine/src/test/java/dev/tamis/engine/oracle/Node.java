package dev.tamis.engine.oracle;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** A message as a plain tree, built without the engine's readers. */
sealed interface Node {
    /** A JSON string, number or boolean as it was spelled, or an XML attribute's value. */
    record Scalar(String text, boolean isJsonString) implements Node {}

    record JsonNull() implements Node {}

    record JsonArray(List<Node> items) implements Node {}

    record JsonObject(List<Named> members) implements Node {}

    /**
     * @param named its child elements by local name, and its attributes by {@code @} and local name
     * @param text all the text within it, untrimmed
     * @param words the same text with a mark for each tag
     */
    record Element(List<Named> named, String text, String words) implements Node {}

    record Named(String name, Node node) {}

    static Node parse(String text) {
        try {
            if (text.startsWith("<")) {
                return element(DocumentBuilderFactory.newDefaultNSInstance()
                        .newDocumentBuilder()
                        .parse(new InputSource(new StringReader(text)))
                        .getDocumentElement());
            }
            try (JsonParser parser = new JsonFactory().createParser(text)) {
                parser.nextToken();
                return json(parser);
            }
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new IllegalArgumentException("Malformed: " + text, e);
        }
    }

    static Optional<Node> ofJson(String text) {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            Optional<Node> value = parser.nextToken() == null ? Optional.empty() : Optional.of(json(parser));
            return parser.nextToken() == null ? value : Optional.empty();
        } catch (IOException noJson) {
            return Optional.empty();
        }
    }

    private static Node json(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            List<Named> members = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                parser.nextToken();
                members.add(new Named(name, json(parser)));
            }
            return new JsonObject(members);
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(json(parser));
            }
            return new JsonArray(items);
        }
        return parser.hasToken(JsonToken.VALUE_NULL)
                ? new JsonNull()
                : new Scalar(parser.getText(), parser.hasToken(JsonToken.VALUE_STRING));
    }

    private static Element element(org.w3c.dom.Element dom) {
        List<Named> named = new ArrayList<>();
        for (int i = 0; i < dom.getAttributes().getLength(); i++) {
            org.w3c.dom.Node attribute = dom.getAttributes().item(i);
            if (!XMLConstants.XMLNS_ATTRIBUTE_NS_URI.equals(attribute.getNamespaceURI())) {
                named.add(new Named(
                        "@" + attribute.getLocalName(),
                        new Scalar(attribute.getNodeValue().trim(), false)));
            }
        }
        StringBuilder words = new StringBuilder();
        for (org.w3c.dom.Node child = dom.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof org.w3c.dom.Element inner) {
                Element element = element(inner);
                named.add(new Named(inner.getLocalName(), element));
                words.append(Phrases.OPENS).append(element.words()).append(Phrases.CLOSES);
            } else if (child instanceof org.w3c.dom.Text text) {
                words.append(text.getData());
            }
        }
        return new Element(named, dom.getTextContent(), words.toString());
    }
}
