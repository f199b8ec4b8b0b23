package dev.tamis.engine.context;

import dev.tamis.engine.table.IntArrays;

/**
 * The entries at the root of the index, oldest first: those whose context has left the cover they are filed under.
 * Every message verifies them. It is immutable, since a longer list only writes beyond the end of a shorter.
 */
final class Strays {
    static final Strays NONE = new Strays(new ContextEntry[0], IntArrays.EMPTY, 0, 0, 0);

    private final ContextEntry[] entries;
    /** The entries' slots, which a match can list without touching the entries. */
    private final int[] slots;

    private final int from;
    private final int to;
    private final int retired;

    private Strays(ContextEntry[] entries, int[] slots, int from, int to, int retired) {
        this.entries = entries;
        this.slots = slots;
        this.from = from;
        this.to = to;
        this.retired = retired;
    }

    int size() {
        return to - from;
    }

    ContextEntry get(int index) {
        return entries[from + index];
    }

    int slot(int index) {
        return slots[from + index];
    }

    /** Returns whether some have been retired, so that their slots may have passed to other subscriptions. */
    boolean hasRetired() {
        return retired > 0;
    }

    /** Only the latest list may be asked. */
    Strays with(ContextEntry entry) {
        Strays roomy = to < entries.length ? this : compacted();
        roomy.entries[roomy.to] = entry;
        roomy.slots[roomy.to] = entry.slot;
        return new Strays(roomy.entries, roomy.slots, roomy.from, roomy.to + 1, roomy.retired);
    }

    /** Drops the retired entries at its start, and the others too once half the array is of no use. */
    Strays afterRetiring(int count) {
        int first = from;
        while (first < to && entries[first].retired) {
            first++;
        }
        Strays rest = new Strays(entries, slots, first, to, retired + count - (first - from));
        return first == to ? NONE : first + rest.retired > to / 2 ? rest.compacted() : rest;
    }

    private Strays compacted() {
        ContextEntry[] live = new ContextEntry[2 * (size() - retired) + 4];
        int[] liveSlots = new int[live.length];
        int count = 0;
        for (int i = from; i < to; i++) {
            if (retired == 0 || !entries[i].retired) {
                live[count] = entries[i];
                liveSlots[count++] = slots[i];
            }
        }
        return new Strays(live, liveSlots, 0, count, 0);
    }
}
