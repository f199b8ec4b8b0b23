package dev.tamis.engine.index;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.table.Bits;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.Pool;
import dev.tamis.engine.table.ProbeTable;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Statistics;
import dev.tamis.engine.terms.Vocabulary;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscriptions worth verifying for a message, and those that need no verifying.
 *
 * <p>Invariant: a subscription that accepts the message is selected. A surplus candidate costs time; a missing one
 * loses a message. One thread writes. Readers take no lock, and may also meet rows that their version does not have
 * yet, or has no more: they drop those by slot.
 */
public final class ClusterIndex {
    static final int MAX_KEY_LENGTH = 4;

    /** A cluster this small is scanned about as fast as its children would be probed. */
    private static final int SPLIT_SIZE = 48;
    /** A child costs some 250 bytes, so it is made only for a term that about this many rows will share. */
    private static final int MIN_CHILD_SIZE = 8;

    private static final int MAX_BUCKETS = 16;
    private static final int FEW_TERMS = 16;

    /** Among more, each cluster is a run of cache misses, and even two are worth fetching together. */
    private static final int CACHED_CLUSTERS = 30_000;
    /** So many terms' clusters are still in the cache when their turn comes. */
    private static final int TERMS_AT_ONCE = 64;

    private static final int ALL_SCALES = -1;

    private final Vocabulary vocabulary;
    private final Statistics statistics;
    private final Planner planner;
    private final Slots slots;
    private final Uses uses;
    private final ShortLists lists = new ShortLists();
    private final Root root = new Root();
    private final Column<RowCluster> byFirstTerm = new Column<>();

    /** The terms that have ever had a list or a cluster. Unlike those two tables, it stays in the cache. */
    private final Bits firstTerms = new Bits();

    private final Pool<Layout> layouts = new Pool<>(Layout::hashCode, Layout::equals);
    private int clusters;

    /** The ways of filing that can be switched off. */
    public record Uses(boolean longKeys, boolean bitmaps, boolean shortLists) {}

    public ClusterIndex(Vocabulary vocabulary, Programs programs, Slots slots, Uses uses, Sharing sharing) {
        this.uses = uses;
        this.vocabulary = vocabulary;
        this.statistics = vocabulary.statistics();
        this.planner = new Planner(statistics, programs, sharing);
        this.slots = slots;
    }

    public void select(Facts facts, Selection selection) {
        root.selectOwn(facts, selection);

        int[] anchors = selection.anchors(facts.termCount());
        int count = 0;
        for (int i = 0; i < facts.termCount(); i++) {
            anchors[count] = facts.term(i);
            count += firstTerms.has(facts.term(i)) ? 1 : 0;
        }
        for (int from = 0; from < count; from += TERMS_AT_ONCE) {
            int to = Math.min(count, from + TERMS_AT_ONCE);
            if (count > 1) {
                selection.touched += lists.touch(anchors, from, to);
            }
            if (count > (clusters > CACHED_CLUSTERS ? 1 : FEW_TERMS)) {
                selection.touched += touch(anchors, from, to, facts.scaleBits(), RowBucket::touch);
            }
            for (int i = from; i < to; i++) {
                lists.select(anchors[i], facts, selection);
                RowCluster.selectIfAny(byFirstTerm.find(anchors[i]), facts, selection);
            }
        }
    }

    /** Files the slot's program under the anchors that look best now. */
    public void add(int slot, Object key) {
        int[] program = slots.program(slot);
        List<Posting> postings = planner.plan(program);
        Posting dense = uses.bitmaps() ? planner.dense(program, postings) : null;
        if (dense != null) {

            slots.setHome(slot, addDense(dense, program, slot));
            return;
        } else if (postings.size() == 1) {
            slots.setHome(slot, add(postings.get(0), program, slot, key));
            return;
        }
        List<RowBucket> buckets = new ArrayList<>();
        for (Posting posting : postings) {
            if (add(posting, program, slot | PostingRows.REPEATS, key) instanceof RowBucket bucket) {
                buckets.add(bucket);
            }
        }
        ShortLists listed = buckets.size() < postings.size() ? lists : null;
        slots.setHome(slot, buckets.isEmpty() ? lists : new Home.Spread(buckets.toArray(RowBucket[]::new), listed));
    }

    /** Reads the clusters of these terms and their buckets, and returns a number of no meaning. */
    public int touch(IntArrayList terms) {
        return lists.touch(terms.buffer, 0, terms.size())
                + touch(terms.buffer, 0, terms.size(), ALL_SCALES, bucket -> bucket.size);
    }

