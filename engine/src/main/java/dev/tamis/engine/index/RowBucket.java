package dev.tamis.engine.index;

import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import dev.tamis.engine.terms.TermExtractor;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's rows of one {@link Layout}, as a short chain of runs.
 *
 * <p>New rows become a run of their own, which swallows older runs until the next is {@value #GROWTH} times its size.
 * So a chain's length, and the copies made of a row, are both logarithmic. A removed row stays until its run is merged,
 * or until an eighth of the bucket is dead.
 *
 * <p>A direct bucket answers with stretches of its keys, not even copied. Looking each slot up in the version instead cost
 * a cache miss for each match, ten times as much, and is done only while the bucket's rows differ from the version's.
 */
final class RowBucket implements Home {
    private static final int GROWTH = 8;
    /** Copying so few rows costs less than searching one more run for every message. */
    private static final int MIN_RUN = 32;

    /** Each removal copies a run's list of erased rows. */
    private static final int MAX_ERASED = 1_024;

    final RowCluster cluster;
    final Layout layout;
    /** The cluster's next bucket. */
    volatile @Nullable RowBucket next;

    /** A filter that covers the {@linkplain Facts#scaleBits scales} of the buckets that follow. */
    volatile int laterScales;

    /** All rows, the pending and the dead too. */
    int size;

    int dead;
    /** Whether it is among those to settle. */
    boolean unsettled;
    /** Whether some row ever had ranges besides this bucket's. */
    boolean hasFurtherRanges;
    /** Whether some row that is not verified ever had a threshold on an estimate. It is written before the runs. */
    boolean estimates;

    private int lastNewRow = NewRows.NONE;
    private volatile @Nullable Run newest;
    /** Rows that the current version lacks, but an older one in use may have. */
    private int retiring;
    /** The first version that has exactly the rows not erased. It is written before the runs, and read after them. */
    private volatile long agreesFrom;

    RowBucket(RowCluster cluster, Layout layout) {
        this.cluster = cluster;
        this.layout = layout;
    }

    void select(Facts facts, Selection selection) {
        Bounds bounds = layout.bounds();
        Numbers numbers = facts.numbers(layout.scale());
        if (bounds != Bounds.NONE && numbers.count() == 0) {
            return;
        }
        if (bounds.isTwoSided()) {
            for (Run run = newest; run != null; run = run.older) {
                run.selectBands(bounds, numbers, facts, selection);
            }
        } else if (!selection.derivations.defers(this, bounds.reach(numbers))) {
            selectWithin(bounds.reach(numbers), facts, selection);
        }
    }

    /** Selects the rows whose thresholds lie within a {@linkplain Bounds#reach reach}. */
    void selectWithin(double reach, Facts facts, Selection selection) {
        Run run = newest;
        boolean byKey = layout.direct() && agreesFrom <= selection.version();
        for (; run != null; run = run.older) {
            int met = run.countMet(reach);
            // An infinite estimate makes this NaN, which leaves every row to be verified.
            double clear = reach - Math.abs(reach) * TermExtractor.Estimate.NEAR;
            while (estimates && met > 0 && !(run.low(met - 1) <= clear)) {
                selection.addCandidate(run.slot(--met));
            }
            if (byKey) {
                selection.addKeys(run, met);
            } else {
                run.take(0, met, 0, facts, selection);
            }
        }
    }

    /** Has every row verified. */
    void addCandidates(Selection selection) {
        anySlot(slot -> {
            selection.addCandidate(slot);
            return false;
        });
    }

    /** Offers the slots of its rows until one is taken, and returns whether one was. */
    boolean anySlot(IntPredicate takes) {
        for (Run run = newest; run != null; run = run.older) {
            for (int row = 0; row < run.size; row++) {
                if (takes.test(run.slot(row))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Reads the start of the newest run, and returns a number of no meaning. */
    int touch() {
        Run run = newest;
        return run == null
                ? 0
                : run.entries[0] + (run.guards == null ? 0 : run.guards[0]) + (int) (run.low(0) + run.high(0));
    }

    /** As {@link #touch}, for all that merging the newest run reads first. */
    int touchColumns() {
        Run run = newest;
        return run == null ? 0 : touch() + (run.keys == null ? 0 : run.keys.length);
    }

    /** Adds a row, which readers see once the bucket is settled, and returns the rows that end with it. */
    PostingRows add(int entry, int[] program, int range, NewRows newRows) {
        double high = range == Posting.NO_RANGE ? 0 : PrefilterCode.high(program, range);
        lastNewRow = newRows.add(lastNewRow, entry, layout.sortKey(program, range), high);
        size++;
        return newRows.rows();
    }

    /** Notes that the next version lacks one of the rows. */
    void retire() {
        if (retiring++ == 0) {
            agreesFrom = Long.MAX_VALUE;
        }
    }

    /** Notes that no match can see a retired row any more. */
    void kill(int slot, int[] program) {
        retiring--;
        dead++;
        if (layout.direct() && !isDueForCompaction()) {
            double low = layout.sortKey(program, layout.rangeIn(program));
            Run run = newest;
            while (run != null && !run.erase(low, slot)) {
                run = run.older;
            }
            assert run != null : "a direct row's range is the only one in its program";
        }
    }

    void settle(Slots slots, long nextVersion) {
        agreesFrom = retiring > 0 ? Long.MAX_VALUE : nextVersion;
        boolean compact = isDueForCompaction();
        if (lastNewRow == NewRows.NONE && !compact) {
            return;
        }
        PostingRows rows = slots.newRows.sorted(lastNewRow, layout);
        lastNewRow = NewRows.NONE;
        Run older = newest;
        while (older != null && (compact || older.size < Math.max(MIN_RUN, (long) rows.size * GROWTH))) {
            rows = PostingRows.merge(layout, older, rows);
            older = older.older;
        }
        rows = dead == 0 ? rows : withoutDead(rows, slots);
        if (rows.size == 0) {
            newest = older;
            return;
        }
        boolean many = rows.size >= Grid.MIN_ROWS;
        newest = new Run(
                rows,
                older,
                many && hasFurtherRanges
                        ? Grid.of(
                                rows,
                                newest,
                                older,
                                layout.scale(),
                                cluster.isInItem() ? slot -> Grid.itemIn(slots.program(slot)) : slots::program)
                        : null,
                many && layout.dense() ? ClusterIndex.bitmapsOver(rows, this) : null);
    }

    private boolean isDueForCompaction() {
        return dead * 8L > size || (layout.direct() && dead > MAX_ERASED);
    }

    private PostingRows withoutDead(PostingRows rows, Slots slots) {
        PostingRows live = new PostingRows(layout, rows.size);
        int copied = 0;
        for (int row = 0; row < rows.size; row++) {
            if (slots.isDead(rows.slot(row))) {
                live.addAll(rows, copied, row);
                copied = row + 1;
                slots.rowDropped(rows.slot(row));
                dead--;
                size--;
            }
        }
        live.addAll(rows, copied, rows.size);
        return live.trimmed();
    }
}
