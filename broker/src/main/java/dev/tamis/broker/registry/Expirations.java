package dev.tamis.broker.registry;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/**
 * When the subscriptions in this process's matcher expire. Deleting one takes a commit, for which no publisher should
 * wait, so until it has left the matcher its matches are thrown away. A key's time never changes.
 */
public final class Expirations {
    private static final int BYTES_FOR_A_KEY = 160;

    private record Due(Instant time, long key) {}

    private final TreeSet<Due> held =
            new TreeSet<>(Comparator.comparing(Due::time).thenComparingLong(Due::key));

    /** Those that are deleted and still held: a cluster's matcher learns of a commit some time after it. */
    private final Set<Long> deleted = new HashSet<>();

    /**
     * Has all that are held, and some that were. A match that has this map may still see a key that is removed
     * meanwhile, so none is taken out; the map is replaced once half of it is stale.
     */
    private volatile Map<Long, Due> known = new ConcurrentHashMap<>();

    private volatile Instant first = Instant.MAX;
    private volatile int count;

    /** Returns the test for keys whose time is up at that instant. Ask before matching. */
    public LongPredicate expiredAt(Instant now) {
        Map<Long, Due> times = known;
        if (now.isBefore(first)) {
            return key -> false;
        }
        return key -> {
            Due due = times.get(key);
            return due != null && !now.isBefore(due.time());
        };
    }

    /** Returns about how much memory it takes. */
    public long bytes() {
        return (long) BYTES_FOR_A_KEY * count;
    }

    /** Call it before a match can see the key. */
    public synchronized void add(long key, Instant time) {
        held.add(known.computeIfAbsent(key, absent -> new Due(time, key)));
        changed();
    }

    /** Call it once no new match can see the key. */
    public synchronized void remove(long key) {
        Due due = known.get(key);
        if (due != null && held.remove(due)) {
            deleted.remove(key);
            changed();
        }
    }

    /** Is for a matcher that starts afresh. */
    public synchronized void clear() {
        held.clear();
        deleted.clear();
        changed();
    }

    /** Returns the first keys that have expired and are still to be deleted. */
    synchronized List<Long> toDelete(Instant now, int most) {
        return held.stream()
                .takeWhile(due -> !now.isBefore(due.time()))
                .map(Due::key)
                .filter(key -> !deleted.contains(key))
                .limit(most)
                .toList();
    }

    synchronized void noteDeleted(long key) {
        Due due = known.get(key);
        if (due != null && held.contains(due)) {
            deleted.add(key);
        }
    }

    private void changed() {
        count = held.size();
        if (known.size() > 2 * held.size()) {
            known = held.stream().collect(Collectors.toConcurrentMap(Due::key, due -> due));
        }
        first = held.isEmpty() ? Instant.MAX : held.first().time();
    }
}
