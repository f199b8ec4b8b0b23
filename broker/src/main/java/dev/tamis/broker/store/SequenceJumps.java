package dev.tamis.broker.store;

import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The places where the numbers of commits and of entries jump forward.
 *
 * <p>Nothing in a database tells whether it is an older copy of itself. So each writer that cannot vouch for the past
 * first moves both counters to the present time in microseconds. Neither counts that fast, so whatever was numbered
 * after the copy was made lies inside the jump, and no number is given twice:
 *
 * <pre>
 * 1 2 3 backup 4 5 6
 * 1 2 3 restore ....... 1798000000000001 1798000000000002
 * </pre>
 *
 * Such numbers stay below 2^53, and so exact in JavaScript, until the year 2255.
 */
public final class SequenceJumps {
    private static final Logger LOG = LoggerFactory.getLogger(SequenceJumps.class);

    /** How far the clocks of a cluster's nodes may differ without a warning. */
    private static final Duration SKEW = Duration.ofMinutes(1);

    /** A jump is kept this long, and for as long as the log has entries before it. */
    private static final Duration KEPT = Duration.ofDays(30);

    private record Jump(long landed, long commitBefore, long entryBefore) {}

    private final NavigableMap<Long, Jump> byLanding = new ConcurrentSkipListMap<>();
    private volatile long last;

    SequenceJumps() {}

    /** Jumps in a transaction that has just raised the count of commits. A new database has no past, and stays put. */
    public void make(Transaction transaction) {
        long commit = transaction.get(Counter.COMMIT);
        if (commit == 1) {
            return;
        }
        long entry = transaction.get(Counter.ENTRY);
        long now = 1_000 * System.currentTimeMillis();
        long landed = Math.max(now, Math.max(commit, entry) + 1);
        if (landed - now > 1_000 * SKEW.toMillis()) {
            LOG.warn("The clock is behind the database's ids. If this is a restored copy, ids may be issued again.");
        }
        transaction.defer(
                "DELETE FROM leaps WHERE landed <= ? AND landed < ?",
                transaction.get(Counter.DROPPED),
                landed - 1_000 * KEPT.toMillis());
        transaction.defer(
                "INSERT INTO leaps (landed, commit_before, entry_before) VALUES (?, ?, ?)", landed, commit - 1, entry);
        transaction.set(Counter.COMMIT, landed);
        transaction.set(Counter.ENTRY, landed);
        transaction.set(Counter.LEAP, landed);
        transaction.afterCommit(() -> byLanding.put(landed, new Jump(landed, commit - 1, entry)));
    }

    /** Returns how many entries were ever made after one id and through another. */
    public long entriesBetween(long after, long through) {
        long entries = Math.max(0, through - after);
        for (Jump jump : byLanding.tailMap(after, false).values()) {
            if (jump.entryBefore() >= through) {
                break;
            }
            entries -= Math.max(0, Math.min(jump.landed(), through) - Math.max(jump.entryBefore(), after));
        }
        return entries;
    }

    /** Returns where the jump over this cursor landed. If there is one, the cursor is from a history that was lost. */
    public Optional<Long> over(long cursor) {
        return over(cursor, Jump::entryBefore);
    }

    public boolean skipCommit(long commit) {
        return over(commit, Jump::commitBefore).isPresent();
    }

    /** Reads the jumps that are new, through the value of {@link Counter#LEAP}. */
    void follow(Handle sql, long through) {
        if (through > last) {
            sql.select(
                            "SELECT landed, commit_before, entry_before FROM leaps WHERE landed > ? AND landed <= ?",
                            last,
                            through)
                    .map((row, context) -> new Jump(row.getLong(1), row.getLong(2), row.getLong(3)))
                    .forEach(jump -> byLanding.put(jump.landed(), jump));
            last = through;
        }
    }

    private Optional<Long> over(long number, ToLongFunction<Jump> before) {
        return Optional.ofNullable(byLanding.higherEntry(number))
                .filter(next -> before.applyAsLong(next.getValue()) < number)
                .map(Map.Entry::getKey);
    }
}
