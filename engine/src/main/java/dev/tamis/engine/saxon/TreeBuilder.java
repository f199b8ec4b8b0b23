package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.read.Payload;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import net.sf.saxon.event.ReceiverOption;
import net.sf.saxon.expr.parser.Loc;
import net.sf.saxon.om.AttributeInfo;
import net.sf.saxon.om.AttributeMap;
import net.sf.saxon.om.NamespaceMap;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.NodeInfo;
import net.sf.saxon.om.NodeName;
import net.sf.saxon.om.SequenceTool;
import net.sf.saxon.str.StringView;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.tree.tiny.Statistics;
import net.sf.saxon.tree.tiny.TinyBuilder;
import net.sf.saxon.type.BuiltInAtomicType;
import net.sf.saxon.type.Untyped;
import org.jspecify.annotations.Nullable;

/** Builds a Saxon tree from the same reader that the index uses, so that both see the same document. */
final class TreeBuilder {
    /** A node's place in the tree's arrays, with their slack. */
    private static final int NODE_BYTES = 48;

    private static final int CHARACTER_BYTES = 3;

    /** Saxon copies a text twice on its way into the tree, so a long one goes in pieces, which the tree joins. */
    private static final int PIECE_CHARACTERS = 64 << 10;

    private final MessageTree message;
    private final XMLStreamReader in;
    private final TinyBuilder out;
    private final Deque<NamespaceMap> scopes = new ArrayDeque<>();
    private final StringBuilder text = new StringBuilder();

    /** How many of the outermost elements are left out of the tree. */
    private final int wrappers;

    private TreeBuilder(MessageTree message, XMLStreamReader in, int bytes, int wrappers) {
        this.message = message;
        this.in = in;
        this.wrappers = wrappers;
        this.out = new TinyBuilder(message.sandbox().makePipelineConfiguration());
        // Saxon would otherwise size every tree by the largest that it has seen lately.
        out.setStatistics(new Statistics(16 + bytes / 32, 4 + bytes / 128, 8, 64 + bytes / 4));
        scopes.push(NamespaceMap.emptyMap());
    }

    static NodeInfo document(MessageTree message, Payload xml) {
        return build(message, xml, 0);
    }

    /** Returns a document that holds the content of the root element. */
    static NodeInfo fragment(MessageTree message, Payload xml) {
        return build(message, xml, 1);
    }

    private static NodeInfo build(MessageTree message, Payload xml, int wrappers) {
        return message.sandbox().reading(input -> {
            try {
                XMLStreamReader in = input.open(xml);
                NodeInfo root = new TreeBuilder(message, in, xml.bytes().length, wrappers).copy();
                in.close();
                return root;
            } catch (XMLStreamException | XPathException e) {
                throw EvaluationFailure.error("the XML cannot be read: " + e.getMessage());
            }
        });
    }

    private NodeInfo copy() throws XMLStreamException, XPathException {
        out.open();
        out.startDocument(ReceiverOption.NONE);
        while (in.hasNext()) {
            int event = in.next();
            if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                message.grow((long) CHARACTER_BYTES * in.getTextLength());
                text.append(in.getTextCharacters(), in.getTextStart(), in.getTextLength());
                if (text.length() > PIECE_CHARACTERS && !Character.isHighSurrogate(text.charAt(text.length() - 1))) {
                    flushText();
                }
            } else {
                message.grow(NODE_BYTES);
                flushText();
                markup(event);
            }
        }
        out.endDocument();
        out.close();
        return out.getCurrentRoot();
    }

    private void markup(int event) throws XPathException {
        switch (event) {
            case XMLStreamConstants.START_ELEMENT -> startElement();
            case XMLStreamConstants.END_ELEMENT -> {
                scopes.pop();
                if (scopes.size() > wrappers) {
                    out.endElement();
                }
            }
            case XMLStreamConstants.COMMENT -> out.comment(StringView.tidy(in.getText()), Loc.NONE, 0);
            case XMLStreamConstants.PROCESSING_INSTRUCTION -> {
                NodeName target = message.sandbox().name("", NamespaceUri.NULL, in.getPITarget(), message::grow);
                out.processingInstruction(target.getLocalPart(), StringView.tidy(orEmpty(in.getPIData())), Loc.NONE, 0);
            }
            default -> {}
        }
    }

    private void startElement() throws XPathException {
        NamespaceMap scope = scopes.element();
        for (int i = 0; i < in.getNamespaceCount(); i++) {
            scope = scope.bind(orEmpty(in.getNamespacePrefix(i)), message.declared(in.getNamespaceURI(i)));
        }
        if (scopes.size() > wrappers) {
            NodeName name = name(in.getPrefix(), in.getNamespaceURI(), in.getLocalName());
            out.startElement(name, Untyped.INSTANCE, attributes(), scope, Loc.NONE, ReceiverOption.NONE);
        }
        scopes.push(scope);
    }

    private AttributeMap attributes() {
        List<AttributeInfo> attributes = new ArrayList<>(in.getAttributeCount());
        for (int i = 0; i < in.getAttributeCount(); i++) {
            NodeName name = name(in.getAttributePrefix(i), in.getAttributeNamespace(i), in.getAttributeLocalName(i));
            int role = switch (in.getAttributeType(i)) {
                case "ID" -> ReceiverOption.IS_ID;
                case "IDREF", "IDREFS" -> ReceiverOption.IS_IDREF;
                default -> ReceiverOption.NONE;
            };
            String value = in.getAttributeValue(i);
            message.grow(2L * NODE_BYTES + value.length());
            attributes.add(new AttributeInfo(name, BuiltInAtomicType.UNTYPED_ATOMIC, value, Loc.NONE, role));
        }
        return SequenceTool.attributeMapFromList(attributes);
    }

    private NodeName name(@Nullable String prefix, @Nullable String uri, String local) {
        return message.sandbox().name(orEmpty(prefix), message.uri(uri), local, message::grow);
    }

    private void flushText() throws XPathException {
        if (!text.isEmpty()) {
            out.characters(StringView.tidy(text.toString()), Loc.NONE, ReceiverOption.NONE);
            text.setLength(0);
        }
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }
}
