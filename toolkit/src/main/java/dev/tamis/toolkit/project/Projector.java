package dev.tamis.toolkit.project;

import dev.tamis.toolkit.markup.XmlBuffer;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Writes the wanted events of one document. A start tag waits until something in its element proves to be wanted. */
final class Projector {
    private static final class Element {
        DemandState place;

        @Nullable
        String prefix;

        String name = "";
        /** Prefixes and URIs, in turn. */
        final List<@Nullable String> namespaces = new ArrayList<>(0);

        Element(DemandState place) {
            this.place = place;
        }
    }

    private final DemandAutomaton sieve;
    private final XMLStreamReader event;
    private final XmlBuffer out;
    /** The document node, and then the open elements. Entries past {@code depth} wait to be used again. */
    private final List<Element> open = new ArrayList<>();

    private DemandState place;
    private int depth;
    /** The start tags down to this depth have been written. */
    private int written;
    /** How many open elements lie within a dead end. */
    private int ignored;

    private boolean wroteTextLast;
    private boolean droppedSinceText;

    Projector(DemandAutomaton sieve, XMLStreamReader event, XmlBuffer out) {
        this.sieve = sieve;
        this.event = event;
        this.out = out;
        place = sieve.start();
        open.add(new Element(place));
        if ("1.1".equals(event.getVersion())) {
            out.verbatim("<?xml version=\"1.1\"?>");
        }
    }

    /** Takes the current event, which is of this type. */
    void accept(int type) {
        switch (type) {
            case XMLStreamConstants.START_ELEMENT -> startElement();
            case XMLStreamConstants.END_ELEMENT -> endElement();
            case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> text();
            case XMLStreamConstants.COMMENT, XMLStreamConstants.PROCESSING_INSTRUCTION -> remark();
            default -> {}
        }
    }

    private void startElement() {
        if (place.isDeadEnd && depth > 0) {
            ignored++;
            return;
        }
        // Where comments are seen, none can be made up to part two texts, so the element itself stays between them.
        boolean partsTexts = wroteTextLast && place.partsText && place.keepsRemarks;
        place = sieve.child(place, sieve.label(event.getNamespaceURI()), sieve.label(event.getLocalName()));
        push();
        if (place.isKept || partsTexts || depth == 1) {
            writeStartTags();
        }
        for (int i = 0, count = place.keepsAttributes() ? event.getAttributeCount() : 0; i < count; i++) {
            if (place.keepsAttribute(event.getAttributeNamespace(i), event.getAttributeLocalName(i))) {
                writeStartTags();
                out.attribute(event, i);
            }
        }
    }

    private void push() {
        if (++depth == open.size()) {
            open.add(new Element(place));
        }
        Element element = open.get(depth);
        element.place = place;
        element.prefix = event.getPrefix();
        element.name = event.getLocalName();
        element.namespaces.clear();
        for (int i = 0, count = event.getNamespaceCount(); i < count; i++) {
            element.namespaces.add(event.getNamespacePrefix(i));
            element.namespaces.add(event.getNamespaceURI(i));
        }
    }

    private void writeStartTags() {
        while (written < depth) {
            Element element = open.get(++written);
            out.startElement(element.prefix, element.name);
            for (int i = 0; i < element.namespaces.size(); i += 2) {
                out.namespace(element.namespaces.get(i), element.namespaces.get(i + 1));
            }
            wroteTextLast = false;
        }
    }

    private void endElement() {
        if (ignored > 0) {
            ignored--;
            return;
        }
        if (written == depth) {
            Element element = open.get(written--);
            out.endElement(element.prefix, element.name);
            wroteTextLast = false;
        }
        droppedSinceText = true;
        place = open.get(--depth).place;
    }

    private void text() {
        if (place.keepsText && event.getTextLength() > 0) {
            writeStartTags();
            if (wroteTextLast && droppedSinceText && place.partsText) {
                out.comment("");
            }
            out.text(event.getTextCharacters(), event.getTextStart(), event.getTextLength());
            wroteTextLast = true;
            droppedSinceText = false;
        }
    }

    private void remark() {
        if (place.keepsRemarks) {
            writeStartTags();
            out.remark(event);
            wroteTextLast = false;
        }
        droppedSinceText = true;
    }
}
