package dev.tamis.engine.context;

import org.jspecify.annotations.Nullable;

/**
 * One filing of a subscription that reads context: its slot, and the region that the slot's cover is right for. It is
 * its region rather than having one because an update waits on memory: each object on the way is a cache miss.
 */
final class ContextEntry extends Region {
    final int slot;
    final ContextOwner subscriber;
    final ContextClause[] clauses;
    final double[] offsets;
    /** How many false positives cost as much as filing it again. */
    final int price;

    /** The number of the snapshot made by the subscriber's last update before this filing. */
    private final long filedAt;

    /** How many messages there had been by then. */
    final long born;

    /** Whether its region is no more than the context that it was filed under. */
    final boolean sharp;

    /** Matching threads count without a lock: losing a few only delays a decision. */
    int falsePositives;
    /** Whether the writer has taken a slot in its place, which then holds the subject. */
    boolean replaced;

    /** Whether its cover narrows nothing down. Only the writer uses it. */
    boolean unindexed;

    // What its cover has spent on lists. Only the writer uses these.
    int coveredValues;
    int coverBytes;

    // These are guarded by the contexts' lock. A match that lists the entry as a stray also sees the flag.
    boolean strayed;
    boolean retired;

    @Nullable
    ContextEntry previous;

    @Nullable
    ContextEntry next;

    /** What stays the same from one filing of a subscription to the next. */
    @SuppressWarnings("ArrayRecordComponent") // Short-lived, and never compared.
    record Subject(ContextOwner subscriber, ContextClause[] clauses, double[] offsets) {}

    ContextEntry(int slot, Subject subject, Region region, long filedAt, long born, boolean sharp, int price) {
        super(region);
        this.slot = slot;
        this.subscriber = subject.subscriber();
        this.clauses = subject.clauses();
        this.offsets = subject.offsets();
        this.filedAt = filedAt;
        this.born = born;
        this.sharp = sharp;
        this.price = price;
    }

    Subject subject() {
        return new Subject(subscriber, clauses, offsets);
    }

    boolean hasBeenUpdated() {
        return subscriber.since() != filedAt;
    }

    /** Even a sharp cover has false positives, such as the corners of the box around a circle. */
    boolean mayBeSharpened() {
        return !sharp || hasBeenUpdated();
    }
}
