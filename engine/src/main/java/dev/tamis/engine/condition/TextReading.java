package dev.tamis.engine.condition;

/** How a value is read as text. */
public enum TextReading implements TextForm {
    /** XPath's string value, untouched. */
    STRING,
    /** XPath's {@code normalize-space}. */
    NORMALIZED,
    /** The filter language's value: trimmed in XML, as written in JSON. */
    TEXT,
    /** {@link #TEXT} in lower case. */
    LOWER,
    /** {@link #TEXT} in upper case. */
    UPPER,
    /** {@link #TEXT} with the case of each character folded, one for one. */
    CASELESS,
    /** {@link #PROSE} with its case folded likewise. */
    CASELESS_PROSE,
    /** What a reader sees of {@link #TEXT}, if that is HTML. */
    PROSE,
    /** {@link #TEXT}, with a time spelled to start with its ISO date. A date whose day is in doubt is in no range. */
    DATE,
    /** The one spelling of the IP address that {@link #TEXT} is, or else empty. */
    IP,
    /** The one spelling of the IP address in a string under {@link PathOrigin#EVENT}, or else empty. */
    ADDRESS
}
