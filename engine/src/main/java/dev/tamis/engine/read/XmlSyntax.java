package dev.tamis.engine.read;

import javax.xml.stream.XMLStreamException;

/** How Woodstox's complaints are put to users. Its limits have no types of their own, so their wording tells. */
final class XmlSyntax {
    private XmlSyntax() {}

    static MalformedInput refusal(XMLStreamException e, TextPosition position, ReadLimits limits, boolean inProlog) {
        if (e instanceof Expansion.Exceeded exceeded) {
            return position.overLimit(exceeded.limit(), exceeded.value());
        }
        String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        if (message.startsWith("Maximum entity expansion count")) {
            return position.overLimit(Limit.ENTITIES, limits.entityCharacters());
        }
        if (message.startsWith("Maximum entity expansion depth") && inProlog) {
            return position.overLimit(Limit.DOCTYPE_NESTING, Expansion.DOCTYPE_NESTING);
        }
        if (message.startsWith("Maximum entity expansion depth") || message.startsWith("Maximum Element Depth")) {
            return position.overLimit(Limit.DEPTH, limits.depth());
        }
        if (message.startsWith("Attribute limit")) {
            return position.overLimit(Limit.ATTRIBUTES, XmlInput.MAX_ATTRIBUTES);
        }
        if (message.startsWith("Maximum attribute size") || message.startsWith("Text size limit")) {
            return position.overLimit(Limit.SIZE, limits.messageBytes());
        }
        return position.malformed("invalid XML: " + message);
    }
}
