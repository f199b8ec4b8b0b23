package dev.tamis.engine.condition;

/** What a step looks for. A JSON key {@code k} counts as the element {@code k}, and {@code @k} as the attribute. */
public enum NodeKind {
    ELEMENT,
    ATTRIBUTE,
    /** A run of XML text between tags, comments and processing instructions. It has no name and is never empty. */
    TEXT,
    HEADER,
    TOPIC,
    /** The JSON that a value's text is, if it is any. No other step sees into it, not even a descendant step. */
    JSON
}
