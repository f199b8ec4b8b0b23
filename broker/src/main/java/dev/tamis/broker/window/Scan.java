package dev.tamis.broker.window;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * All that a {@link Source} has after one entry and through another. It is immutable, and so can be carried into a
 * transaction, where {@link Window#admit} takes whatever of it is new.
 *
 * @param gap whether something was lost after the last of the slots
 * @param passed whether it went past a gap or others' entries, which is progress even without a slot
 * @param more whether it ended before the log did
 */
public record Scan(long after, List<Slot> slots, long through, boolean gap, boolean passed, boolean more) {
    /** Returns a scan that has yet to begin. */
    public static Scan at(long entry) {
        return new Scan(entry, List.of(), entry, false, false, true);
    }

    /** Joins the scan that began where this one ends. */
    public Scan then(Scan next) {
        List<Slot> all = new ArrayList<>(slots);
        all.addAll(next.slots);
        boolean found = !next.slots.isEmpty();
        if (gap && found) {
            all.set(slots.size(), next.slots.get(0).afterGap());
        }
        return new Scan(after, all, next.through, next.gap || (gap && !found), passed || next.passed, next.more);
    }

    /** Returns the part that a window which has reached the entry still lacks. */
    public Scan from(long entry) {
        if (entry <= after) {
            return this;
        }
        return entry >= through
                ? new Scan(entry, List.of(), entry, false, false, more || entry > through)
                : new Scan(entry, slots.subList(countThrough(entry), slots.size()), through, gap, passed, more);
    }

    /** Returns the part that ends with the slot at this cursor, which is nothing if that lies before the scan. */
    public Scan upTo(long cursor) {
        return new Scan(after, slots.subList(0, countThrough(cursor)), Math.max(after, cursor), false, passed, true);
    }

    /** Returns the part before the first slot. */
    public Scan lead() {
        return slots.isEmpty()
                ? this
                : new Scan(
                        after,
                        List.of(),
                        slots.get(0).cursor() - 1,
                        slots.get(0).gap(),
                        passed,
                        true);
    }

    /** Returns whether storing its {@link #lead} would spare a later scan some work. */
    public boolean hasLead() {
        return passed && lead().through > after;
    }

    private int countThrough(long entry) {
        int found = Collections.binarySearch(slots, Slot.fresh(entry, false), Comparator.comparingLong(Slot::cursor));
        return found < 0 ? -found - 1 : found + 1;
    }
}
