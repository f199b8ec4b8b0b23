package dev.tamis.engine.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects a JSON object, and tells it again as event patterns see it.
 *
 * <ul>
 *   <li>A key with dots is a nest of keys, and objects under the same key are one: {@code {"a.b":1,"a":{"c":2}}} is
 *       told as {@code {"a":{"b":1,"c":2}}}. So only the items of an array keep fields apart.
 *   <li>Every scalar is told as a string that shows its type: {@code 5}, {@code null}, or with its quotes, {@code "5"}.
 *       So the tests that read any text are strict here.
 * </ul>
 *
 * <p>It must collect first, since the last key of an object can add to its first.
 */
public final class EventView implements JsonEvents {
    private static final int INITIAL_CHARACTERS = 1 << 10;
    private static final int RETAINED_CHARACTERS = 1 << 16;

    private static final int NODE_BYTES = 48;

    private final Predicate<String> wanted;
    private final long room;
    /** The open objects and arrays, with null for those that are passed over. */
    private final List<@Nullable Node> open = new ArrayList<>();

    private char[] scalars = new char[INITIAL_CHARACTERS];
    private int length;
    private long bytes;
    private long refusedBytes;
    private Node root = new Node("", Shape.OBJECT);

    /** The object that takes the value of the key just offered, or null if it was declined. */
    private @Nullable Node holder;

    private String name = "";

    public EventView(Predicate<String> wanted) {
        this(wanted, Long.MAX_VALUE);
    }

    /** Takes a test of the keys, without dots, that are worth keeping, and the bytes past which it {@link Overflow}s. */
    public EventView(Predicate<String> wanted, long room) {
        this.wanted = wanted;
        this.room = room;
    }

    /** Returns a string as the view spells it. */
    public static String quoted(String string) {
        return '"' + string + '"';
    }

    /** Returns the string that a value of the view spells, or null if it is of another type. */
    public static @Nullable String unquoted(String value) {
        return value.length() > 1 && value.charAt(0) == '"' ? value.substring(1, value.length() - 1) : null;
    }

    public String lastKey() {
        return name;
    }

    /** Returns the keys that hold at least this share of what the heaviest does. Objects count by their own keys. */
    public List<String> heaviestKeys(double share) {
        Map<String, Long> weights = new HashMap<>(Map.of(name, refusedBytes));
        root.weighMembers(weights);
        long most = Collections.max(weights.values());
        return weights.entrySet().stream()
                .filter(key -> key.getValue() >= share * most)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns about how much memory it holds. */
    public long bytes() {
        return bytes;
    }

    /** Tells what was collected, without {@link #begin}, and forgets it. It goes as deep as the receiver asks. */
    public void tell(Events receiver) {
        tell(root, receiver);
        begin(Format.JSON);
    }

    @Override
    public void begin(Format format) {
        open.clear();
        root = new Node("", Shape.OBJECT);
        holder = null;
        length = 0;
        bytes = 0;
        refusedBytes = 0;
        if (scalars.length > RETAINED_CHARACTERS) {
            scalars = new char[INITIAL_CHARACTERS];
        }
    }

    @Override
    public boolean key(String key) {
        Node object = innermost();
        int start = 0;
        for (int dot = key.indexOf('.'); dot >= 0 && object != null; dot = key.indexOf('.', start)) {
            String outer = key.substring(start, dot);
            object = wanted.test(outer) ? object.objectAt(outer) : null;
            start = dot + 1;
        }
        name = key.substring(start);
        holder = object != null && wanted.test(name) ? object : null;
        return holder != null;
    }

    @Override
    public void startObject() {
        if (open.isEmpty()) {
            open.add(root);
            return;
        }
        Node parent = parentOfValue(0);
        open.add(
                parent == null
                        ? null
                        : parent.shape == Shape.ARRAY ? parent.add("", Shape.OBJECT) : parent.objectAt(name));
    }

    @Override
    public void endObject() {
        open.remove(open.size() - 1);
        holder = null;
    }

    @Override
    public void startArray() {
        Node parent = parentOfValue(0);
        open.add(parent == null ? null : parent.add(name, Shape.ARRAY));
    }

    @Override
    public void endArray() {
        endObject();
    }

    @Override
    public boolean wantsString() {
        return parent() != null;
    }

    @Override
    public void scalar(Scalar type, char[] characters, int start, int count) {
        Node parent = parentOfValue(count);
        if (parent == null) {
            return;
        }
        if (length + count + 2 > scalars.length) {
            scalars = Arrays.copyOf(scalars, Math.max(length + count + 2, scalars.length * 2));
        }
        Node scalar = parent.add(name, Shape.SCALAR);
        scalar.start = length;
        quoteIf(type);
        System.arraycopy(characters, start, scalars, length, count);
        length += count;
        quoteIf(type);
        scalar.end = length;
    }

    private void quoteIf(Scalar type) {
        if (type == Scalar.STRING) {
            scalars[length++] = '"';
        }
    }

    private @Nullable Node innermost() {
        return open.get(open.size() - 1);
    }

    /** Returns what takes the next value, or null if it is passed over. */
    private @Nullable Node parent() {
        Node innermost = innermost();
        return innermost != null && innermost.shape == Shape.ARRAY ? innermost : holder;
    }

    /** As {@link #parent}, and makes room for a value of so many characters. */
    private @Nullable Node parentOfValue(int characters) {
        Node parent = parent();
        if (parent != null && bytes + NODE_BYTES + 2L * characters > room) {
            refusedBytes = 2L * characters;
            throw new Overflow();
        }
        bytes += parent == null ? 0 : NODE_BYTES + 2L * characters;
        return parent;
    }

    private void tell(Node node, Events receiver) {
        switch (node.shape) {
            case SCALAR -> receiver.scalar(Scalar.STRING, scalars, node.start, node.end - node.start);
            case OBJECT -> {
                receiver.startObject();
                for (Node member = node.first; member != null; member = member.next) {
                    if (receiver.key(member.key)) {
                        tell(member, receiver);
                    }
                }
                receiver.endObject();
            }
            case ARRAY -> {
                receiver.startArray();
                for (Node item = node.first; item != null; item = item.next) {
                    tell(item, receiver);
                }
                receiver.endArray();
            }
        }
    }

    private enum Shape {
        SCALAR,
        OBJECT,
        ARRAY
    }

    private static final class Node {
        final String key;
        final Shape shape;
        int start;
        int end;

        @Nullable
        Node first;

        @Nullable
        Node next;

        private @Nullable Node last;
        private @Nullable Map<String, Node> objects;

        Node(String key, Shape shape) {
            this.key = key;
            this.shape = shape;
        }

        Node add(String childKey, Shape childShape) {
            Node child = new Node(childKey, childShape);
            if (last == null) {
                first = child;
            } else {
                last.next = child;
            }
            last = child;
            return child;
        }

        long bytes() {
            long sum = NODE_BYTES + 2L * (end - start);
            for (Node child = first; child != null; child = child.next) {
                sum += child.bytes();
            }
            return sum;
        }

        void weighMembers(Map<String, Long> weights) {
            for (Node member = first; member != null; member = member.next) {
                if (member.shape == Shape.OBJECT) {
                    member.weighMembers(weights);
                } else {
                    weights.merge(member.key, member.bytes(), Long::sum);
                }
            }
        }

        Node objectAt(String childKey) {
            if (objects == null) {
                objects = new HashMap<>();
            }
            return objects.computeIfAbsent(childKey, absent -> add(absent, Shape.OBJECT));
        }
    }
}
