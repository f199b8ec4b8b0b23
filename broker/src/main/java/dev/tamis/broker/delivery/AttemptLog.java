package dev.tamis.broker.delivery;

import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Storable;
import dev.tamis.broker.store.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The stored attempts of each window. Those that went well cannot crowd out the last that did not. */
public final class AttemptLog {
    private static final int KEPT = 10_000;
    private static final int FAILURES_KEPT = 1_000;
    private static final int PRUNED_EVERY = 1_000;

    /**
     * One try.
     *
     * @param cursor the last notification that it carried; empty for an errand, such as a request to confirm
     * @param count how many it carried
     */
    public record Attempt(long number, Instant at, Duration took, OptionalLong cursor, int count, Verdict verdict) {}

    /** Which to list: those before a number, from one time and before another, with one outcome or any. */
    public record Query(long before, Instant since, Instant until, Verdict.@Nullable Result outcome, int limit) {
        private static final Instant LAST = Instant.ofEpochMilli(Long.MAX_VALUE);

        public Query(
                Optional<Long> before,
                Optional<Instant> since,
                Optional<Instant> until,
                Verdict.@Nullable Result outcome,
                int limit) {
            this(before.orElse(Long.MAX_VALUE), since.orElse(Instant.EPOCH), until.orElse(LAST), outcome, limit);
        }
    }

    private final Database database;

    AttemptLog(Database database) {
        this.database = database;
    }

    static void add(Transaction transaction, long window, Attempt attempt) {
        Verdict verdict = attempt.verdict();
        transaction.defer(
                """
                INSERT INTO delivery_attempts (window_id, number, made_at, millis, entry, items, outcome, status, detail, answer)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                window,
                attempt.number(),
                attempt.at().toEpochMilli(),
                attempt.took().toMillis(),
                attempt.cursor().orElse(0),
                attempt.count(),
                verdict.result().name(),
                Objects.requireNonNullElse(verdict.status(), 0),
                storable(verdict.detail()),
                storable(verdict.answer()));
        if (attempt.number() > KEPT && attempt.number() % PRUNED_EVERY == 0) {
            transaction.defer("""
                    DELETE FROM delivery_attempts WHERE window_id = ? AND number <= ? AND (outcome = 'DELIVERED' OR number <= (
                    SELECT number FROM delivery_attempts WHERE window_id = ? AND outcome <> 'DELIVERED'
                    ORDER BY number DESC LIMIT 1 OFFSET ?))""", window, attempt.number() - KEPT, window, FAILURES_KEPT);
        }
    }

    /** Returns them newest first. */
    List<Attempt> find(long window, Query query) {
        String outcome = query.outcome() == null ? "%" : query.outcome().name();
        return database.read(sql -> sql.select(
                        """
                        SELECT number, made_at, millis, entry, items, outcome, status, detail, answer FROM delivery_attempts
                        WHERE window_id = ? AND number < ? AND made_at >= ? AND made_at < ? AND outcome LIKE ?
                        ORDER BY number DESC LIMIT ?""",
                        window,
                        query.before(),
                        query.since().toEpochMilli(),
                        query.until().toEpochMilli(),
                        outcome,
                        query.limit())
                .map((row, context) -> attempt(row))
                .list());
    }

    /** Nearly every text is plain and short, and is spared the regular expressions. */
    private static String storable(String text) {
        return text.length() < 100 && text.chars().allMatch(next -> next >= ' ' && next <= '~')
                ? text
                : Storable.cause(text);
    }

    private static Attempt attempt(ResultSet row) throws SQLException {
        return new Attempt(
                row.getLong(1),
                Instant.ofEpochMilli(row.getLong(2)),
                Duration.ofMillis(row.getLong(3)),
                row.getLong(4) == 0 ? OptionalLong.empty() : OptionalLong.of(row.getLong(4)),
                row.getInt(5),
                new Verdict(
                        Verdict.Result.valueOf(row.getString(6)),
                        row.getString(8),
                        Duration.ZERO,
                        row.getInt(7) == 0 ? null : Integer.valueOf(row.getInt(7)),
                        row.getString(9)));
    }
}
