package dev.tamis.engine.condition;

/** Where a path starts. Each is at most one node. */
public enum PathOrigin {
    /** The context. */
    HERE,
    /** The document node of an XML message. A JSON message has none, which is why XPath never matches one. */
    DOCUMENT,
    /** The root element, or the JSON object. */
    BODY,
    /** The JSON object as event patterns see it, which {@code EventView} describes. An XML message has none. */
    EVENT,
    /** The parent of the message's headers and topics. */
    ENVELOPE,
    /** The {@link #BODY} of the previous message, if there is one. */
    PREVIOUS,
    /** The parent of the previous message's headers. */
    PREVIOUS_ENVELOPE
}
