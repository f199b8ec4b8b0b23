package dev.tamis.broker.link;

import dev.tamis.broker.link.LinkTable.Definition;
import dev.tamis.broker.store.Ownership;
import dev.tamis.broker.store.PeriodicTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Keeps the links that run in this process equal to those that are stored and that it owns. */
final class LinkSupervisor implements AutoCloseable {
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(10);

    private final LinkTable table;
    private final Ownership ownership;
    private final LinkCarrier carrier;
    private final Function<Definition, LinkEnd> ends;
    private final Interests interests;
    private final Map<Definition, LinkCarrier.Running> running = new ConcurrentHashMap<>();
    private final PeriodicTask task;

    LinkSupervisor(LinkTable table, LinkCarrier carrier, Function<Definition, LinkEnd> ends, Interests interests) {
        this.table = table;
        this.ownership = table.database().peers();
        this.carrier = carrier;
        this.ends = ends;
        this.interests = interests;
        task = new PeriodicTask("linking", RETRY_PAUSE, this::reconcile);
    }

    LinkCarrier carrier() {
        return carrier;
    }

    /** Tells it that the links, or their owners, may have changed. */
    void review() {
        task.wake();
    }

    void wakeLinks() {
        running.values().forEach(LinkCarrier.Running::wake);
    }

    @Override
    public void close() {
        task.close();
        running.values().forEach(LinkCarrier.Running::stop);
        carrier.close();
    }

    /** Stops before it starts, so that a link never meets its predecessor upstream. */
    private boolean reconcile() {
        List<Definition> stored = table.database().read(table::definitions);
        List<Definition> owned = stored.stream()
                .filter(link -> ownership.owns("link/" + link.name()))
                .toList();
        running.forEach((link, work) -> {
            if (!owned.contains(link)) {
                running.remove(link);
                if (stored.stream().anyMatch(other -> mayContinue(other, link))) {
                    work.stop();
                } else {
                    work.withdraw();
                }
            }
        });
        for (Definition link : owned) {
            if (!running.containsKey(link)) {
                LinkCarrier.Running work = carrier.start(ends.apply(link), interests);
                running.put(link, work);
                // A subscription that came just now has not found it in the map.
                work.wake();
            }
        }
        return false;
    }

    /** A new URL may lead to the same broker, and withdrawing would then lose messages. */
    private static boolean mayContinue(Definition next, Definition earlier) {
        return next.target().subscriber().equals(earlier.target().subscriber())
                && next.name().equals(earlier.name());
    }
}
