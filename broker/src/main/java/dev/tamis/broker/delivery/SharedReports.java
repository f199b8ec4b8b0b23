package dev.tamis.broker.delivery;

import dev.tamis.broker.delivery.Deliveries.Attempt;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Lets any node of a cluster show an outlet's attempts. The defaults are those of a lone broker, which has {@link #NONE}. */
public interface SharedReports {
    SharedReports NONE = new SharedReports() {};

    /** A courier's state, for other threads. */
    record Report(int failures, Optional<Instant> due, List<Attempt> attempts) {
        public static final Report NONE = new Report(0, Optional.empty(), List.of());
    }

    /** It never waits. */
    default void post(int inbox, Report report) {}

    /** Returns what the outlet's owner last posted. */
    default Report of(int inbox) {
        return Report.NONE;
    }

    /** Returns inboxes whose last attempt failed, on whichever node. */
    default List<Integer> failing(int limit) {
        return List.of();
    }

    default void close() {}
}
