package dev.tamis.engine.tape;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.read.Room;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.words.WordForm;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The wanted nodes of one message, in document order. A node is its position, and those within it follow it, up to its
 * {@linkplain #end end}. Nodes that no path wants are left out, so the next level on the tape may be several levels
 * down in the message: a child is told by its depth.
 *
 * <p>A JSON array is a node with nothing in it, followed by its items as its siblings, under the same label. So a step
 * needs no case for arrays, and {@code {"a":[1,2]}} looks much like {@code <a>1</a><a>2</a>}.
 */
public final class Tape {
    /** Stands for no node. */
    public static final int NONE = -1;

    static final byte XML = 0;
    static final byte STRING = 1;
    static final byte SCALAR = 2;
    static final byte OBJECT = 3;
    static final byte ARRAY = 4;
    static final byte NULL = 5;

    private static final int INITIAL_NODES = 256;
    /** A tape that a large message grew beyond this is dropped after it. */
    private static final int RETAINED_NODES = 1 << 16;

    /** A node's place in the arrays, with their slack. */
    private static final int NODE_BYTES = 80;

    /** A value's objects. */
    private static final int VALUE_BYTES = 100;

    /** A character's place in a buffer that grows by half, and in the buffer before it or a string made from it. */
    static final int CHARACTER_BYTES = 5;

    /** Nested elements each copy their shared text. Past twice the text and this much, copies are not kept. */
    private static final int SPARE_CHARACTERS = 1 << 24;

    final TextBuffer text;
    final CopiedElements markup = new CopiedElements();
    final JsonObjects objects = new JsonObjects();
    final Room room;

    /** For a node whose text is JSON, where that stands: after the message, and so within no other node. */
    final IntIntHashMap embedded = new IntIntHashMap();

    private final Phrases phrases;
    private final int maxNumberLength;
    private final int[] origins = new int[PathOrigin.values().length];
    private int size;

    /** The last node that is still open, arrays aside. */
    private int innermost;

    private long[] labels = new long[INITIAL_NODES];
    private int[] depths = new int[INITIAL_NODES];
    private int[] ends = new int[INITIAL_NODES];
    private int[] parents = new int[INITIAL_NODES];
    private byte[] types = new byte[INITIAL_NODES];
    private int[] textStarts = new int[INITIAL_NODES];
    /** For an array, which has no text, where its items end. */
    private int[] textEnds = new int[INITIAL_NODES];

    /** For each node, bits for the names and short values in and within it. They let a search pass over most subtrees. */
    private long[] filters = new long[INITIAL_NODES];

    private long[] shortValues = new long[INITIAL_NODES];
    private boolean filtered;
    private Clues clues = new Clues(this);
    private long keptCharacters;

    /** Past the spare characters, a node keeps its words only in the form that was asked for last. */
    private long keptInForms;

    private @Nullable State[] states = {};
    private @Nullable Value[] values = {};
    private IntObjectHashMap<Map<WordForm, String>> words = new IntObjectHashMap<>();

    /** Takes the bytes past which it {@link Overflow}s. */
    public Tape(int maxNumberLength, long bytes) {
        this(maxNumberLength, bytes, true);
    }

    public Tape(int maxNumberLength, long bytes, boolean indexesPhrases) {
        phrases = new Phrases(indexesPhrases);
        room = new Room(bytes);
        text = new TextBuffer(bytes / CHARACTER_BYTES);
        this.maxNumberLength = maxNumberLength;
        clear();
    }

    public Room room() {
        return room;
    }

    public int size() {
        return size;
    }

    /** Returns the node at an absolute origin, or {@link #NONE}. */
    public int origin(PathOrigin origin) {
        return origins[origin.ordinal()];
    }

    public long label(int node) {
        return labels[node];
    }

    public int depth(int node) {
        return depths[node];
    }

    /** Returns the nearest node above that is on the tape, or {@link #NONE}. */
    public int parent(int node) {
        return parents[node];
    }

    /** Returns the position after the last node within this one. */
    public int end(int node) {
        return ends[node];
    }

    /**
     * Returns the first child that fits an edge's test, from a position that is not inside any child on, or NONE.
     *
     * @param required the bits of the {@linkplain NodeLabels#nameBit names} and {@linkplain ShortTexts#bit short values} that
     *     it, or nodes within it, must have
     */
    public int nextChild(int parent, int from, long test, long required) {
        ensureFilters();
        long mask = Edge.maskOf(test);
        for (int node = from, end = ends[parent]; node < end; node = ends[node]) {
            if ((required & ~filters[node]) == 0
                    && ((labels[node] ^ test) & mask) == 0
                    && depths[node] == depths[parent] + 1) {
                return node;
            }
        }
        return NONE;
    }

    /** Returns whether the node, or those within it, may have the names and values that the bits stand for. */
    public boolean mayHold(int node, long required) {
        ensureFilters();
        return (required & ~filters[node]) == 0;
    }

    /** Returns the first node that fits, at any depth between two positions, or the second if there is none. */
    public int nextBelow(int from, int to, long test, long required) {
        ensureFilters();
        long mask = Edge.maskOf(test);
        int node = from;
        while (node < to && ((required & ~filters[node]) != 0 || ((labels[node] ^ test) & mask) != 0)) {
            node = (required & ~filters[node]) == 0 ? node + 1 : ends[node];
        }
        return Math.min(node, to);
    }

    /** Returns the JSON value that a node's text is, given that some path enters it, or {@link #NONE}. */
    public int jsonIn(int node) {
        return embedded.getOrDefault(node, NONE);
    }

    public Clues clues() {
        return clues;
    }

    public Phrases phrases() {
        return phrases;
    }

    public State state(int node) {
        return Objects.requireNonNull(states[node]);
    }

    public boolean isXml(int node) {
        return types[node] == XML;
    }

    public boolean isArray(int node) {
        return types[node] == ARRAY;
    }

    /** Returns whether {@code ANY} visits the node. */
    public boolean isItem(int node) {
        return types[node] < ARRAY;
    }

    public boolean hasValue(int node) {
        return types[node] <= SCALAR;
    }

    /** Returns the position after the node, all that is in it, and if it is an array, its items. */
    public int endWithItems(int node) {
        return isArray(node) ? textEnds[node] : ends[node];
    }

    /** Returns the node's value, given that its path needs it, or null if it has none. */
    public @Nullable Value value(int node) {
        Value value = values[node];
        if (value == null && hasValue(node)) {
            String string = text.between(textStarts[node], textEnds[node]);
            value = isXml(node) ? Value.ofXml(string, maxNumberLength) : Value.of(string, maxNumberLength);
            keptCharacters += string.length();
            values[node] = keptCharacters <= SPARE_CHARACTERS + 2L * text.length() ? value : null;
        }
        return value;
    }

    /** Returns what may be an area: the node's value, or a GeoJSON object, given that its path needs its markup. */
    public @Nullable Value valueOrObject(int node) {
        return types[node] == OBJECT ? objects.of(node) : value(node);
    }

    int valueLength(int node) {
        return hasValue(node) ? textEnds[node] - textStarts[node] : 0;
    }

    /** Returns the node's string value {@linkplain ShortTexts#pack packed}, given that its path needs it. */
    public long shortValue(int node) {
        ensureFilters();
        return shortValues[node];
    }

    /** Returns whether the node holds a value, given that its path needs its words. */
    public boolean hasWords(int node) {
        return hasValue(node) || (types[node] == OBJECT && textStarts[node] < textEnds[node]);
    }

    /** Returns the folded text within the node, given that its path needs it, or null if it holds no value. */
    public @Nullable String words(int node, WordForm form) {
        Map<WordForm, String> forms = words.getOrDefault(node, Map.of());
        String folded = forms.get(form);
        if (folded != null || !hasWords(node)) {
            return folded;
        }
        int start = textStarts[node];
        int end = textEnds[node];
        folded = types[node] == OBJECT
                ? text.foldValues(start, end, form)
                : form.fold(isXml(node) && start < end ? text.withGapsForTags(start, end) : plainText(node));
        keptInForms += forms.isEmpty() ? 0 : folded.length();
        if (forms.isEmpty() || keptInForms > SPARE_CHARACTERS) {
            words.put(node, Map.of(form, folded));
        } else {
            Map<WordForm, String> more = new HashMap<>(forms);
            more.put(form, folded);
            words.put(node, more);
        }
        return folded;
    }

    /** Writes an element as XML, given that its path needs its markup. */
    public void copy(int element, StringBuilder out) {
        markup.copy(element, out);
    }

    public void clear() {
        room.clear();
        Arrays.fill(origins, NONE);
        // New arrays cost less than the collector's barriers on every store into old ones.
        states = new State[Math.min(size + 4, INITIAL_NODES)];
        values = new Value[states.length];
        filtered = false;
        clues.forget();
        innermost = NONE;
        keptCharacters = 0;
        keptInForms = 0;
        if (!words.isEmpty()) {
            words = new IntObjectHashMap<>();
            phrases.forget();
        }
        if (labels.length > RETAINED_NODES) {
            resize(INITIAL_NODES);
            clues = new Clues(this);
        }
        text.clear();
        markup.clear();
        objects.clear();
        if (!embedded.isEmpty()) {
            embedded.release();
        }
        size = 0;
    }

    /** Adds a node whose text starts at the end of the buffer. */
    int open(State state, byte type, int depth) {
        room.take(bytesIn(state));
        if (size == labels.length) {
            resize((int) Math.min(2L * size, Math.max(size + 1, room.most() / NODE_BYTES)));
        }
        if (size == states.length) {
            states = Arrays.copyOf(states, size * 4);
            values = Arrays.copyOf(values, size * 4);
        }
        int node = size++;
        labels[node] = state.label();
        states[node] = state;
        depths[node] = depth;
        parents[node] = innermost;
        innermost = type == ARRAY ? innermost : node;
        types[node] = type;
        textStarts[node] = text.length();
        return node;
    }

    void close(int node) {
        innermost = parents[node];
        ends[node] = isArray(node) ? node + 1 : size;
        textEnds[node] = isArray(node) ? size : text.length();
    }

    /** Gives a node a value from outside the buffer, where it would become part of its ancestors' text. */
    void setValue(int node, String string) {
        room.take(string.length());
        values[node] = switch (types[node]) {
            case XML -> Value.ofXml(string, maxNumberLength);
            case STRING -> Value.ofJsonString(string, maxNumberLength);
            default -> Value.of(string, maxNumberLength);
        };
    }

    void keepText(char[] characters, int start, int length) {
        room.take((long) CHARACTER_BYTES * length);
        text.append(characters, start, length);
    }

    /** Ends the text of a JSON value, which takes a character. */
    void endValue() {
        room.take(CHARACTER_BYTES);
        text.markValue();
    }

    /** Takes a node that has just ended off again, unless something within it stays. */
    void drop(int node, boolean withText) {
        if (node != size - 1 || Arrays.stream(origins).anyMatch(origin -> origin == node)) {
            return;
        }
        room.take(-bytesIn(state(node)) - ownCharacters(node));
        if (withText) {
            room.take((long) CHARACTER_BYTES * (textStarts[node] - text.length()));
            text.truncate(textStarts[node]);
        }
        values[node] = null;
        words.remove(node);
        size--;
    }

    /** Ends the nodes that are open, after a reading that broke off. */
    void closeAll() {
        while (innermost != NONE) {
            close(innermost);
        }
    }

    /** Returns what a node that has ended takes up, with the text that it has had kept. */
    long bytes(int node) {
        boolean keepsText = state(node).need().compareTo(Need.VALUE) >= 0 && !isArray(node);
        long characters = (long) (keepsText ? textEnds[node] - textStarts[node] : 0) + markup.length(node);
        return bytesIn(state(node)) + ownCharacters(node) + CHARACTER_BYTES * characters;
    }

    /** Returns the length of a value that is not from the buffer. */
    private int ownCharacters(int node) {
        Value value = values[node];
        return value == null || (isXml(node) && textStarts[node] < textEnds[node])
                ? 0
                : value.text(TextReading.STRING).length();
    }

    void setOrigin(PathOrigin origin, int node) {
        origins[origin.ordinal()] = node;
    }

    private void ensureFilters() {
        if (!filtered) {
            fillFilters();
        }
    }

    private void fillFilters() {
        Arrays.fill(filters, 0, size, 0);
        for (int node = size - 1; node >= 0; node--) {
            long packed = packValue(node);
            shortValues[node] = packed;
            filters[node] |=
                    NodeLabels.nameBit(labels[node]) | (packed == ShortTexts.NONE ? 0 : ShortTexts.bit(packed));
            if (parents[node] != NONE) {
                filters[parents[node]] |= filters[node];
            }
        }
        filtered = true;
    }

    private long packValue(int node) {
        Value value = values[node];
        if (value == null) {
            return isXml(node) ? text.pack(textStarts[node], textEnds[node]) : ShortTexts.NONE;
        }
        String string = value.text(TextReading.STRING);
        return ShortTexts.pack(string, 0, string.length());
    }

    private String plainText(int node) {
        return Objects.requireNonNull(value(node)).text(TextReading.STRING);
    }

    private static int bytesIn(State state) {
        return state.need().compareTo(Need.VALUE) >= 0 ? NODE_BYTES + VALUE_BYTES : NODE_BYTES;
    }

    private void resize(int capacity) {
        labels = Arrays.copyOf(labels, capacity);
        filters = new long[capacity];
        shortValues = new long[capacity];
        depths = Arrays.copyOf(depths, capacity);
        ends = Arrays.copyOf(ends, capacity);
        parents = Arrays.copyOf(parents, capacity);
        types = Arrays.copyOf(types, capacity);
        textStarts = Arrays.copyOf(textStarts, capacity);
        textEnds = Arrays.copyOf(textEnds, capacity);
    }
}
