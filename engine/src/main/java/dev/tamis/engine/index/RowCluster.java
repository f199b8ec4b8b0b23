package dev.tamis.engine.index;

import dev.tamis.engine.table.ProbeTable;
import dev.tamis.engine.terms.Facts;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the subscriptions that share a key of terms, as in Le Subscribe (Fabret and others, 2001). Keys form a
 * trie, so each combination of tests is a path, and no schema of combinations has to be chosen beforehand.
 */
class RowCluster {
    /** Stands in a filter of scales for a bucket that has no range, and that every message must look at. */
    private static final int UNRANGED = 1;

    final @Nullable RowCluster parent;
    final int term;
    volatile @Nullable RowBucket first;
    volatile @Nullable ProbeTable<RowCluster> children;
    /** The children whose key goes on with a {@linkplain Derivations derivation}. A message visits them all. */
    volatile @Nullable ProbeTable<RowCluster> derived;

    RowCluster(@Nullable RowCluster parent, int term) {
        this.parent = parent;
        this.term = term;
    }

    /** Selects from this cluster, whose key the message has, and from those under it whose key it has too. */
    void select(Facts facts, Selection selection) {
        selectOwn(facts, selection);
        ProbeTable<RowCluster> table = children;
        if (table == null) {
            return;
        }
        // Testing a position costs about a quarter of a probe.
        ProbeTable.Cells<RowCluster> cells = table.cells();
        if (cells.capacity() <= facts.termCount() * 4) {
            for (int position = 0; position < cells.capacity(); position++) {
                int key = (int) cells.key(position);
                if (key != 0 && facts.has(key)) {
                    selectIfAny(cells.value(position), facts, selection);
                }
            }
        } else {
            for (int i = 0; i < facts.termCount(); i++) {
                selectIfAny(table.get(facts.term(i)), facts, selection);
            }
        }
    }

    void selectOwn(Facts facts, Selection selection) {
        for (RowBucket bucket = first; bucket != null; bucket = after(bucket, facts.scaleBits())) {
            bucket.select(facts, selection);
        }
        ProbeTable<RowCluster> table = derived;
        if (table != null) {
            ProbeTable.Cells<RowCluster> cells = table.cells();
            for (int position = 0; position < cells.capacity(); position++) {
                RowCluster child = cells.value(position);
                if (child != null) {
                    selection.derivations.select(child, facts);
                }
            }
        }
    }

    /** Offers the buckets in and under it until one is taken, and returns whether one was. */
    boolean anyBucket(Predicate<RowBucket> takes) {
        for (RowBucket bucket = first; bucket != null; bucket = bucket.next) {
            if (takes.test(bucket)) {
                return true;
            }
        }
        return anyBucket(children, takes) || anyBucket(derived, takes);
    }

    private static boolean anyBucket(@Nullable ProbeTable<RowCluster> table, Predicate<RowBucket> takes) {
        ProbeTable.Cells<RowCluster> cells = table == null ? null : table.cells();
        for (int position = 0; cells != null && position < cells.capacity(); position++) {
            RowCluster child = cells.value(position);
            if (child != null && child.anyBucket(takes)) {
                return true;
            }
        }
        return false;
    }

    boolean isInItem() {
        return Derivations.isItems(term) || (parent != null && parent.isInItem());
    }

    /** Returns the table that holds a child with that part of a key, if there is one yet. */
    @Nullable
    ProbeTable<RowCluster> tableFor(int key) {
        return key < 0 ? derived : children;
    }

    void setTableFor(int key, @Nullable ProbeTable<RowCluster> table) {
        if (key < 0) {
            derived = table;
        } else {
            children = table;
        }
    }

    /** Returns the next bucket, unless all that follow are of no use to a message with numbers on these scales. */
    static @Nullable RowBucket after(RowBucket bucket, int scaleBits) {
        return (bucket.laterScales & (scaleBits | UNRANGED)) == 0 ? null : bucket.next;
    }

    static void selectIfAny(@Nullable RowCluster cluster, Facts facts, Selection selection) {
        if (cluster != null) {
            cluster.select(facts, selection);
        }
    }

    /** Returns the sum of some count over its own buckets. */
    int sum(ToIntFunction<RowBucket> count) {
        int sum = 0;
        for (RowBucket bucket = first; bucket != null; bucket = bucket.next) {
            sum += count.applyAsInt(bucket);
        }
        return sum;
    }

    @Nullable
    RowBucket find(Layout layout) {
        RowBucket bucket = first;
        while (bucket != null && !bucket.layout.equals(layout)) {
            bucket = bucket.next;
        }
        return bucket;
    }

    /** Buckets with a range come last, so that a message with no number on their scales touches none of them. */
    void add(RowBucket bucket) {
        RowBucket before = null;
        RowBucket after = first;
        while (after != null && after.layout.bounds() == Bounds.NONE) {
            after.laterScales |= bit(bucket);
            before = after;
            after = after.next;
        }
        bucket.laterScales = after == null ? 0 : after.laterScales | bit(after);
        bucket.next = after;
        if (before == null) {
            first = bucket;
        } else {
            before.next = bucket;
        }
    }

    private static int bit(RowBucket bucket) {
        return bucket.layout.bounds() == Bounds.NONE ? UNRANGED : 1 << bucket.layout.scale();
    }

    /** Leaves the bucket's own link as it is, for a reader that stands on it. */
    void remove(RowBucket bucket) {
        if (first == bucket) {
            first = bucket.next;
        }
        for (RowBucket before = first; before != null; before = before.next) {
            if (before.next == bucket) {
                before.next = bucket.next;
            }
        }
    }
}
