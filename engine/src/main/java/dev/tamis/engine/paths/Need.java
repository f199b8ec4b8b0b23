package dev.tamis.engine.paths;

/** What must be on the tape for the nodes of a message that a path reaches. Each includes those before it. */
public enum Need {
    NOTHING,
    NODE,
    /** The node's value. */
    VALUE,
    /** All the values and tags within the node. */
    WORDS,
    /** The XML element or JSON object as it would be written. */
    MARKUP;

    Need atLeast(Need other) {
        return compareTo(other) < 0 ? other : this;
    }

    Need atMost(Need other) {
        return compareTo(other) > 0 ? other : this;
    }
}
