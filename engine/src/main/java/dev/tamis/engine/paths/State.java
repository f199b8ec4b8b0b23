package dev.tamis.engine.paths;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.table.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A state of one thread's {@link LazyDfa}: a path of labels, and what the NFA has to say about a node there.
 *
 * <p>Patches never lower its need or its reach. That can put a needless node on the tape until the state is next
 * rebuilt, but a patch then costs no walk over the NFA's nodes.
 */
public final class State {
    private static final PathNode[] NO_NODES = {};
    private static final @Nullable State[] NO_CHILDREN = {null};

    final @Nullable State parent;
    final long label;
    /** The NFA's nodes that are reached exactly here, and from which a child step leaves. */
    PathNode[] branching = NO_NODES;
    /** Those from which a descendant step leaves. */
    PathNode[] descending = NO_NODES;

    /** An open table, at most half full. Its keys are the children's own labels, which spares a step two cache misses. */
    private @Nullable State[] children = NO_CHILDREN;

    private int childCount;

    boolean cached;
    /** How much of the NFA's log this state reflects. */
    long patchedTo = -1;
    /** The last message that came here. */
    long visit;

    private int reach;
    private boolean passing;
    private Need need = Need.NOTHING;
    private int[] accepted = IntArrays.EMPTY;
    private long @Nullable [] acceptedWords;
    private long acceptedWordsFor;
    private int[] facets = IntArrays.EMPTY;
    private int[] presences = IntArrays.EMPTY;

    State(@Nullable State parent, long label) {
        this.parent = parent;
        this.label = label;
    }

    public long label() {
        return label;
    }

    public Need need() {
        return need;
    }

    /** Returns whether a node here is wanted only for its terms, and so can leave the tape when it ends. */
    public boolean isPassing() {
        return passing;
    }

    /** Returns whether a child of that kind can matter to any path. */
    public boolean leadsTo(NodeKind kind) {
        return (reach & Reach.toward(kind)) != 0;
    }

    /** Returns whether a node here, or anything within it, can matter to any path. */
    public boolean matters() {
        return reach != 0 || need != Need.NOTHING || accepted.length + presences.length > 0;
    }

    /** Returns whether the state will be met again by later nodes with the same labels. */
    public boolean isCached() {
        return cached;
    }

    /** Returns the slots of the subscriptions that match just because a node is here. */
    public int[] accepted() {
        return accepted;
    }

    /** Returns what the thread has made of those slots under that version, or null. */
    public long @Nullable [] acceptedWords(long version) {
        return acceptedWordsFor == version ? acceptedWords : null;
    }

    public void keepAcceptedWords(long version, long[] words) {
        acceptedWordsFor = version;
        acceptedWords = words;
    }

    /** Returns the facets that read the value of a node here. */
    public int[] facets() {
        return facets;
    }

    /** Returns the terms that a message has just because a node is here. */
    public int[] presences() {
        return presences;
    }

    @Nullable
    State child(long wanted) {
        return children[placeOf(wanted)];
    }

    void addChild(State child) {
        if (2 * ++childCount >= children.length) {
            @Nullable State[] fewer = children;
            children = new State[Math.max(4, 2 * fewer.length)];
            for (State other : fewer) {
                if (other != null) {
                    children[placeOf(other.label)] = other;
                }
            }
        }
        children[placeOf(child.label)] = child;
    }

    private int placeOf(long wanted) {
        int mask = children.length - 1;
        int place = (int) ((wanted * 0x9E3779B97F4A7C15L) >>> 40) & mask;
        for (State child = children[place]; child != null && child.label != wanted; child = children[place]) {
            place = (place + 1) & mask;
        }
        return place;
    }

    /** Starts afresh from all the NFA's nodes that are reached here, and flattens what they ask for into arrays. */
    void summarize(List<PathNode> reached) {
        IntArrayList slots = new IntArrayList(reached.size());
        IntArrayList readers = new IntArrayList();
        IntArrayList terms = new IntArrayList();
        List<PathNode> toChildren = new ArrayList<>(reached.size());
        List<PathNode> toDescendants = new ArrayList<>(reached.size());
        reach = 0;
        need = Need.NOTHING;
        for (PathNode node : reached) {
            int nodeReach = widenFor(node);
            if ((nodeReach & ~Reach.DESCENDANTS) != 0) {
                toChildren.add(node);
            }
            if ((nodeReach & Reach.DESCENDANTS) != 0) {
                toDescendants.add(node);
            }
            addAll(node.accepted, slots);
            addAll(node.facets, readers);
            int presence = node.presence;
            if (presence >= 0) {
                terms.add(presence);
            }
        }
        branching = toChildren.toArray(NO_NODES);
        descending = toDescendants.toArray(NO_NODES);
        accepted = IntArrays.of(slots);
        acceptedWords = null;
        facets = IntArrays.of(readers);
        presences = IntArrays.of(terms);
    }

