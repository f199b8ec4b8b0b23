package dev.tamis.broker.window;

import com.carrotsearch.hppc.LongArrayList;
import dev.tamis.broker.Notification;
import dev.tamis.broker.log.Entry;
import dev.tamis.broker.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The entries of the log that are one delivery's or one group's. Any thread may use it, and its methods block. */
public abstract class Source {
    private static final int EXAMINED_AT_ONCE = 1_024;
    private static final int EXAMINED_IN_A_SCAN = 4_096;

    /**
     * Some entries of its own.
     *
     * @param passed whether there were others' among them
     * @param more whether the log goes on after {@code through}
     */
    record Found(LongArrayList entries, long through, boolean passed, boolean more) {}

    private record Stretch(long through, int entries) {}

    final Log log;
    private final String identity;

    /** What has been counted, by the entry after which it begins. Guarded by itself. */
    private final NavigableMap<Long, Stretch> counted = new TreeMap<>();

    /** The identity keeps its items' ids apart from those of other sources. */
    Source(Log log, String identity) {
        this.log = log;
        this.identity = identity;
    }

    /** Completes when it may have an entry after the given one. Completing the future ends the wait. */
    public abstract CompletableFuture<Boolean> await(long after);

    /** As {@link Log#skipLost}. */
    public abstract long skipLost(long after);

    /** Looks at the next so many entries that might be its own. */
    abstract Found examine(long after, int limit);

    /** Returns whether a subscription of its own had no answer after one entry and through another. */
    abstract boolean skipped(long after, long through);

    /** Returns nothing if the entry has no match of its own. */
    abstract @Nullable Item item(Entry entry, boolean gap);

    /** Finds the next entries, at most {@code limit}. Where most are others', it may end early, even with none. */
    public Scan scan(long after, int limit) {
        long from = skipLost(after);
        Found found = find(from, limit);
        for (long moved = skipLost(from); moved != from; moved = skipLost(from)) {
            from = moved;
            found = find(from, limit);
        }
        boolean anyGap = hasGap(from, found.through());
        boolean gap = from > after;
        List<Slot> slots = new ArrayList<>(found.entries().size());
        long before = from;
        for (long entry : found.entries().toArray()) {
            slots.add(Slot.fresh(entry, gap || (anyGap && hasGap(before, entry))));
            gap = false;
            before = entry;
        }
        gap |= anyGap && hasGap(before, found.through());
        return new Scan(after, slots, found.through(), gap, found.passed() || anyGap || from > after, found.more());
    }

    /** Counts the entries after one, with at most so many scans. It remembers, so a later call comes further. */
    public long count(long after, int scans) {
        long from = skipLost(after);
        long total = 0;
        synchronized (counted) {
            counted.headMap(from).clear();
            for (int left = scans; left > 0; ) {
                Stretch stretch = counted.get(from);
                if (stretch == null) {
                    left--;
                    Found found = find(from, EXAMINED_AT_ONCE);
                    Long known = counted.higherKey(from);
                    long end = known == null ? found.through() : Math.min(known, found.through());
                    stretch =
                            new Stretch(end, (int) Arrays.stream(found.entries().toArray())
                                    .filter(entry -> entry <= end)
                                    .count());
                    if (!found.more() && end == found.through()) {
                        return total + stretch.entries();
                    }
                    counted.put(from, stretch);
                }
                total += stretch.entries();
                from = stretch.through();
            }
        }
        return total;
    }

    /** Returns whether the entry is retained, and is its own. */
    public boolean has(long entry) {
        return entry > log.horizon() && examine(entry - 1, 1).entries().contains(entry);
    }

    final Item item(Notification notification, Item.@Nullable Matches matches, boolean gap) {
        return new Item(identity, notification, matches, gap, null);
    }

    private Found find(long after, int limit) {
        Found found = examine(after, Math.min(limit, EXAMINED_AT_ONCE));
        LongArrayList entries = found.entries();
        boolean passed = found.passed();
        for (int examined = Math.min(limit, EXAMINED_AT_ONCE);
                found.more() && entries.size() < limit && examined < EXAMINED_IN_A_SCAN; ) {
            int next = Math.min(examined, EXAMINED_AT_ONCE);
            found = examine(found.through(), next);
            entries.addAll(found.entries());
            passed |= found.passed();
            examined += next;
        }
        if (entries.size() <= limit) {
            return new Found(entries, found.through(), passed, found.more());
        }
        entries.resize(limit);
        return new Found(entries, entries.get(limit - 1), passed, true);
    }

    private boolean hasGap(long after, long through) {
        return log.gaps().after(after) <= through || skipped(after, through);
    }
}
