package dev.tamis.engine.read;

import javax.xml.stream.XMLStreamReader;

/**
 * Receives one message, node by node in document order. Every start has its end. Character arrays belong to the
 * reader, and are valid only during the call. What a receiver declines is still checked for being well-formed.
 */
public interface Events {
    /** The kinds of JSON value that hold no others. */
    enum Scalar {
        STRING,
        NUMBER,
        BOOLEAN,
        NULL
    }

    /** Comes first. */
    void begin(Format format);

    /**
     * Opens an XML element, whose namespace is {@code ""} if it has none.
     *
     * @return whether to report its attributes
     */
    boolean startElement(String namespace, String name);

    /** Gives a declaration on the element just opened. The prefix of the default namespace is {@code ""}. */
    default void namespace(String prefix, String uri) {}

    /** Returns whether to report the XML that comes next as it was written, too. */
    default boolean wantsMarkup() {
        return false;
    }

    /** Gives a start tag after its other events, an end tag before its own, or text, a comment or an instruction. */
    default void markup(XMLStreamReader event) {}

    /** Offers an attribute of the element just opened. If the answer is true, {@link #attributeValue} comes next. */
    boolean attribute(String namespace, String name);

    void attributeValue(String value);

    /** Returns whether to report the text that comes next. */
    boolean wantsText();

    /** Gives some of a run of XML text within the root element. CDATA sections and references do not end a run. */
    void text(char[] characters, int start, int length);

    /** Ends a run of text without a tag: a comment or processing instruction stands here. */
    void textBreak();

    void endElement();

    /**
     * Offers the key of a JSON object's member.
     *
     * @return whether to report its value
     */
    boolean key(String key);

    void startObject();

    void endObject();

    void startArray();

    void endArray();

    /** Returns whether the JSON string that comes next is worth decoding. If not, it is given as empty. */
    default boolean wantsString() {
        return true;
    }

    /** Is told the most characters of a long string before that is decoded, and may throw {@link Overflow}. */
    default void expectString(int length) {}

    /** Gives a JSON value as it was written, a string with its escapes resolved. */
    void scalar(Scalar type, char[] characters, int start, int length);
}
