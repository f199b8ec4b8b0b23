package dev.tamis.engine.paths;

import dev.tamis.engine.table.IntArrays;
import org.jspecify.annotations.Nullable;

/**
 * A state of the NFA, which stands for one path.
 *
 * <p>Matching threads read the mutable fields without a lock. That is safe because the writer logs each change after
 * making it: a thread that read too early reads again when it pins a version whose log has the change.
 */
public final class PathNode {
    /** Never reused, so a thread that still holds a removed node finds no children under it. */
    final long serial;

    final @Nullable PathNode parent;
    final @Nullable Edge edge;
    final boolean belowDescendantStep;

    /** Covers the edges that leave here, and perhaps some that once did. */
    long edgeFilter;
    /** Covers the {@link Reach} of those edges. */
    short reach;

    int holders;
    int nodeHolders;
    int valueHolders;
    int wordHolders;
    int markupHolders;
    volatile int[] facets = IntArrays.EMPTY;
    volatile int[] accepted = IntArrays.EMPTY;
    /** The term that a message has if it reaches this node, or -1. */
    int presence = -1;

    PathNode(long serial, @Nullable PathNode parent, @Nullable Edge edge) {
        this.serial = serial;
        this.parent = parent;
        this.edge = edge;
        belowDescendantStep =
                parent != null && edge != null && (Edge.isDescendant(edge.test) || parent.belowDescendantStep);
    }

    /** Returns the facets that read the values here. The array is not to be changed. */
    public int[] facets() {
        return facets;
    }

    /** Returns the term that a message has if it reaches this node, or -1. */
    public int presence() {
        return presence;
    }

    /** Returns how many subscriptions are this path and nothing more. */
    public int acceptedCount() {
        return accepted.length;
    }

    public Need need() {
        if (markupHolders > 0) {
            return Need.MARKUP;
        }
        return wordHolders > 0
                ? Need.WORDS
                : valueHolders > 0 ? Need.VALUE : nodeHolders > 0 ? Need.NODE : Need.NOTHING;
    }

    void count(Need need, int change) {
        holders += change;
        nodeHolders += need == Need.NODE ? change : 0;
        valueHolders += need == Need.VALUE ? change : 0;
        wordHolders += need == Need.WORDS ? change : 0;
        markupHolders += need == Need.MARKUP ? change : 0;
    }
}
