package dev.tamis.engine.read;

import java.io.InputStream;
import java.nio.charset.Charset;
import javax.xml.stream.XMLStreamReader;

/** One XML document of any size, read from a stream as messages are read. The limits bind each event, not the whole. */
public final class XmlStream {
    private final XmlParser parser;

    /** Reads the document's first bytes. Here and in {@link #next}, a failing stream throws an unchecked exception. */
    public XmlStream(InputStream source, ReadLimits limits) {
        ByteWindow input = new ByteWindow(source);
        Opening opening = Opening.of(input, null, limits.messageBytes());
        if (opening.first() == ByteWindow.END) {
            throw opening.position().malformed("expected an XML document, but the input is empty");
        } else if (opening.first() != '<') {
            throw opening.position()
                    .malformed("expected an XML document, but found " + Opening.describe(opening.first()));
        }
        parser = new XmlInput(limits).withEndlessText().open(input, opening);
    }

    /** Returns the encoding of the document that starts with these bytes. */
    public static Charset charsetOf(byte[] start) {
        return Opening.of(new ByteWindow(start), null, start.length).charset();
    }

    /** Moves to the next event and returns its type, or throws {@link MalformedInput}. */
    public int next() {
        parser.renewExpansionBudget();
        return parser.next();
    }

    /** Returns the view of whichever event is current. Only {@link #next} may move it. */
    public XMLStreamReader event() {
        return parser.getParent();
    }

    /** Returns a refusal that is placed at the current event. */
    public MalformedInput refusal(String reason, boolean overLimit) {
        TextPosition position = parser.position();
        return new MalformedInput(position.line(), position.column(), reason, overLimit);
    }
}
