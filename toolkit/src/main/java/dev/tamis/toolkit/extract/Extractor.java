package dev.tamis.toolkit.extract;

import dev.tamis.toolkit.markup.XmlBuffer;
import java.io.IOException;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Takes one document's events to the {@link Selector}, and copies those within possible results. */
final class Extractor {
    private static final byte[] NOTHING = {};

    private final XMLStreamReader event;
    private final PendingResults results;
    private final @Nullable OrderCheck order;
    private final Selected selected;
    private final Selector selector;
    private final Scopes scopes = new Scopes();
    private final XmlBuffer head = XmlBuffer.inJsonString();
    private int depth;
    private boolean inText;
    private long readingBytes;

    Extractor(Rules rules, int queryCount, XMLStreamReader event, PendingResults results, @Nullable OrderCheck order) {
        this.event = event;
        this.results = results;
        this.order = order;
        selected = new Selected(queryCount);
        selector = new Selector(rules, event, selected);
    }

    /** Takes the current event, which is of this type, and returns how many bytes were held for it. */
    long accept(int type) throws IOException {
        if (type == XMLStreamConstants.CHARACTERS || type == XMLStreamConstants.CDATA) {
            text();
        } else {
            endText();
            switch (type) {
                case XMLStreamConstants.START_ELEMENT -> startElement();
                case XMLStreamConstants.END_ELEMENT -> endElement();
                case XMLStreamConstants.END_DOCUMENT -> selector.close();
                case XMLStreamConstants.COMMENT, XMLStreamConstants.PROCESSING_INSTRUCTION -> remark();
                default -> {}
            }
        }
        long held = selector.isReading() ? readingBytes : 0;
        if (!results.isIdle()) {
            held += results.size();
            results.settle();
        }
        return held;
    }

    private void startElement() throws IOException {
        scopes.open(event, ++depth);
        if (order != null) {
            order.open();
        }
        selector.openElement();
        if (results.isCopyingMarkup()) {
            results.markup.startElement(event.getPrefix(), event.getLocalName());
            scopes.declareNew(depth, results.markup);
        } else if (!selected.isEmpty()) {
            results.markup.startElement(null, "");
        }
        if (!selected.isEmpty()) {
            results.openElement(selected, depth, head());
        }
        for (int i = 0, count = results.isCopyingMarkup() ? event.getAttributeCount() : 0; i < count; i++) {
            results.markup.attribute(event, i);
        }
        if (selector.wantsAttributes()) {
            attributes();
        }
        if (order != null) {
            selector.endHopeless(order);
        }
    }

    /** Returns how the start tag begins when the element stands alone. */
    private byte[] head() {
        head.clear();
        long start = head.end();
        head.startElement(event.getPrefix(), event.getLocalName());
        scopes.declareAll(head);
        return head.joined(NOTHING, start);
    }

    private void attributes() throws IOException {
        for (int i = 0; i < event.getAttributeCount(); i++) {
            selector.attribute(i);
            if (!selected.isEmpty()) {
                results.openValue(selected, depth + 1);
                results.value.verbatim(event.getAttributeValue(i));
                results.close(depth + 1);
            }
        }
        selector.endAttributes();
    }

    private void endElement() throws IOException {
        if (results.isCopyingMarkup()) {
            results.markup.endElement(event.getPrefix(), event.getLocalName());
        }
        selector.close();
        if (order != null) {
            order.close();
            selector.endHopeless(order);
        }
        results.close(depth);
        scopes.close(depth--);
    }

    private void text() {
        if (!inText && selector.wantsTextNode() && event.getTextLength() > 0) {
            inText = true;
            selector.openText();
            results.openValue(selected, depth + 1);
        }
        if (selector.isReading()) {
            readingBytes = selector.read(event.getTextCharacters(), event.getTextStart(), event.getTextLength());
        }
        if (results.isCopyingMarkup() && event.getTextLength() > 0) {
            results.markup.text(event.getTextCharacters(), event.getTextStart(), event.getTextLength());
        }
        if (inText && results.isCopyingValue()) {
            results.value.verbatim(event.getTextCharacters(), event.getTextStart(), event.getTextLength());
        }
    }

    private void endText() throws IOException {
        if (inText) {
            inText = false;
            selector.close();
            results.close(depth + 1);
        }
    }

    private void remark() {
        if (results.isCopyingMarkup()) {
            results.markup.remark(event);
        }
    }
}
