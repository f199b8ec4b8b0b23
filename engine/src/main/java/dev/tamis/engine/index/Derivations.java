package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.ObjectDoubleIdentityHashMap;
import dev.tamis.engine.table.PersistentArray;
import dev.tamis.engine.terms.Facts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One thread's way into the clusters whose keys go on with a <em>derivation</em>. Below a formula, terms and ranges are
 * those of its values, which are worked out only when a message gets that far. Below the items of a path, they are
 * those of one item at a time, as if it were a message.
 */
public final class Derivations {
    private static final int RETAINED_BUCKETS = 256;

    /** Every item may look at the same rows, while verifying a row stops at its first item. So items get only so many. */
    private static final int LOOKS_FOR_A_SLOT = 16;

    private final Source source;
    private final Selection selection;

    /** The residuals that some subscription of this version is known to hold. No other may even be read. */
    private final IntHashSet held = new IntHashSet();

    /** The clusters of items that the message has reached, by route. They wait, so that each item is read once. */
    private final IntObjectHashMap<List<RowCluster>> waiting = new IntObjectHashMap<>();

    /**
     * The furthest that any item got in each direct bucket, or NaN if its rows must be verified. What lesser items meet
     * is part of that, so no row is given twice.
     */
    private final ObjectDoubleIdentityHashMap<RowBucket> reaches = new ObjectDoubleIdentityHashMap<>();

    private final SlotSet seen = new SlotSet();
    private @Nullable PersistentArray<?> keys;
    private int slotLimit;
    private boolean inItem;

    /** Reads the message. */
    public interface Source {
        /** Adds a formula's values to the facts, or returns false if that fails. */
        boolean compute(int formula, Facts facts);

        /** Gives the facts of each item of a route, which last for that one call, or returns false if that fails or is refused. */
        boolean forEachItem(int route, Facts message, Predicate<Facts> action);
    }

    Derivations(Source source, Selection selection) {
        this.source = source;
        this.selection = selection;
    }

    /** Returns the part of a cluster's key for a derivation. It is negative, and so no term. */
    static int key(int residual, boolean items) {
        return ~(residual << 1 | (items ? 1 : 0));
    }

    static boolean isItems(int key) {
        return key < 0 && (~key & 1) != 0;
    }

    void begin(PersistentArray<?> version, int limit) {
        keys = version;
        slotLimit = limit;
        inItem = false;
        if (!held.isEmpty()) {
            held.clear();
            waiting.clear();
            reaches.clear();
        }
    }

    void select(RowCluster cluster, Facts facts) {
        int residual = ~cluster.term >>> 1;
        if (!isHeld(residual, cluster)) {
            return;
        } else if (isItems(cluster.term)) {
            if (!waiting.containsKey(residual)) {
                waiting.put(residual, new ArrayList<>(1));
            }
            waiting.get(residual).add(cluster);
        } else if (source.compute(residual, facts)) {
            cluster.select(facts, selection);
        } else {
            // Each subscription then fails in its own name, or works the formula out at its own expense.
            verifyAll(cluster);
        }
    }

    private void verifyAll(RowCluster cluster) {
        cluster.anyBucket(bucket -> {
            if (!defers(bucket, Double.NaN)) {
                bucket.addCandidates(selection);
            }
            return false;
        });
    }

    /** Returns whether the bucket's answer waits for the other items, and if so notes how far this one gets. */
    boolean defers(RowBucket bucket, double reach) {
        if (inItem && bucket.layout.direct()) {
            reaches.put(bucket, Math.max(reach, reaches.getOrDefault(bucket, reach)));
            return true;
        }
        return false;
    }

    /** Selects from the clusters of items that the message has reached. */
    void selectItems(Facts message) {
        keys = waiting.isEmpty() ? null : keys;
        if (keys == null) {
            return;
        }
        seen.reset(slotLimit);
        selection.looked = 0;
        inItem = true;
        for (var route : waiting) {
            List<RowCluster> clusters = route.value;
            if (!source.forEachItem(route.key, message, item -> selectItem(clusters, item))) {
                int from = selection.size;
                clusters.forEach(this::verifyAll);
                dropSeen(from);
            }
        }
        inItem = false;
        for (var reach : reaches) {
            if (Double.isNaN(reach.value)) {
                reach.key.addCandidates(selection);
            } else {
                reach.key.selectWithin(reach.value, message, selection);
            }
        }
        if (reaches.size() > RETAINED_BUCKETS) {
            reaches.release();
        }
        keys = null;
    }

    private boolean selectItem(List<RowCluster> clusters, Facts item) {
        int from = selection.size;
        for (int i = 0; i < clusters.size(); i++) {
            clusters.get(i).select(item, selection);
        }
        dropSeen(from);
        return selection.looked <= (long) LOOKS_FOR_A_SLOT * slotLimit;
    }

    /** Drops the entries, from that one on, that an earlier item has given too. */
    private void dropSeen(int from) {
        int[] entries = selection.reserve(0);
        int kept = from;
        for (int i = from; i < selection.size; i++) {
            int slot = entries[i] & PostingRows.SLOT;
            if (slot < slotLimit && !seen.has(slot)) {
                seen.add(slot);
                entries[kept++] = entries[i];
            }
        }
        selection.size = kept;
    }

    private boolean isHeld(int residual, RowCluster cluster) {
        PersistentArray<?> version = Objects.requireNonNull(keys);
        return held.contains(residual)
                || (cluster.anyBucket(bucket -> bucket.anySlot(version::has)) && held.add(residual));
    }
}
