package dev.tamis.broker.registry;

import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * When subscriptions expire. Deleting one takes a commit, for which no publisher should wait, so until then its key is in
 * the {@link #expired} set, and its matches are thrown away.
 */
public final class Expirations {
    static final int BYTES_FOR_A_KEY = 160;

    private record Due(Instant time, long key) {}

    private final Clock clock;
    private final Map<Long, Due> byKey = new HashMap<>();
    private final TreeSet<Due> coming =
            new TreeSet<>(Comparator.comparing(Due::time).thenComparingLong(Due::key));

    private final Set<Long> undeleted = new LinkedHashSet<>();
    /**
     * Holds the undeleted keys, and some deleted ones. A match that has this set may still see a key that is deleted
     * meanwhile, so none is taken out; the set is replaced once half of it is stale. It is written before {@link #next},
     * and read after it.
     */
    private volatile Set<Long> expired = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Instant next;
    private volatile int count;

    public Expirations(Clock clock) {
        this.clock = clock;
    }

    /** Returns the keys that the matcher may still hold though their time is up. Ask before matching. */
    public Set<Long> expired() {
        Instant due = next;
        if (due != null && !clock.instant().isBefore(due)) {
            advance();
        }
        return expired;
    }

    /** Returns the first keys that have expired and are still to be deleted. */
    synchronized List<Long> toDelete(int most) {
        advance();
        return undeleted.stream().limit(most).toList();
    }

    /** Returns about how much memory it takes. */
    public long bytes() {
        return (long) BYTES_FOR_A_KEY * count;
    }

    /** Call it before a match can see these keys. */
    public synchronized void add(Map<Long, Instant> times) {
        times.forEach((key, time) -> coming.add(byKey.computeIfAbsent(key, absent -> new Due(time, key))));
        findNext();
    }

    /** Call it once no new match can see these keys. */
    public synchronized void remove(List<Long> keys) {
        for (Long key : keys) {
            Due due = byKey.remove(key);
            if (due != null) {
                coming.remove(due);
                undeleted.remove(key);
            }
        }
        if (expired.size() > 2 * undeleted.size()) {
            Set<Long> left = ConcurrentHashMap.newKeySet(undeleted.size());
            left.addAll(undeleted);
            expired = left;
        }
        findNext();
    }

    private synchronized void advance() {
        Instant now = clock.instant();
        while (!coming.isEmpty() && !now.isBefore(coming.first().time())) {
            Long key = Objects.requireNonNull(coming.pollFirst()).key();
            undeleted.add(key);
            expired.add(key);
        }
        findNext();
    }

    private void findNext() {
        count = byKey.size();
        next = coming.isEmpty() ? null : coming.first().time();
    }
}
