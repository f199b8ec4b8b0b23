package dev.tamis.broker.registry;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.registry.SubscriptionTable.Row;
import dev.tamis.broker.store.Peers;
import dev.tamis.broker.store.Transaction;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Counts the messages for which each subscription had no answer, and suspends one that keeps going over budget.
 *
 * <p>Counts are in memory, so that a failure costs no write; a suspension is on disk. Both belong to a key, so a
 * subscription that is replaced starts afresh. A scope is tested first, so no cause comes from a message outside it.
 */
public final class Failures {
    private static final String MIRROR = "failures";
    private static final int OVERRUNS = 5;
    private static final Duration WINDOW = Duration.ofMinutes(10);
    private static final int REMEMBERED = 50_000;

    /** @param overruns the times of the latest overruns that lie within the window */
    private record Tally(long count, String cause, Instant time, List<Instant> overruns) {
        Tally then(String nextCause, Instant now) {
            List<Instant> recent = nextCause.startsWith("over its budget of ")
                    ? Stream.concat(Stream.of(now), overruns.stream())
                            .filter(overrun -> overrun.plus(WINDOW).isAfter(now))
                            .limit(OVERRUNS)
                            .toList()
                    : overruns;
            return new Tally(count + 1, nextCause, now, recent);
        }

        String json(boolean suspended) {
            return Json.text(json -> {
                json.writeStartObject();
                json.writeBooleanField("suspended", suspended);
                json.writeNumberField("failures", count);
                json.writeStringField("lastCause", cause);
                json.writeStringField("lastFailedAt", MessageJson.time(time));
                json.writeEndObject();
            });
        }
    }

    private static final Tally NONE = new Tally(0, "", Instant.EPOCH, List.of());

    private final Registrar registrar;
    private final SubscriptionTable table;
    private final Clock clock;
    private final Set<Long> suspending = ConcurrentHashMap.newKeySet();
    private final Cache<Long, Tally> tallies = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(REMEMBERED)
            .build();

    public Failures(Registrar registrar, SubscriptionTable table, Peers peers, Clock clock) {
        this.registrar = registrar;
        this.table = table;
        this.clock = clock;
        peers.mirror(
                MIRROR,
                failures -> failures.forEach(failure -> {
                    String[] parts = failure.split(" ", 3);
                    count(Long.parseLong(parts[1]), parts[2]);
                }));
    }

    /** Has the other nodes of a cluster count a failure, which this one {@link #report reports}. */
    public static void announce(Transaction transaction, long message, long key, String cause) {
        transaction.announce(MIRROR, message + " " + key + " " + cause.replace('\0', ' '));
    }

    /** Notes a failure. It never waits: a suspension takes its turn among other changes. */
    @SuppressWarnings("FutureReturnValueIgnored") // If suspending fails, the next overrun tries again.
    public void report(long key, String cause) {
        Tally tally = count(key, cause);
        if (tally.overruns().size() == OVERRUNS && cause.startsWith("over its budget of ") && suspending.add(key)) {
            registrar
                    .run(() -> registrar.suspend(key, transaction -> table.suspend(transaction, key, tally.json(true))))
                    .whenComplete((done, failure) -> suspending.remove(key));
        }
    }

    /** Returns a subscription as its owner sees it: with a {@code status} if it has ever failed. */
    String describe(Row row) {
        Tally tally = tallies.getIfPresent(row.key());
        String status = row.suspension() != null || tally == null ? row.suspension() : tally.json(false);
        return status == null
                ? row.json()
                : row.json().substring(0, row.json().length() - 1) + ",\"status\":" + status + "}";
    }

    private Tally count(long key, String cause) {
        return tallies.asMap()
                .compute(key, (same, earlier) -> (earlier == null ? NONE : earlier).then(cause, clock.instant()));
    }
}
