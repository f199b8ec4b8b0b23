package dev.tamis.engine.paths;

import com.carrotsearch.hppc.LongHashSet;
import dev.tamis.engine.condition.PathOrigin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread's deterministic view of the {@link PathNfa}, built as messages call for it (Green and others, 2003). A
 * known transition costs one hash look-up, however many paths there are.
 *
 * <p>States are keyed by their path of labels, not by their set of NFA nodes. That gives more states, but a state's
 * identity survives changes to the NFA: on its next visit it reads the log and patches itself, and nothing is flushed.
 *
 * <p>Once the budget is spent, further states are worked out for each node and dropped, as a plain NFA would do. After
 * {@value #MESSAGES_WHILE_FULL} more messages the cache is emptied, to make room for what is current.
 */
public final class LazyDfa {
    private static final int MESSAGES_WHILE_FULL = 1_024;
    private static final long[] WILDCARDS = {
        0, NodeLabels.ANY_NAMESPACE, NodeLabels.ANY_NAME, NodeLabels.ANY_NAMESPACE | NodeLabels.ANY_NAME
    };

    private final PathNfa nfa;
    private final long budget;
    private final @Nullable Shedding shedding;
    private final State nowhere = new State(null, 0);
    private final Map<PathOrigin, State> starts = new EnumMap<>(PathOrigin.class);
    private ChangeLog.View log;
    private long bytes;
    private int messagesWhileFull;
    private long message;
    private long[] childKeys = {};

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
    private long touched;

    public LazyDfa(PathNfa nfa, long budget) {
        this(nfa, budget, null);
    }

    private LazyDfa(PathNfa nfa, long budget, @Nullable Shedding shedding) {
        this.shedding = shedding;
        this.nfa = nfa;
        this.budget = budget;
        this.log = new ChangeLog().view();
    }

    /** Starts a message, which must see at least the changes in the log. */
    public void begin(ChangeLog.View changes) {
        log = changes;
        message++;
        if (bytes >= budget && ++messagesWhileFull >= MESSAGES_WHILE_FULL) {
            starts.clear();
            bytes = 0;
            messagesWhileFull = 0;
        }
    }

    /** Returns an automaton for one more reading of the current message, without what has been shed. */
    public LazyDfa without(Shedding shed) {
        LazyDfa partial = new LazyDfa(nfa, budget, shed);
        partial.begin(log);
        return partial;
    }

    /** Returns whether event patterns may want a key of a JSON object. */
    public boolean wantsEventKey(String key) {
        String name = key.startsWith("@") ? key.substring(1) : key;
        return labels().knows(name) && (shedding == null || shedding.showsEventKey(name));
    }

    public NodeLabels labels() {
        return nfa.labels();
    }

    /** Returns the state of the envelope, of an XML document, or with {@code BODY} or {@code EVENT}, of a JSON object. */
    public State start(PathOrigin origin) {
        State state = starts.get(origin);
        if (state == null) {
            state = new State(null, 0);
            state.cached = true;
            starts.put(origin, state);
        }
        if (state.patchedTo != log.end) {
            summarize(state, List.of(nfa.root(origin)));
            state.patchedTo = log.end;
        }
        return state;
    }

    /** Returns a state in which nothing matters. */
    public State nowhere() {
        return nowhere;
    }

    /** Returns the state of a child, given that of its parent in this message. */
    public State step(State from, long label) {
        State state = from.child(label);
        if (state == null) {
            return create(from, label);
        }
        if (state.patchedTo != log.end) {
            bytes -= state.bytes();
            patch(state, from);
            bytes += state.bytes();
        }
        return state;
    }

    /** Returns all the NFA's nodes that are reached in a state of this XML message. They are worked out, not kept. */
    public List<PathNode> nodesOf(State state) {
        return state.parent == null ? List.of(nfa.root(PathOrigin.DOCUMENT)) : successors(state.parent, state.label);
    }

    /** As {@link #nodesOf}, for any format, and also once the state has been left. It walks down from the start. */
    public List<PathNode> retrace(State state) {
        Deque<State> path = new ArrayDeque<>();
        for (State at = state; at != null; at = at.parent) {
            path.push(at);
        }
        State from = path.pop();
        for (PathOrigin origin : starts.keySet()) {
            if (path.isEmpty() && starts.get(origin) == from) {
                return List.of(nfa.root(origin));
            }
        }
        while (path.size() > 1) {
            from = step(from, path.pop().label);
        }
        return path.isEmpty() ? List.of() : successors(from, state.label);
    }

    /** Returns true once for each state and message. */
    public boolean isFirstVisit(State state) {
        boolean first = state.visit != message;
        state.visit = message;
        return first;
    }

    /** Lets go of the bulk of a state that is not cached, once its node has ended. */
    public void leave(State state) {
        if (!state.cached && state != nowhere) {
            state.summarize(List.of());
        }
    }

    public long bytes() {
        return bytes;
    }

    private State create(State parent, long label) {
        State state = new State(parent, label);
        patch(state, parent);
        if (parent.cached && bytes < budget) {
            parent.addChild(state);
            state.cached = true;
            bytes += state.bytes();
        }
        return state;
    }

    private void summarize(State state, List<PathNode> reached) {
        state.summarize(reached);
        if (shedding != null) {
            state.shed(reached, shedding);
        }
    }

    private void patch(State state, State parent) {
        if (state.patchedTo < log.start) {
            summarize(state, successors(parent, state.label));
        } else {
            replay(state, parent);
        }
        state.inheritReach();
        state.patchedTo = log.end;
    }

    /**
     * What was taken away is dropped without asking whether it was ever here. If its id has since passed to something
     * that is, a later change brings that back.
     */
    private void replay(State state, State parent) {
        for (long at = log.next(state.patchedTo, state.label); at < log.end; at = log.next(at + 1, state.label)) {
            NfaChange change = log.get(at);
            Edge edge = change.node().edge;
            boolean concerned = edge == null
                    ? change.node() == nfa.root(PathOrigin.BODY) && isDocument(parent)
                    : Edge.fits(edge.test, state.label)
                            && (!change.kind().adds() || isReachedFrom(parent, change.node(), edge));
            if (concerned) {
                state.apply(change);
            }
        }
    }

    private static boolean isReachedFrom(State parent, PathNode node, Edge edge) {
        if (!Edge.isDescendant(edge.test)) {
            return State.indexOf(parent.branching, node.parent) >= 0;
        }
        for (State above = parent; above != null; above = above.above()) {
            if (State.indexOf(above.descending, node.parent) >= 0) {
                return true;
            }
        }
        return false;
    }

    private boolean isDocument(State state) {
        return state == starts.get(PathOrigin.DOCUMENT);
    }

    /** Runs the NFA for one node: child steps from its parent's nodes, and descendant steps from all its ancestors'. */
    private List<PathNode> successors(State parent, long label) {
        List<PathNode> reached = new ArrayList<>(parent.branching.length);
        if (isDocument(parent)) {
            reached.add(nfa.root(PathOrigin.BODY));
        }
        for (Edge edge : edgesFitting(label)) {
            follow(parent.branching, edge, reached);
        }
        for (Edge edge : edgesFitting(label | Edge.DESCENDANT)) {
            int start = reached.size();
            for (State above = parent; above != null; above = above.above()) {
                follow(above.descending, edge, reached);
            }
            // A node can be reached at several ancestors, and its child must count once.
            List<PathNode> found = reached.subList(start, reached.size());
            LongHashSet seen = new LongHashSet(found.size());
            found.removeIf(child -> !seen.add(child.serial));
        }
        return reached;
    }

    /** Goes in short passes, so that the cache misses of each overlap. They are most of what a cold message costs. */
    private void follow(PathNode[] nodes, Edge edge, List<PathNode> reached) {
        if (nodes.length > childKeys.length) {
            childKeys = new long[nodes.length * 2];
        }
        int count = 0;
        for (PathNode node : nodes) {
            childKeys[count] = PathNfa.childKey(node, edge);
            count += (node.edgeFilter & edge.filterBit()) == 0 ? 0 : 1;
        }
        for (int i = 0; i < count; i++) {
            touched += nfa.touchChild(childKeys[i]);
        }
        for (int i = 0; i < count; i++) {
            PathNode child = nfa.findChild(childKeys[i], edge);
            if (child != null) {
                reached.add(child);
            }
        }
    }

    private List<Edge> edgesFitting(long key) {
        List<Edge> edges = new ArrayList<>(WILDCARDS.length);
        for (long wildcard : WILDCARDS) {
            Edge edge = nfa.findEdge(key | wildcard);
            if (edge != null) {
                edges.add(edge);
            }
        }
        return edges;
    }
}
