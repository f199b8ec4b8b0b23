package dev.tamis.engine.xpush;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.paths.LazyDfa;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.paths.State;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.tape.Tape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's XPush machine over a {@link Generation}, built as messages call for it.
 *
 * <p>Its state at a node is the set of twigs that hold there, with the descendant twigs that hold further down. That
 * state, and the subscriptions accepted at the node, follow from the node's path and the set of its children's states.
 * So they are cached under that key, and a subtree of a known shape costs one look-up for each node, however many
 * subscriptions there are. When the cache passes its budget it is emptied.
 */
public final class Machine {
    /** The objects and table entries around the arrays of a cached transition, or of a state. */
    private static final int ENTRY_BYTES = 160;

    private final Generation generation;
    private final LazyDfa dfa;
    private final long budget;
    private final IntArrayList children = new IntArrayList();
    private final Key probe = new Key();
    private final long[] below;
    private final long[] here;
    private Map<Key, Pop> pops = new HashMap<>();
    private Map<IntArrayList, Integer> stateIds = new HashMap<>();
    private List<IntArrayList> states = new ArrayList<>();
    private int[] stateAt = new int[256];
    private long bytes;
    private long message;

    public Machine(Generation generation, LazyDfa dfa, long budget) {
        this.generation = generation;
        this.dfa = dfa;
        this.budget = budget;
        below = new long[generation.twigLimit() / Long.SIZE + 1];
        here = new long[below.length];
    }

    public boolean isFor(Generation other) {
        return generation == other;
    }

    /**
     * Gives the slots of the generation's shapes that the XML message on the tape matches.
     *
     * @return false if it ran out of memory, or the path automaton had, and so gave only some of them
     */
    public boolean run(Tape tape, Consumer<int[]> accepted) {
        message++;
        if (tape.size() > stateAt.length || tape.size() * 64L + 256 < stateAt.length) {
            stateAt = new int[tape.size() * 2];
        }
        // Backward, so that children come before their parents.
        int document = tape.origin(PathOrigin.DOCUMENT);
        for (int node = tape.end(document) - 1; node >= document; node--) {
            if (!tape.state(node).isCached()) {
                return false;
            }
            Pop pop = pop(tape, node);
            stateAt[node] = pop.state;
            if (pop.lastMessage != message) {
                pop.lastMessage = message;
                accepted.accept(pop.slots);
            }
            if (bytes > budget) {
                flush();
                return false;
            }
        }
        return true;
    }

    private Pop pop(Tape tape, int node) {
        children.elementsCount = 0;
        for (int child = node + 1; child < tape.end(node); child = tape.end(child)) {
            if (stateAt[child] >= 0) {
                children.add(stateAt[child] << 1 | (tape.depth(child) == tape.depth(node) + 1 ? 1 : 0));
            }
        }
        sortDistinct(children);
        Pop pop = pops.get(probe.set(tape.state(node), children.buffer, children.size()));
        if (pop == null) {
            pop = compute(tape.state(node));
            pops.put(new Key().set(tape.state(node), children.toArray(), children.size()), pop);
            bytes += ENTRY_BYTES + 4L * (children.size() + pop.slots.length);
        }
        return pop;
    }

    private Pop compute(State path) {
        Arrays.fill(below, 0);
        Arrays.fill(here, 0);
        for (int i = 0; i < children.size(); i++) {
            inherit(states.get(children.get(i) >>> 1), (children.get(i) & 1) != 0);
        }
        IntArrayList slots = new IntArrayList();
        for (PathNode node : dfa.nodesOf(path)) {
            int[] rules = generation.rulesAt(node);
            for (int at = 0; at < rules.length; at += 1 + Generation.length(rules[at + 1])) {
                if (!holds(rules, at + 1)) {
                    continue;
                }
                if (rules[at] < 0) {
                    slots.add(~rules[at]);
                } else {
                    here[rules[at] >>> 6] |= 1L << rules[at];
                }
            }
        }
        return new Pop(internHere(), IntArrays.of(slots));
    }

    /** The tape leaves out unwanted nodes, so the next one down may be no child, and then only descendant steps see it. */
    private void inherit(IntArrayList twigs, boolean isChild) {
        for (int i = 0; i < twigs.size(); i++) {
            int twig = twigs.buffer[i];
            long descendant = Generation.isDescendant(twig) ? 1L << twig : 0;
            here[twig >>> 6] |= descendant;
            below[twig >>> 6] |= isChild ? 1L << twig : descendant;
        }
    }

    private boolean holds(int[] rules, int at) {
        int word = rules[at];
        if (word >= 0) {
            return (below[word >>> 6] >>> word & 1) != 0;
        } else if (Generation.operator(word) == Generation.NOT) {
            return !holds(rules, at + 1);
        }
        boolean decisive = Generation.operator(word) == Generation.OR;
        for (int part = at + 1; part < at + Generation.length(word); part += Generation.length(rules[part])) {
            if (holds(rules, part) == decisive) {
                return decisive;
            }
        }
        return !decisive;
    }

    /** Returns the id of the set of twigs that hold here, or -1 if it is empty. */
    private int internHere() {
        IntArrayList twigs = new IntArrayList();
        for (int word = 0; word < here.length; word++) {
            for (long bits = here[word]; bits != 0; bits &= bits - 1) {
                twigs.add(word << 6 | Long.numberOfTrailingZeros(bits));
            }
        }
        if (twigs.isEmpty()) {
            return -1;
        }
        return stateIds.computeIfAbsent(twigs, fresh -> {
            fresh.trimToSize();
            states.add(fresh);
            bytes += ENTRY_BYTES + 4L * fresh.size();
            return states.size() - 1;
        });
    }

    private void flush() {
        pops = new HashMap<>();
        stateIds = new HashMap<>();
        states = new ArrayList<>();
        bytes = 0;
    }

    private static void sortDistinct(IntArrayList list) {
        int[] values = list.buffer;
        Arrays.sort(values, 0, list.size());
        int count = 0;
        for (int i = 0; i < list.size(); i++) {
            if (count == 0 || values[i] != values[count - 1]) {
                values[count++] = values[i];
            }
        }
        list.elementsCount = count;
    }

    /** What closing a node leads to. */
    private static final class Pop {
        final int state;
        final int[] slots;
        long lastMessage;

        Pop(int state, int[] slots) {
            this.state = state;
            this.slots = slots;
        }
    }

    /** A node's path and its children's states. It is mutable so that a look-up allocates nothing. */
    private static final class Key {
        private @Nullable State path;
        private int[] children = IntArrays.EMPTY;
        private int count;

        Key set(State newPath, int[] newChildren, int newCount) {
            path = newPath;
            children = newChildren;
            count = newCount;
            return this;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && path == key.path
                    && Arrays.equals(children, 0, count, key.children, 0, key.count);
        }

        @Override
        public int hashCode() {
            int hash = System.identityHashCode(path);
            for (int i = 0; i < count; i++) {
                hash = hash * 0x9E3779B1 + children[i];
            }
            return hash;
        }
    }
}
