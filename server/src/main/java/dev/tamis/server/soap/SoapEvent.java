package dev.tamis.server.soap;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.tamis.broker.json.Rendering;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.read.XmlCopy;
import dev.tamis.engine.read.XmlInput;
import java.util.ArrayList;
import java.util.List;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;

/** A stored message as an envelope carries it. Its markup is in pieces, so a large one is never copied whole. */
record SoapEvent(QName root, Xml markup) {
    /** Takes a message that has passed the broker's limits. */
    static SoapEvent of(Payload message) {
        int any = Integer.MAX_VALUE;
        try {
            return read(new XmlInput(new ReadLimits(any, any, any, any)).open(message));
        } catch (XMLStreamException e) {
            throw new IllegalStateException("XmlInput's readers throw MalformedInput instead", e);
        }
    }

    /** Leaves out processing instructions, which SOAP forbids. */
    private static SoapEvent read(XMLStreamReader2 reader) throws XMLStreamException {
        int event = reader.next();
        while (event != START_ELEMENT) {
            event = reader.next();
        }
        QName root = reader.getName();
        XmlCopy copy = new XmlCopy();
        List<Xml> pieces = new ArrayList<>();
        for (; event != END_ELEMENT || reader.getDepth() > 1; event = reader.next()) {
            if (event != PROCESSING_INSTRUCTION) {
                copy.add(reader);
            }
            if (event == END_ELEMENT && copy.length() >= Rendering.PIECE_BYTES) {
                pieces.add(Xml.copied(copy.drain()));
            }
        }
        copy.add(reader);
        pieces.add(Xml.copied(copy.drain()));
        return new SoapEvent(root, Xml.all(pieces));
    }
}
