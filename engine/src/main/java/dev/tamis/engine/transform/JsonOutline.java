package dev.tamis.engine.transform;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.read.Events;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Room;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JSON message written out again without blanks, and where each of its values stands in that text. */
final class JsonOutline implements Events {
    /** A value. One that is a member of an object has a key, which is written from {@code keyStart} on. */
    static final class Node {
        final @Nullable String key;
        final int keyStart;
        final int start;
        int end;
        List<Node> children = List.of();

        private Node(@Nullable String key, int keyStart, int start) {
            this.key = key;
            this.keyStart = keyStart;
            this.start = start;
        }
    }

    private static final int NODE_BYTES = 56;
    private static final int LIST_BYTES = 80;
    private static final int CHARACTER_BYTES = 3;

    private final Room room;
    private final StringBuilder text = new StringBuilder();
    private final Deque<Node> open = new ArrayDeque<>();
    private @Nullable Node root;
    private @Nullable String key;

    JsonOutline(Room room) {
        this.room = room;
    }

    Node root() {
        return Objects.requireNonNull(root);
    }

    CharSequence text() {
        return text;
    }

    boolean isArray(Node node) {
        return text.charAt(node.start) == '[';
    }

    @Override
    public boolean key(String next) {
        key = next;
        return true;
    }

    @Override
    public void startObject() {
        push('{');
    }

    @Override
    public void endObject() {
        open.pop().end = text.append('}').length();
    }

    @Override
    public void startArray() {
        push('[');
    }

    @Override
    public void endArray() {
        open.pop().end = text.append(']').length();
    }

    @Override
    public void expectString(int length) {
        room.requireForString(length);
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int length) {
        room.take((long) CHARACTER_BYTES * length);
        Node node = add();
        if (type == Scalar.STRING) {
            quote(new String(characters, start, length));
        } else {
            text.append(characters, start, length);
        }
        node.end = text.length();
    }

    private void push(char bracket) {
        room.take(LIST_BYTES);
        Node node = add();
        node.children = new ArrayList<>();
        open.push(node);
        text.append(bracket);
    }

    private Node add() {
        room.take(NODE_BYTES + (key == null ? 0 : (long) CHARACTER_BYTES * key.length()));
        Node parent = open.peek();
        if (parent != null && !parent.children.isEmpty()) {
            text.append(',');
        }
        int keyStart = text.length();
        if (key != null) {
            quote(key);
            text.append(':');
        }
        Node node = new Node(key, keyStart, text.length());
        key = null;
        if (parent == null) {
            root = node;
        } else {
            parent.children.add(node);
        }
        return node;
    }

    /** Half a surrogate pair has no UTF-8, so it stays an escape. */
    private void quote(String string) {
        text.append('"');
        int plain = 0;
        for (int i = 0; i < string.length(); ) {
            int c = string.codePointAt(i);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                JsonStringEncoder.getInstance().quoteAsString(string.substring(plain, i), text);
                text.append("\\u").append(Integer.toHexString(c));
                plain = i + 1;
            }
            i += Character.charCount(c);
        }
        JsonStringEncoder.getInstance().quoteAsString(string.substring(plain), text);
        text.append('"');
    }

    @Override
    public void begin(Format format) {
        if (format != Format.JSON) {
            throw EvaluationFailure.error("select takes only JSON messages");
        }
    }

    @Override
    public boolean startElement(String namespace, String name) {
        return false;
    }

    @Override
    public boolean attribute(String namespace, String name) {
        return false;
    }

    @Override
    public void attributeValue(String value) {}

    @Override
    public boolean wantsText() {
        return false;
    }

    @Override
    public void text(char[] characters, int start, int length) {}

    @Override
    public void textBreak() {}

    @Override
    public void endElement() {}
}
