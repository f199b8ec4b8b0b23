package dev.tamis.cluster.peers;

import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jdbi.v3.core.Jdbi;

/**
 * Passes what other nodes have announced to the mirrors. Memory changes only under one lock, which this node's own
 * transactions hold until memory reflects them, so an older value never overwrites a newer one.
 */
final class Invalidations {
    private static final Duration KEPT = Duration.ofHours(1);
    private static final int SWEPT_AT_ONCE = 10_000;

    private final Jdbi readers;
    private final ReentrantLock memory = new ReentrantLock();
    private final Map<String, Consumer<Set<String>>> mirrors = new LinkedHashMap<>();
    private volatile long applied;
    private volatile boolean started;

    /** Must be made before any copy is first read. */
    Invalidations(Jdbi readers) {
        this.readers = readers;
        applied = readers.withHandle(Counter.NOTICE::read);
    }

    void add(String table, Consumer<Set<String>> reread) {
        hold();
        try {
            mirrors.merge(table, reread, Consumer::andThen);
        } finally {
            release();
        }
    }

    /** Until now the copies were still being read, and notices only piled up. */
    void start() {
        started = true;
    }

    void applyThrough(long last) {
        if (!started || last <= applied) {
            return;
        }
        hold();
        try {
            if (last > applied) {
                Map<String, Set<String>> keys = read(last);
                mirrors.forEach(
                        (table, reread) -> Optional.ofNullable(keys.get(table)).ifPresent(reread));
                applied = last;
            }
        } finally {
            release();
        }
    }

    void skipOwn(long after, long through) {
        if (applied == after) {
            applied = through;
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // A transaction holds it across calls.
    void hold() {
        memory.lock();
    }

    boolean isHeld() {
        return memory.isHeldByCurrentThread();
    }

    void release() {
        if (isHeld()) {
            memory.unlock();
        }
    }

    /** Deletes some old notices, and returns whether there may be more. */
    boolean sweep() {
        String delete = """
                DELETE FROM notices WHERE made_at < now() - make_interval(secs => ?)
                AND number < (SELECT min(number) + ? FROM notices)""";
        return readers.withHandle(sql -> sql.execute(delete, KEPT.toSeconds(), SWEPT_AT_ONCE)) == SWEPT_AT_ONCE;
    }

    private Map<String, Set<String>> read(long last) {
        List<Map.Entry<String, String>> rows = readers.withHandle(sql -> sql.select(
                        "SELECT mirror, key FROM notices WHERE number > ? AND number <= ? ORDER BY number",
                        applied,
                        last)
                .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                .list());
        if (rows.size() < last - applied) {
            throw new Session.Diverged("this node was cut off from the database for over an hour");
        }
        Map<String, Set<String>> keys = new HashMap<>();
        rows.forEach(row -> keys.computeIfAbsent(row.getKey(), table -> new LinkedHashSet<>())
                .add(row.getValue()));
        return keys;
    }
}
