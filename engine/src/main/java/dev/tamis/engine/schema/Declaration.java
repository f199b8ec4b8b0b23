package dev.tamis.engine.schema;

import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlElement;
import dev.tamis.engine.value.Texts;
import java.util.List;
import javax.xml.namespace.QName;

/** An element of a schema document, with the checks that its reader makes. */
record Declaration(XmlElement xml) {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_NAME = 500;
    private static final ReadLimits LIMITS = new ReadLimits(
            Schema.MAX_BYTES, MAX_DEPTH, ReadLimits.DEFAULT.entityCharacters(), ReadLimits.DEFAULT.numberLength());

    /** Returns the root. */
    static Declaration read(Payload document) {
        if (new MessageCheck(LIMITS).formatOf(document) != Format.XML) {
            throw new MalformedInput(1, 1, "a schema is written in XML, and this is JSON", false);
        }
        return new Declaration(XmlElement.read(document, LIMITS, (element, nth) -> true));
    }

    String tag() {
        return xml.localName();
    }

    boolean isEmpty() {
        return xml.children().isEmpty();
    }

    MalformedInput fault(String reason) {
        return xml.fault(reason);
    }

    /** Refuses any other XML attribute. Those in a namespace, such as xsi:schemaLocation, are an editor's business. */
    Declaration taking(String... known) {
        for (QName attribute : xml.attributes().keySet()) {
            String name = attribute.getLocalPart();
            if (attribute.getNamespaceURI().isEmpty() && !List.of(known).contains(name)) {
                throw fault("<%s> takes %s, not %s"
                        .formatted(
                                tag(),
                                known.length == 0 ? "no attributes" : Quotes.some(List.of(known)),
                                Quotes.of(name)));
            }
        }
        return this;
    }

    /** Returns the children, after refusing text and any with another tag. */
    List<Declaration> holding(String... tags) {
        String text = Texts.trim(xml.ownText());
        List<Declaration> children =
                xml.children().stream().map(Declaration::new).toList();
        String allowed = tags.length == 0 ? "nothing" : "<" + String.join(">, <", tags) + ">";
        if (!text.isEmpty()) {
            throw fault("<%s> holds %s, not the text %s".formatted(tag(), allowed, Quotes.of(text)));
        }
        for (Declaration child : children) {
            if (!List.of(tags).contains(child.tag())) {
                throw child.fault("<%s> holds %s, not <%s>".formatted(tag(), allowed, child.tag()));
            }
        }
        return children;
    }

    /** Returns the value of an XML attribute that must be there. */
    String get(String name) {
        String value = get(name, "");
        if (value.isEmpty()) {
            throw fault("<%s> needs '%s'".formatted(tag(), name));
        }
        return plain(value);
    }

    String get(String name, String otherwise) {
        return Texts.trim(xml.attributes().getOrDefault(new QName(name), otherwise));
    }

    /** Returns the text of an element that may hold nothing else. */
    String content() {
        String text = Texts.trim(xml.ownText());
        if (!isEmpty() || text.isEmpty()) {
            throw fault("<%s> must hold text, and nothing else".formatted(tag()));
        }
        return plain(text);
    }

    private String plain(String name) {
        if (name.length() > MAX_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw fault("a name or value is one line of at most %d characters, unlike %s"
                    .formatted(MAX_NAME, Quotes.of(name)));
        }
        return name;
    }
}
