package dev.tamis.engine.read;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** An element of a document that is read as a tree: a schema, a feed or a SOAP envelope. Not thread-safe. */
public final class XmlElement {
    /** Says how much of a document becomes a tree. Its methods throw to refuse the document. */
    public interface Rules {
        /** Is shown the tree's nth element at its start tag, and returns whether its content belongs to the tree. */
        boolean enter(XmlElement element, int nth);

        /** Returns whether elements must be able to give their {@link XmlElement#document}. */
        default boolean keepsMarkup() {
            return false;
        }

        /** Is told of a DOCTYPE, with what turns a cause into a refusal there. */
        default void doctype(Function<String, MalformedInput> faults) {}
    }

    private final @Nullable XmlElement parent;
    private final QName name;
    private final TextPosition position;
    private final Map<QName, String> attributes;
    private final Map<String, String> declared;
    private final List<XmlElement> children = new ArrayList<>(0);
    private @Nullable Map<String, String> inScope;

    // The text and the markup of the whole document, of which an element's are stretches.
    private final StringBuilder text;
    private final XmlCopy markup;
    private final int textStart;
    private final int markupStart;
    private int textEnd;
    private int markupEnd;

    private XmlElement(@Nullable XmlElement parent, XmlParser tag, StringBuilder text, XmlCopy markup) {
        this.parent = parent;
        this.text = text;
        this.markup = markup;
        name = tag.getName();
        position = tag.position();
        textStart = text.length();
        markupStart = markup.length();
        attributes = tag.getAttributeCount() == 0 ? Map.of() : new LinkedHashMap<>(4);
        for (int i = 0; i < tag.getAttributeCount(); i++) {
            attributes.put(tag.getAttributeName(i), tag.getAttributeValue(i));
        }
        declared = tag.getNamespaceCount() == 0 ? Map.of() : new LinkedHashMap<>(4);
        for (int i = 0; i < tag.getNamespaceCount(); i++) {
            declared.put(
                    Objects.requireNonNullElse(tag.getNamespacePrefix(i), ""),
                    Objects.requireNonNullElse(tag.getNamespaceURI(i), ""));
        }
        if (parent != null) {
            parent.children.add(this);
        }
    }

    /** Returns the root, or throws {@link MalformedInput}. Processing instructions are left out. */
    public static XmlElement read(Payload document, ReadLimits limits, Rules rules) {
        if (document.bytes().length > limits.messageBytes()) {
            throw TextPosition.START.overLimit(Limit.SIZE, limits.messageBytes());
        }
        XmlParser parser = (XmlParser) new XmlInput(limits).open(document);
        StringBuilder text = new StringBuilder();
        XmlCopy markup = new XmlCopy();
        Deque<XmlElement> open = new ArrayDeque<>();
        XmlElement closed = null;
        boolean inTree = true;
        int count = 0;
        for (int event = parser.next(); event != END_DOCUMENT; event = parser.next()) {
            if (event == DTD) {
                rules.doctype(parser.position()::malformed);
            } else if (event == START_ELEMENT && inTree) {
                open.push(new XmlElement(open.peek(), parser, text, markup));
                inTree = rules.enter(open.element(), ++count);
            } else if ((event == CHARACTERS || event == CDATA) && inTree) {
                text.append(parser.getTextCharacters(), parser.getTextStart(), parser.getTextLength());
            }
            if (rules.keepsMarkup() && !open.isEmpty() && event != PROCESSING_INSTRUCTION) {
                markup.add(parser);
            }
            if (event == END_ELEMENT && parser.getDepth() == open.size()) {
                closed = open.pop();
                closed.textEnd = text.length();
                closed.markupEnd = markup.length();
                inTree = true;
            }
        }
        return Objects.requireNonNull(closed);
    }

    public QName name() {
        return name;
    }

    public String namespace() {
        return name.getNamespaceURI();
    }

    public String localName() {
        return name.getLocalPart();
    }

    /** Returns a refusal that points at the start tag. */
    public MalformedInput fault(String reason) {
        return position.malformed(reason);
    }

    public @Nullable XmlElement parent() {
        return parent;
    }

    public List<XmlElement> children() {
        return children;
    }

    public Stream<XmlElement> childrenIgnoringCase(String localName) {
        return children.stream().filter(child -> child.localName().equalsIgnoreCase(localName));
    }

    /** Returns the first child of this name in this element's namespace. */
    public Optional<XmlElement> child(String localName) {
        return child(namespace(), localName);
    }

    public Optional<XmlElement> child(String namespace, String localName) {
        QName wanted = new QName(namespace, localName);
        return children.stream().filter(child -> child.name.equals(wanted)).findFirst();
    }

    /** Returns them in the order written. */
    public Map<QName, String> attributes() {
        return attributes;
    }

    /** Returns the value without the blanks around it. */
    public Optional<String> attribute(String namespace, String localName) {
        return Optional.ofNullable(attributes.get(new QName(namespace, localName)))
                .map(String::strip);
    }

    /** Does the same for the first of that name in any namespace, and returns {@code ""} if there is none. */
    public String attributeIgnoringCase(String localName) {
        for (Map.Entry<QName, String> attribute : attributes.entrySet()) {
            if (attribute.getKey().getLocalPart().equalsIgnoreCase(localName)) {
                return attribute.getValue().strip();
            }
        }
        return "";
    }

    /** Reads an attribute of type {@code xs:boolean}. */
    public boolean flag(String namespace, String localName) {
        return attribute(namespace, localName)
                .filter(Set.of("true", "1")::contains)
                .isPresent();
    }

    /** Returns its own text, without the blanks around it. */
    public String text() {
        return ownText().strip();
    }

    /** Returns the text that lies outside its children, as it is. */
    public String ownText() {
        StringBuilder own = new StringBuilder();
        for (int i = 0; i <= children.size(); i++) {
            own.append(textBefore(i));
        }
        return own.toString();
    }

    /** Returns its text with that of the elements within it, without the blanks around it. */
    public String allText() {
        return text.substring(textStart, textEnd).strip();
    }

    /** Returns the text before a child, or with the number of children, after the last. */
    public String textBefore(int child) {
        return text.substring(
                child == 0 ? textStart : children.get(child - 1).textEnd,
                child == children.size() ? textEnd : children.get(child).textStart);
    }

    /** Returns the bindings in scope, the default one under the empty prefix. */
    public Map<String, String> namespaces() {
        if (inScope == null && declared.isEmpty()) {
            inScope = inherited();
        } else if (inScope == null) {
            inScope = new LinkedHashMap<>(inherited());
            inScope.putAll(declared);
            inScope.values().removeIf(String::isEmpty);
        }
        return inScope;
    }

    /** Returns about how many characters its markup has. */
    public int size() {
        return markupEnd - markupStart;
    }

    /** Returns its markup as a document in UTF-8, which declares all that was in scope. */
    public byte[] document() {
        Map<String, String> missing = new LinkedHashMap<>(inherited());
        missing.keySet().removeAll(declared.keySet());
        return markup.document(markupStart, markupEnd, missing, null);
    }

    private Map<String, String> inherited() {
        return parent == null ? Map.of() : parent.namespaces();
    }
}
