package dev.tamis.engine.index;

import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.table.Bits;
import dev.tamis.engine.table.Column;
import dev.tamis.engine.table.IdAllocator;
import dev.tamis.engine.table.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The small integers by which the index knows subscriptions, with each one's program and home. One thread writes; any
 * may read the program of a slot that its version has.
 *
 * <p>A slot is never changed: replacing or moving a subscription takes a new one. The old one is <em>killed</em> when
 * no match can still see it, and is free again when its last row has been dropped.
 */
public final class Slots {
    /** How many buckets are fetched together, so that the processor overlaps their cache misses. */
    private static final int FETCHED_TOGETHER = 32;

    /** With a boxed key, and its place in the table of keys. */
    private static final int SLOT_BYTES = 52;

    private static final int ROW_BYTES = 32;

    /** With the array of a term that has no other row. */
    private static final int LISTED_ROW_BYTES = 48;

    /** With a run, and a cluster. */
    private static final int BUCKET_BYTES = 280;

    /** For each word of a program among bitmaps: a term's share of its set. */
    private static final int DENSE_WORD_BYTES = 12;

    final NewRows newRows = new NewRows();

    private final PathNfa nfa;
    private final IdAllocator ids = new IdAllocator(0);
    private final Column<int[]> programs = new Column<>();
    private final Column<Home> homes = new Column<>();
    private final Bits dead = new Bits();
    private final ArrayList<RowBucket> unsettled = new ArrayList<>();
    private final Bits reserved = new Bits();
    private long rows;
    private long listedRows;
    private long buckets;
    private long denseWords;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private int touched;

    public Slots(PathNfa nfa) {
        this.nfa = nfa;
    }

    /** Takes a slot for a program. Unless an index then files it, it runs only where it is asked for by its slot. */
    public int take(int[] program) {
        int slot = ids.take();
        programs.set(slot, program);
        return slot;
    }

    /** Takes a slot that matches whenever the automaton reaches the node. */
    public int take(PathNode node) {
        int slot = take(IntArrays.EMPTY);
        homes.set(slot, new Home.Accepted(node));
        nfa.accept(node, slot);
        return slot;
    }

    public int[] program(int slot) {
        return programs.get(slot);
    }

    /** Returns the path, if the slot matches whenever the automaton reaches one, and so has no program. */
    public @Nullable PathNode acceptedAt(int slot) {
        return homes.find(slot) instanceof Home.Accepted accepted ? accepted.node() : null;
    }

    /** Announces that the next version lacks the slot. */
    public void retire(int slot) {
        buckets(slot).forEach(RowBucket::retire);
    }

    /** Gives up a retired slot that no match can see any more. */
    public void kill(int slot) {
        ShortLists lists = lists(slot);
        listedRows -= lists == null ? 0 : lists.remove(slot, program(slot));
        List<RowBucket> filed = buckets(slot);
        for (RowBucket bucket : filed) {
            bucket.kill(slot, program(slot));
            denseWords -= bucket.layout.dense() ? program(slot).length : 0;
            unsettle(bucket);
        }
        programs.set(slot, null);
        dead.set(slot);
        if (homes.find(slot) instanceof Home.Accepted accepted) {
            nfa.stopAccepting(accepted.node(), slot);
        }
        if (filed.isEmpty()) {
            free(slot);
        }
    }

    /** Shows readers the rows that were added, and drops dead ones where that is due. */
    public void settle(long nextVersion) {
        for (int i = 0; i < unsettled.size(); i++) {
            if (i % FETCHED_TOGETHER == 0) {
                fetch(i, Math.min(unsettled.size(), i + FETCHED_TOGETHER));
            }
            RowBucket bucket = unsettled.get(i);
            bucket.unsettled = false;
            bucket.settle(this, nextVersion);
            if (bucket.size == 0) {
                ClusterIndex.remove(bucket);
                buckets--;
            }
        }
        newRows.clear();
        boolean large = unsettled.size() > 1_024;
        unsettled.clear();
        if (large) {
            unsettled.trimToSize();
        }
    }

    /** Keeps a slot from being reused, because something outside the index names it. */
    public void reserve(int slot) {
        reserved.set(slot);
    }

    public void unreserveAllBut(Bits kept) {
        for (int slot = reserved.next(0); slot >= 0; slot = reserved.next(slot + 1)) {
            if (!kept.has(slot) && reserved.clear(slot) && homes.find(slot) == null) {
                ids.giveBack(slot);
            }
        }
    }

    /** Returns about how much memory the slots and their rows take, in all indexes. */
    public long bytes() {
        return (long) SLOT_BYTES * ids.inUse()
                + ROW_BYTES * rows
                + LISTED_ROW_BYTES * listedRows
                + BUCKET_BYTES * buckets
                + DENSE_WORD_BYTES * denseWords;
    }

    /** Returns a number above every slot. */
    public int limit() {
        return ids.limit();
    }

    void setHome(int slot, Home home) {
        homes.set(slot, home);
    }

    List<RowBucket> buckets(int slot) {
        Home home = homes.find(slot);
        if (home instanceof Home.Spread spread) {
            return Arrays.asList(spread.buckets);
        }
        return home instanceof RowBucket bucket ? List.of(bucket) : List.of();
    }

    /** Returns the short lists that have some of its rows, if any do. */
    @Nullable
    ShortLists lists(int slot) {
        Home home = homes.find(slot);
        return home instanceof Home.Spread spread ? spread.lists : home instanceof ShortLists lists ? lists : null;
    }

    private void unsettle(RowBucket bucket) {
        if (!bucket.unsettled) {
            bucket.unsettled = true;
            unsettled.add(bucket);
        }
    }

    boolean isDead(int slot) {
        return dead.has(slot);
    }

    void rowAdded(RowBucket bucket, int[] program) {
        denseWords += bucket.layout.dense() ? program.length : 0;
        rows++;
        buckets += bucket.size == 1 ? 1 : 0;
        unsettle(bucket);
    }

    void rowListed() {
        listedRows++;
    }

    void rowDropped(int slot) {
        rows--;
        if (!(homes.find(slot) instanceof Home.Spread spread) || --spread.rowsLeft == 0) {
            free(slot);
        }
    }

    private void fetch(int from, int to) {
        for (int i = from; i < to; i++) {
            touched += unsettled.get(i).touchColumns();
        }
    }

    private void free(int slot) {
        homes.set(slot, null);
        dead.clear(slot);
        if (!reserved.has(slot)) {
            ids.giveBack(slot);
        }
    }
}