    /** Takes back what has been shed, from a state that was just summarized from these nodes. */
    void shed(List<PathNode> reached, Shedding shedding) {
        Need kept = Need.NOTHING;
        Need read = Need.NOTHING;
        IntArrayList readers = new IntArrayList();
        for (PathNode node : reached) {
            kept = kept.atLeast(node.need().atMost(shedding.keeps(node)));
            if (node.facets.length > 0 && shedding.reads(node)) {
                read = read.atLeast(node.need());
                addAll(node.facets, readers);
            }
        }
        need = kept.atLeast(read);
        passing = kept == Need.NOTHING && read != Need.MARKUP;
        facets = IntArrays.of(readers);
    }

    /** Applies a change that the state may have seen already. One that adds must be to a node reached here. */
    void apply(NfaChange change) {
        PathNode node = change.node();
        if (change.kind().adds()) {
            int nodeReach = widenFor(node);
            branching = (nodeReach & ~Reach.DESCENDANTS) == 0 ? branching : with(branching, node);
            descending = (nodeReach & Reach.DESCENDANTS) == 0 ? descending : with(descending, node);
        }
        switch (change.kind()) {
            case GROWN -> {}
            case REMOVED -> {
                branching = without(branching, node);
                descending = without(descending, node);
            }
            case ACCEPTING -> accepted = IntArrays.with(accepted, change.id());
            case NOT_ACCEPTING -> accepted = IntArrays.without(accepted, change.id());
            case FACET_ATTACHED -> facets = IntArrays.with(facets, change.id());
            case FACET_DETACHED -> facets = IntArrays.without(facets, change.id());
            case PRESENCE_ATTACHED -> presences = IntArrays.with(presences, change.id());
            case PRESENCE_DETACHED -> presences = IntArrays.without(presences, change.id());
        }
    }

    /** Returns the state whose descendant steps come through this one. None enters the JSON in a text. */
    @Nullable
    State above() {
        return label == NodeLabels.JSON ? null : parent;
    }

    void inheritReach() {
        State above = above();
        reach |= above == null ? 0 : above.reach & Reach.DESCENDANTS;
    }

    /** Returns an estimate of its size, with its entry among its parent's children. */
    long bytes() {
        return 270
                + 4L * (branching.length + descending.length + 3L * accepted.length + facets.length + presences.length);
    }

    static int indexOf(PathNode[] nodes, @Nullable PathNode node) {
        for (int i = 0; i < nodes.length; i++) {
            if (nodes[i] == node) {
                return i;
            }
        }
        return -1;
    }

    /** Takes in the node's need and reach, and returns its reach as it was read. */
    private int widenFor(PathNode node) {
        Need nodeNeed = node.need();
        int nodeReach = node.reach;
        need = need.atLeast(nodeNeed);
        reach |= nodeReach;
        return nodeReach;
    }

    /** These arrays have an element or none, for which a bulk copy costs more than a loop. */
    private static void addAll(int[] ids, IntArrayList target) {
        for (int id : ids) {
            target.add(id);
        }
    }

    private static PathNode[] with(PathNode[] nodes, PathNode node) {
        if (indexOf(nodes, node) >= 0) {
            return nodes;
        }
        PathNode[] more = Arrays.copyOf(nodes, nodes.length + 1);
        more[nodes.length] = node;
        return more;
    }

    private static PathNode[] without(PathNode[] nodes, PathNode node) {
        int index = indexOf(nodes, node);
        if (index < 0) {
            return nodes;
        }
        PathNode[] fewer = Arrays.copyOf(nodes, nodes.length - 1);
        System.arraycopy(nodes, index + 1, fewer, index, fewer.length - index);
        return fewer;
    }
}