    /** Returns how many times less often the slot would be looked at if it were filed anew. */
    public double gainFromMoving(int slot) {
        int[] program = slots.program(slot);
        List<Posting> plan = planner.plan(program);
        if (uses.bitmaps() && planner.dense(program, plan) != null) {
            return slots.lists(slot) == null && slots.buckets(slot).stream().allMatch(bucket -> bucket.layout.dense())
                    ? 1
                    : Double.POSITIVE_INFINITY;
        }
        double now = slots.lists(slot) == null ? 0 : lists.chanceOf(slot, program, statistics);
        for (RowBucket bucket : slots.buckets(slot)) {
            double chance = planner.chanceOfRange(program, bucket.layout.rangeIn(program));
            for (RowCluster cluster = bucket.cluster; cluster.parent != null; cluster = cluster.parent) {
                boolean marks = bucket.layout.bounds() != Bounds.NONE
                        && cluster.term == vocabulary.markerOf(bucket.layout.scale());
                chance *= marks || cluster.term < 0 ? 1 : statistics.chanceOfTerm(cluster.term);
            }
            now += chance;
        }
        double then = 0;
        for (Posting posting : plan) {
            int keyLength = keyLength(posting);
            double chance = planner.chanceOfWay(posting.way()) * planner.chanceOfRange(program, posting.range());
            for (int i = 0; i < keyLength; i++) {
                chance *= statistics.chanceOfTerm(posting.terms()[i]);
            }
            then += chance;
        }
        return now / then;
    }

    public int clusterCount() {
        return clusters;
    }

    /**
     * Reads the buckets of these terms' clusters that a message with numbers on these scales would look at. It takes one
     * of each cluster at a time, in loops short enough for the processor to overlap the cache misses.
     */
    private int touch(int[] terms, int from, int to, int scaleBits, ToIntFunction<RowBucket> read) {
        RowBucket[] buckets = new RowBucket[to - from];
        int count = 0;
        for (int i = from; i < to; i++) {
            RowCluster cluster = byFirstTerm.find(terms[i]);
            buckets[count] = cluster == null ? null : cluster.first;
            count += buckets[count] == null ? 0 : 1;
        }
        int touched = 0;
        while (count > 0) {
            int longer = 0;
            for (int i = 0; i < count; i++) {
                touched += read.applyAsInt(buckets[i]);
                buckets[longer] = RowCluster.after(buckets[i], scaleBits);
                longer += buckets[longer] == null ? 0 : 1;
            }
            count = longer;
        }
        return touched;
    }

    private Home add(Posting posting, int[] program, int entry, Object key) {
        int[] terms = posting.terms();
        int keyLength = keyLength(posting);
        boolean exact = posting.exact() && terms.length <= keyLength + PostingRows.GUARDS;
        if (isListed(posting, program, keyLength)) {
            lists.add(exact ? entry : entry | PostingRows.VERIFY, posting, program);
            firstTerms.set(terms[0]);
            slots.rowListed();
            return lists;
        }
        RowCluster cluster = root;
        for (int part : posting.way().fromRoot()) {
            cluster = childFor(cluster, part);
        }
        for (int i = 0; i < keyLength; i++) {
            cluster = childFor(cluster, terms[i]);
        }
        int range = posting.range();
        boolean whole = exact && terms.length == keyLength && (entry & PostingRows.REPEATS) == 0;
        RowBucket bucket = bucketFor(cluster, Layout.of(program, range, whole));
        bucket.estimates |= exact && range != Posting.NO_RANGE && statistics.isEstimate(bucket.layout.scale());
        bucket.hasFurtherRanges |= !exact && range != Posting.NO_RANGE && hasSeveralRanges(program);
        PostingRows rows = bucket.add(exact ? entry : entry | PostingRows.VERIFY, program, range, slots.newRows);
        rows.setKey(key);
        for (int i = keyLength; i < Math.min(terms.length, keyLength + PostingRows.GUARDS); i++) {
            rows.setGuard(i - keyLength, terms[i]);
        }
        slots.rowAdded(bucket, program);
        return bucket;
    }

    private RowBucket addDense(Posting posting, int[] program, int slot) {
        RowCluster cluster = posting.terms().length == 0 ? root : childFor(root, posting.terms()[0]);
        int range = posting.range();
        RowBucket bucket = bucketFor(cluster, Layout.of(program, range, false).withDensity(true));
        bucket.hasFurtherRanges |= range != Posting.NO_RANGE && hasSeveralRanges(program);
        bucket.add(slot | PostingRows.VERIFY, program, range, slots.newRows);
        slots.rowAdded(bucket, program);
        return bucket;
    }

