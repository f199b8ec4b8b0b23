package dev.tamis.engine.paths;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.table.IdAllocator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Packs a node's kind, namespace and name into a long, so that a name test is one mask and one comparison. Only names
 * that some path mentions have a number; all others are {@link #UNKNOWN}, so messages alone grow nothing.
 */
public final class NodeLabels {
    static final int UNKNOWN = 0;
    private static final int NO_NAMESPACE = 1;
    static final int ANY = (1 << 30) - 1;
    static final long ANY_NAME = ANY;
    static final long ANY_NAMESPACE = (long) ANY << 30;

    private static final int KIND_SHIFT = 60;

    /** The label of the JSON in a text, whose name is empty. */
    public static final long JSON = pack(NodeKind.JSON, UNKNOWN, NO_NAMESPACE);

    private final Map<String, Symbol> symbols = new ConcurrentHashMap<>();
    private final IdAllocator ids = new IdAllocator(NO_NAMESPACE + 1);

    NodeLabels() {
        // It is held for good, so that most names in XML cost one look-up and not two.
        Symbol none = new Symbol(NO_NAMESPACE);
        none.holders = 1;
        symbols.put("", none);
    }

    /** Returns the label of a node in a message. It is never 0. */
    public long of(NodeKind kind, String namespace, String name) {
        return pack(kind, namespace.isEmpty() ? NO_NAMESPACE : find(namespace), find(name));
    }

    /** Returns the label of a node that no path tests by namespace. */
    public long of(NodeKind kind, String name) {
        return pack(kind, UNKNOWN, find(name));
    }

    /** Returns the label of a node that has no name. */
    public static long of(NodeKind kind) {
        return pack(kind, UNKNOWN, UNKNOWN);
    }

    /** Returns whether some path mentions the name. */
    public boolean knows(String name) {
        return symbols.containsKey(name);
    }

    /** Returns the number of a label's local name. */
    static int nameOf(long label) {
        return (int) (label & ANY_NAME);
    }

    /** Returns the number of the name in every label that fits a test or equals a label, or -1 if they differ. */
    public static int nameIn(long test) {
        boolean isText = (test & ~Edge.DESCENDANT) >>> KIND_SHIFT == of(NodeKind.TEXT) >>> KIND_SHIFT;
        return isText ? UNKNOWN : nameOf(test) == ANY ? -1 : nameOf(test);
    }

    /** Returns the bit that stands for a label's or a test's name in a filter of names: none for a wildcard. */
    public static long nameBit(long label) {
        return nameOf(label) == ANY ? 0 : 1L << nameOf(label);
    }

    /** Returns the step's test, with {@link #ANY} for a wildcard and {@link #UNKNOWN} for a name not held. */
    long testOf(Step step) {
        return pack(
                step.kind(),
                step.namespace() == null ? ANY : find(step.namespace()),
                step.name() == null ? ANY : find(step.name()));
    }

    void hold(@Nullable String name) {
        if (name != null) {
            symbols.computeIfAbsent(name, unknown -> new Symbol(ids.take())).holders++;
        }
    }

    void release(@Nullable String name) {
        Symbol symbol = name == null ? null : symbols.get(name);
        if (symbol != null && --symbol.holders == 0) {
            symbols.remove(name);
            ids.giveBack(symbol.id);
        }
    }

    int size() {
        return ids.inUse();
    }

    private int find(String name) {
        Symbol symbol = symbols.get(name);
        return symbol == null ? UNKNOWN : symbol.id;
    }

    private static long pack(NodeKind kind, int namespace, int name) {
        return (kind.ordinal() + 1L) << KIND_SHIFT | (long) namespace << 30 | name;
    }

    private static final class Symbol {
        final int id;
        int holders;

        Symbol(int id) {
            this.id = id;
        }
    }
}
