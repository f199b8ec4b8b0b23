package dev.tamis.toolkit.extract;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Ranks the children of one element that fit a step and pass its filter. A filter looks only downwards, so each
 * sibling's is decided before the next one starts.
 */
final class Siblings {
    private record Waiting(long rank, PendingTruth inRange) {}

    private final int first;
    private final int last;
    /** When ranks count from the end: the siblings whose fate depends on how many more will come. */
    private final Deque<Waiting> waiting = new ArrayDeque<>();

    private long passed;
    private boolean countIsLost;
    private boolean isFiltering;
    private boolean ended;

    /** Takes the ranks as {@link Condition.Ranked} gives them. */
    Siblings(int first, int last) {
        this.first = first;
        this.last = last;
    }

    /** Returns whether no later sibling can be in range. */
    boolean isPast() {
        return first > 0 && passed >= last;
    }

    /** Takes the next sibling, and returns whether it passes the filter with a rank in range. */
    PendingTruth next(PendingTruth filter) {
        if (first > 0) {
            PendingTruth inRange =
                    countIsLost ? PendingTruth.ERROR : passed + 1 >= first ? PendingTruth.TRUE : PendingTruth.FALSE;
            filter.listen(truth -> {
                passed += truth == Truth.TRUE ? 1 : 0;
                countIsLost |= truth == Truth.ERROR;
            });
            return PendingTruth.and(filter, inRange);
        }
        PendingTruth inRange = new PendingTruth();
        isFiltering = true;
        filter.listen(truth -> countFromEnd(truth, inRange));
        return inRange;
    }

    /** Says that no more siblings will start. */
    void end() {
        ended = true;
        settle();
    }

    private void countFromEnd(Truth filter, PendingTruth inRange) {
        isFiltering = false;
        if (filter == Truth.TRUE) {
            waiting.add(new Waiting(++passed, inRange));
        } else {
            inRange.decide(filter);
        }
        while (filter == Truth.ERROR && !waiting.isEmpty()) {
            waiting.remove().inRange().decide(Truth.ERROR);
        }
        settle();
    }

    private void settle() {
        boolean isFinal = ended && !isFiltering;
        while (!waiting.isEmpty()) {
            long fromEnd = waiting.element().rank() - passed - 1;
            boolean staysInRange = first == -Integer.MAX_VALUE && fromEnd <= last;
            if (!isFinal && !staysInRange && fromEnd >= first) {
                return;
            }
            waiting.remove().inRange().decide(Truth.of(staysInRange || (first <= fromEnd && fromEnd <= last)));
        }
    }
}
