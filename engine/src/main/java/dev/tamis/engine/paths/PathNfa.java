package dev.tamis.engine.paths;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.IdAllocator;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.table.ProbeTable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All the paths that subscriptions mention, as a trie whose edges are steps: YFilter's NFA (Diao and others, 2003).
 * {@code /a/b}, {@code /a//c} and {@code /a/b/@d} share the node for {@code /a}.
 *
 * <p>A node lives while something holds it, and a child holds its parent. One thread writes; {@link LazyDfa}s read.
 */
public final class PathNfa {
    private static final int NODE_BYTES = 130;

    /** Without its step, and with a label. */
    private static final int EDGE_BYTES = 160;

    private final NodeLabels labels = new NodeLabels();
    private final IdAllocator edgeIds = new IdAllocator(0);
    private final Column<Edge> edgesById = new Column<>();
    private final ProbeTable<Edge> edges = new ProbeTable<>();
    private final ProbeTable<PathNode> children = new ProbeTable<>();
    private final ChangeLog log = new ChangeLog();
    private final PathNode document = new PathNode(1, null, null);
    private final PathNode body = new PathNode(2, null, null);
    private final PathNode envelope = new PathNode(3, null, null);
    private final PathNode event = new PathNode(4, null, null);
    private final PathNode previous = new PathNode(5, null, null);
    private final PathNode previousEnvelope = new PathNode(6, null, null);
    private volatile long[] tests = new long[16];
    private long serials = 6;
    private long edgeBytes;

    public NodeLabels labels() {
        return labels;
    }

    public PathNode root(PathOrigin origin) {
        return switch (origin) {
            case DOCUMENT -> document;
            case BODY -> body;
            case EVENT -> event;
            case ENVELOPE -> envelope;
            case PREVIOUS -> previous;
            case PREVIOUS_ENVELOPE -> previousEnvelope;
            case HERE -> throw new IllegalArgumentException("a relative path needs a context");
        };
    }

    /** Returns the test of the edge with that id. */
    public long test(int edge) {
        return tests[edge];
    }

    /**
     * Returns the node from which the paths within a predicate go on. Below a descendant step that is {@code //*}: no
     * subtree can be skipped there anyway, and spelling out every such path doubles the automaton.
     */
    public PathNode base(PathNode context) {
        return context.belowDescendantStep ? extend(document, Step.ANY_ELEMENT_BELOW) : context;
    }

    /** Returns the edge that leads to a node other than a root. */
    public Edge edgeTo(PathNode node) {
        return Objects.requireNonNull(node.edge);
    }

    /** Returns a child that is known to exist. */
    public PathNode child(PathNode parent, int edgeId) {
        return Objects.requireNonNull(findChild(parent, edgesById.get(edgeId)));
    }

    /** Returns the node for an absolute path, or null if nothing holds one. */
    public @Nullable PathNode find(Path path) {
        PathNode node = root(path.origin());
        for (int i = 0; node != null && i < path.steps().size(); i++) {
            Edge edge = edges.get(testOf(path.steps().get(i)));
            node = edge == null ? null : findChild(node, edge);
        }
        return node;
    }

    /** Returns the node for an absolute path, made if need be. The caller must go on to hold it. */
    public PathNode extend(Path path) {
        PathNode node = root(path.origin());
        for (int i = 0; i < path.steps().size(); i++) {
            node = extend(node, path.steps().get(i));
        }
        return node;
    }

    /** Returns the node one step on, made if need be and with subscripts ignored. The caller must go on to hold it. */
    public PathNode extend(PathNode parent, Step step) {
        Edge edge = edgeFor(step);
        PathNode child = findChild(parent, edge);
        if (child == null) {
            child = new PathNode(++serials, parent, edge);
            edge.holders++;
            hold(parent, needOfParent(step));
            parent.edgeFilter |= edge.filterBit();
            children.put(childKey(parent, edge), child);
            if ((parent.reach & Reach.of(step)) == 0) {
                parent.reach = (short) (parent.reach | Reach.of(step));
                log.add(NfaChange.Kind.GROWN, parent, 0);
            }
        }
        return child;
    }

    public void hold(PathNode node, Need need) {
        Need before = node.need();
        node.count(need, 1);
        if (node.need() != before) {
            log.add(NfaChange.Kind.GROWN, node, 0);
        }
    }

    /** Climbs in a loop, since nested predicates can make a path of more steps than the stack has frames. */
    public void release(PathNode node, Need need) {
        node.count(need, -1);
        for (PathNode unheld = node; unheld != null && unheld.holders == 0; unheld = unheld.parent) {
            remove(unheld);
        }
    }

    /** Has the values at the node reported to a facet. */
    public void attachFacet(PathNode node, int facet, Need need) {
        node.facets = IntArrays.with(node.facets(), facet);
        node.count(need, 1);
        log.add(NfaChange.Kind.FACET_ATTACHED, node, facet);
    }

    public void detachFacet(PathNode node, int facet, Need need) {
        node.facets = IntArrays.without(node.facets(), facet);
        log.add(NfaChange.Kind.FACET_DETACHED, node, facet);
        release(node, need);
    }

    /** Gives a term to every message that reaches the node. */
    public void attachPresence(PathNode node, int term) {
        node.presence = term;
        node.count(Need.NOTHING, 1);
        log.add(NfaChange.Kind.PRESENCE_ATTACHED, node, term);
    }

    public void detachPresence(PathNode node) {
        int term = node.presence;
        node.presence = -1;
        log.add(NfaChange.Kind.PRESENCE_DETACHED, node, term);
        release(node, Need.NOTHING);
    }

    /** Makes reaching the node a match for the subscription in that slot. */
    public void accept(PathNode node, int slot) {
        int[] accepted = node.accepted;
        node.accepted = IntArrays.with(accepted, slot);
        node.count(Need.NOTHING, 1);
        log.add(NfaChange.Kind.ACCEPTING, node, slot);
    }

    public void stopAccepting(PathNode node, int slot) {
        int[] accepted = node.accepted;
        node.accepted = IntArrays.without(accepted, slot);
        log.add(NfaChange.Kind.NOT_ACCEPTING, node, slot);
        release(node, Need.NOTHING);
    }

    /** Returns the changes so far, for the next version. */
    public ChangeLog.View changes() {
        return log.view();
    }

    /** Returns about how much memory it takes. */
    public long bytes() {
        return (long) NODE_BYTES * nodeCount() + edgeBytes;
    }

    public int nodeCount() {
        return children.size();
    }

    public int nameCount() {
        return labels.size();
    }

    @Nullable
    Edge findEdge(long key) {
        return edges.get(key);
    }

    @Nullable
    PathNode findChild(long key, Edge edge) {
        PathNode child = children.get(key);
        // Under a reader, the edge's id may have passed to another edge.
        return child != null && child.edge == edge ? child : null;
    }

    /** Reads what a look-up of the key will most likely read, and returns a number of no meaning. */
    long touchChild(long key) {
        ProbeTable.Cells<PathNode> cells = children.cells();
        int position = cells.home(key);
        PathNode child = cells.value(position);
        return cells.key(position) + (child == null ? 0 : child.accepted.length);
    }

    private @Nullable PathNode findChild(PathNode parent, Edge edge) {
        return findChild(childKey(parent, edge), edge);
    }

    private long testOf(Step step) {
        return labels.testOf(step) | (step.axis() == Step.Axis.DESCENDANT ? Edge.DESCENDANT : 0);
    }

    private Edge edgeFor(Step step) {
        Edge edge = edges.get(testOf(step));
        if (edge == null) {
            labels.hold(step.namespace());
            labels.hold(step.name());
            edge = new Edge(edgeIds.take(), step, testOf(step));
            edgesById.set(edge.id(), edge);
            edges.put(edge.test, edge);
            edgeBytes += EDGE_BYTES + Footprint.of(step);
            long[] all = edge.id() < tests.length ? tests : Arrays.copyOf(tests, edge.id() * 2);
            all[edge.id()] = edge.test;
            tests = all;
        }
        return edge;
    }

    private void remove(PathNode node) {
        if (node.reach != 0) {
            node.edgeFilter = 0;
            node.reach = 0;
            log.add(NfaChange.Kind.REMOVED, node, 0);
        }
        if (node.parent == null) {
            return;
        }
        Edge edge = edgeTo(node);
        children.remove(childKey(node.parent, edge));
        if (--edge.holders == 0) {
            edges.remove(edge.test);
            edgeBytes -= EDGE_BYTES + Footprint.of(edge.step);
            edgesById.set(edge.id(), null);
            edgeIds.giveBack(edge.id());
            labels.release(edge.step.namespace());
            labels.release(edge.step.name());
        }
        node.parent.count(needOfParent(edge.step), -1);
    }

    private static Need needOfParent(Step step) {
        return step.kind() == NodeKind.JSON ? Need.VALUE : Need.NOTHING;
    }

    static long childKey(PathNode parent, Edge edge) {
        return parent.serial << IdAllocator.BITS | edge.id();
    }
}