    /**
     * A key grows by a term only where its cluster is crowded, and other rows will follow. Terms that most messages have
     * make no key at all where there is a range to go by.
     */
    private int keyLength(Posting posting) {
        int[] terms = posting.terms();
        if (posting.range() != Posting.NO_RANGE && !posting.exact() && terms.length > 0 && isCommon(terms[0])) {
            return 0;
        }
        RowCluster cluster = root;
        for (int part : posting.way().fromRoot()) {
            cluster = cluster == null ? null : child(cluster, part);
        }
        cluster = terms.length == 0 || cluster == null ? null : child(cluster, terms[0]);
        int length = Math.min(1, terms.length);
        while (cluster != null && length < Math.min(terms.length, uses.longKeys() ? MAX_KEY_LENGTH : 1)) {
            RowCluster child = child(cluster, terms[length]);
            if (child == null && !isWorthSplitting(cluster, terms[length])) {
                break;
            }
            cluster = child;
            length++;
        }
        return length;
    }

    /** A threshold that settles the match is better off in a bucket, which answers with stretches of keys. */
    private boolean isListed(Posting posting, int[] program, int keyLength) {
        Bounds bounds = Bounds.of(program, posting.range());
        return uses.shortLists()
                && keyLength == 1
                && !posting.isDerived()
                && (bounds == Bounds.NONE || bounds.isTwoSided() || !posting.exact())
                && lists.hasRoom(posting.terms()[0]);
    }

    private boolean isCommon(int term) {
        return statistics.chanceOfTerm(term) > 0.5;
    }

    private boolean isWorthSplitting(RowCluster cluster, int term) {
        ProbeTable<RowCluster> children = cluster.children;
        int size = cluster.sum(bucket -> bucket.size) + (children == null ? 0 : children.size() * SPLIT_SIZE);
        return size >= SPLIT_SIZE && size * statistics.popularity(term) >= MIN_CHILD_SIZE;
    }

    /** Where buckets would be many, a range goes under its scale's marker, out of the way of messages that lack it. */
    private RowBucket bucketFor(RowCluster keyed, Layout layout) {
        RowCluster cluster = keyed;
        RowBucket bucket = cluster.find(layout);
        if (bucket == null
                && layout.bounds() != Bounds.NONE
                && (cluster == root || cluster.sum(each -> 1) >= MAX_BUCKETS)) {
            cluster = childFor(cluster, vocabulary.markerOf(layout.scale()));
            bucket = cluster.find(layout);
        }
        if (bucket == null) {
            bucket = new RowBucket(cluster, layouts.get(layouts.hold(layout)));
            cluster.add(bucket);
        }
        return bucket;
    }

    private @Nullable RowCluster child(RowCluster parent, int term) {
        ProbeTable<RowCluster> children = parent.tableFor(term);
        return parent == root && term >= 0 ? byFirstTerm.find(term) : children == null ? null : children.get(term);
    }

    private RowCluster childFor(RowCluster parent, int term) {
        RowCluster child = child(parent, term);
        if (child != null) {
            return child;
        }
        child = new RowCluster(parent, term);
        clusters++;
        if (parent == root && term >= 0) {
            byFirstTerm.set(term, child);
            firstTerms.set(term);
        } else {
            ProbeTable<RowCluster> children = Objects.requireNonNullElseGet(parent.tableFor(term), ProbeTable::new);
            children.put(term, child);
            parent.setTableFor(term, children);
        }
        return child;
    }

    /** Takes out an empty bucket, and the clusters that it leaves empty. */
    static void remove(RowBucket bucket) {
        ClusterIndex index = of(bucket);
        bucket.cluster.remove(bucket);
        index.layouts.release(bucket.layout);
        index.prune(bucket.cluster);
    }

    static TermBitmaps bitmapsOver(PostingRows rows, RowBucket bucket) {
        ClusterIndex index = of(bucket);
        return TermBitmapsBuilder.of(rows, index.slots, index.vocabulary);
    }

    private static ClusterIndex of(RowBucket bucket) {
        RowCluster top = bucket.cluster;
        while (top.parent != null) {
            top = top.parent;
        }
        return ((Root) top).index();
    }

    private void prune(RowCluster cluster) {
        RowCluster parent = cluster.parent;
        if (parent == null || cluster.first != null || cluster.children != null || cluster.derived != null) {
            return;
        }
        clusters--;
        ProbeTable<RowCluster> siblings = parent.tableFor(cluster.term);
        if (siblings == null) {
            byFirstTerm.set(cluster.term, null);
        } else if (siblings.size() > 1) {
            siblings.remove(cluster.term);
        } else {
            parent.setTableFor(cluster.term, null);
            prune(parent);
        }
    }

    private static boolean hasSeveralRanges(int[] program) {
        int ranges = 0;
        for (int at = 0; at < program.length && ranges < 2; at = PrefilterCode.descend(program, at)) {
            ranges += PrefilterCode.operation(program, at) == PrefilterCode.RANGE ? 1 : 0;
        }
        return ranges > 1;
    }

    /** The cluster with the empty key. It leads back to the index, which spares every other cluster that field. */
    private final class Root extends RowCluster {
        Root() {
            super(null, Vocabulary.ALWAYS);
        }

        ClusterIndex index() {
            return ClusterIndex.this;
        }
    }
}
