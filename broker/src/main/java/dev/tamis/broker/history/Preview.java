package dev.tamis.broker.history;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.history.History.Page;
import dev.tamis.broker.log.Archive;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Reservation;
import dev.tamis.engine.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One page of a preview in the making. */
final class Preview {
    private static final int READ_AT_ONCE = 256;
    private static final long PAGE_BYTES = 4 << 20;

    private final HistoryMatcher sieve;
    private final int limit;
    private final PreviewBudget budget;
    private final long began = System.nanoTime();
    private final List<StoredMessage> matched = new ArrayList<>();
    private final Map<Long, StoredMessage> previous = new LinkedHashMap<>();
    private final Map<Long, String> results = new LinkedHashMap<>();
    private final Map<Long, String> errors = new LinkedHashMap<>();
    private int tried;
    private long bytes;

    Preview(HistoryMatcher sieve, int limit, PreviewBudget budget) {
        this.sieve = sieve;
        this.limit = limit;
        this.budget = budget;
    }

    Page run(Log log, Reservation reservation, long after, long through) {
        long position = after;
        Archive.Run run;
        do {
            run = log.archive().read(position, through, READ_AT_ONCE, false);
            var previousOf = sieve.previousOf(log.series(), run.messages());
            for (StoredMessage message : run.messages()) {
                if (tried > 0 && isFull()) {
                    return new Page(matched, previous, results, errors, OptionalLong.of(position));
                }
                List<StoredMessage> earlier = previousOf.apply(message);
                Optional<Outcome<Long>> outcome = sieve.test(message, earlier);
                StoredMessage shown = outcome.filter(found -> found.size() > 0)
                        .flatMap(found ->
                                sieve.scope().visible(message, earlier).stream().findFirst())
                        .orElse(null);
                if (outcome.isPresent() && !hasRoom(reservation, message, shown, outcome.get())) {
                    return new Page(matched, previous, results, errors, OptionalLong.of(position));
                }
                outcome.ifPresent(found -> note(message, found));
                if (shown != null) {
                    previous.put(message.id(), shown);
                    bytes += shown.size();
                }
                tried++;
                position = message.id();
            }
        } while (run.more());
        return new Page(matched, previous, results, errors, OptionalLong.empty());
    }

    /** Only what matches is kept, so only that counts. It is loaded already, and so shared with nobody. */
    private boolean hasRoom(
            Reservation reservation, StoredMessage message, @Nullable StoredMessage before, Outcome<Long> outcome) {
        long kept = message.size()
                + (before == null ? 0 : before.size())
                + outcome.results().values().stream()
                        .mapToLong(result -> result.characters())
                        .sum();
        boolean hasRoom = outcome.size() == 0 || reservation.admit(message.id(), 0, kept);
        if (!hasRoom && matched.isEmpty()) {
            throw new Reservation.Shortage();
        }
        return hasRoom;
    }

    private boolean isFull() {
        return matched.size() + errors.size() >= limit
                || bytes >= PAGE_BYTES
                || tried >= budget.messages()
                || System.nanoTime() - began >= budget.time().toNanos();
    }

    private void note(StoredMessage message, Outcome<Long> outcome) {
        outcome.errors().values().forEach(cause -> errors.put(message.id(), cause));
        if (outcome.size() > 0) {
            matched.add(message);
            bytes += message.size();
        }
        outcome.results().values().forEach(result -> {
            results.put(message.id(), result.json());
            bytes += result.characters();
        });
    }
}
