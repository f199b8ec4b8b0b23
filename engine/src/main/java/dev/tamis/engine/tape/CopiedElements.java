package dev.tamis.engine.tape;

import java.util.Arrays;
import java.util.Objects;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * The elements of one message that a transform may copy, written out as XML. One within another is a stretch of the
 * same text, so nothing is there twice; a copy differs from its stretch only in the declarations of its first tag.
 */
final class CopiedElements {
    private static final int RETAINED_CHARACTERS = 1 << 20;
    private static final Stretch[] NO_STRETCHES = {};

    private StringBuilder text = new StringBuilder();
    private @Nullable Stretch[] byNode = NO_STRETCHES;
    private @Nullable Stretch innermost;
    private @Nullable Scope scope;

    /** Whether the last thing written is a start tag without its end, which may yet become that of an empty element. */
    private boolean inTag;

    private static final class Stretch {
        final @Nullable Stretch outer;
        final int depth;

        @Nullable
        Scope scope;

        int start;
        int declarationsStart;
        int declarationsEnd;
        int end;

        Stretch(@Nullable Stretch outer, int depth) {
            this.outer = outer;
            this.depth = depth;
        }
    }

    boolean isRecording() {
        return innermost != null;
    }

    /** Keeps the element whose start tag comes next. */
    void keep(int node, int depth) {
        if (node >= byNode.length) {
            byNode = Arrays.copyOf(byNode, 2 * node + 64);
        }
        innermost = new Stretch(innermost, depth);
        byNode[node] = innermost;
    }

    void declare(int depth, String prefix, String uri) {
        scope = new Scope(scope, depth, prefix, uri);
    }

    /** Ends the declarations of the element at that depth. */
    void leave(int depth) {
        while (scope != null && scope.depth == depth) {
            scope = scope.outer;
        }
    }

    /** Writes an event of, or directly within, the element at that depth. */
    void add(XMLStreamReader event, int depth) {
        switch (event.getEventType()) {
            case XMLStreamConstants.START_ELEMENT -> startTag(event, depth);
            case XMLStreamConstants.END_ELEMENT -> endTag(event, depth);
            case XMLStreamConstants.COMMENT ->
                content().append("<!--").append(event.getText()).append("-->");
            case XMLStreamConstants.PROCESSING_INSTRUCTION -> {
                String data = Objects.requireNonNullElse(event.getPIData(), "");
                content().append("<?").append(event.getPITarget());
                text.append(data.isEmpty() ? "" : " ").append(data).append("?>");
            }
            default -> {
                if (event.getTextLength() > 0) {
                    XmlText.escape(event.getText(), false, content());
                }
            }
        }
    }

    int length() {
        return text.length();
    }

    /** Returns the characters kept for a node so far, which are none unless it is to be copied. */
    int length(int node) {
        Stretch stretch = node < byNode.length ? byNode[node] : null;
        return stretch == null ? 0 : (stretch.end == 0 ? text.length() : stretch.end) - stretch.start;
    }

    void copy(int node, StringBuilder out) {
        Stretch stretch = Objects.requireNonNull(byNode[node]);
        out.append(text, stretch.start, stretch.declarationsStart)
                .append(stretch.scope == null ? "" : stretch.scope.all())
                .append(text.substring(stretch.declarationsEnd, stretch.end));
    }

    void clear() {
        scope = null;
        if (byNode.length > 0) {
            byNode = NO_STRETCHES;
            innermost = null;
            inTag = false;
            text = text.capacity() > RETAINED_CHARACTERS ? new StringBuilder() : text.delete(0, text.length());
        }
    }

    private void startTag(XMLStreamReader element, int depth) {
        int start = content().length();
        name(text.append('<'), element.getPrefix(), element.getLocalName());
        int declarationsStart = text.length();
        if (scope != null && scope.depth == depth) {
            scope.writeChanges(text);
        }
        if (innermost != null && innermost.depth == depth) {
            innermost.scope = scope;
            innermost.start = start;
            innermost.declarationsStart = declarationsStart;
            innermost.declarationsEnd = text.length();
        }
        for (int i = 0; i < element.getAttributeCount(); i++) {
            name(text.append(' '), element.getAttributePrefix(i), element.getAttributeLocalName(i));
            XmlText.value(element.getAttributeValue(i), text);
        }
        inTag = true;
    }

    private void endTag(XMLStreamReader element, int depth) {
        if (inTag) {
            text.append("/>");
            inTag = false;
        } else {
            name(text.append("</"), element.getPrefix(), element.getLocalName()).append('>');
        }
        if (innermost != null && innermost.depth == depth) {
            innermost.end = text.length();
            innermost = innermost.outer;
        }
    }

    private StringBuilder content() {
        if (inTag) {
            inTag = false;
            text.append('>');
        }
        return text;
    }

    private static StringBuilder name(StringBuilder out, @Nullable String prefix, String localName) {
        return (prefix == null || prefix.isEmpty() ? out : out.append(prefix).append(':')).append(localName);
    }
}
