package dev.tamis.broker.history;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Archive.Head;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Series;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a replay must know of the other messages with the keys of those that it would deliver. It walks along all their
 * keys together, so a step costs a few queries however many there are.
 */
record KeyedReplay(Log log, HistoryMatcher sieve) {
    /** A repeat does less harm than a miss, so a run of matches that is longer than this counts as new. */
    private static final int LONGEST_RUN = 1_000;

    /**
     * Returns, by message, the id of a later one with its key and within the scope, if there is any. It is no greater than {@code through}, if there is such a one.
     */
    Map<Long, Long> successors(List<StoredMessage> keyed, long through) {
        Series series = log.series();
        Map<Long, Long> successors = new HashMap<>();
        long[] reached = series.newest(keyed.stream()
                .map(message -> Objects.requireNonNull(message.key()))
                .toList());
        for (; LongStream.of(reached).anyMatch(id -> id != Series.NONE); reached = series.before(reached)) {
            Map<Long, Head> heads = sieve.scope().admitsAll() ? Map.of() : series.heads(LongStream.of(reached));
            for (int i = 0; i < reached.length; i++) {
                if (reached[i] <= keyed.get(i).id()) {
                    reached[i] = Series.NONE;
                } else if (sieve.scope().admitsAll() || isVisible(heads.get(reached[i]))) {
                    successors.put(keyed.get(i).id(), reached[i]);
                    reached[i] = reached[i] <= through ? Series.NONE : reached[i];
                }
            }
        }
        return successors;
    }

    /**
     * Returns, by message, the subscriptions that have heard of it already: they were notified of an earlier message with
     * its key, and every one since has matched them.
     *
     * @param matching by message, the subscriptions that it matches and that notify only on entering; it is used up
     * @param notified gives, by message, the subscriptions that have had it
     */
    Map<Long, Set<Long>> entered(
            List<StoredMessage> keyed,
            Map<Long, Set<Long>> matching,
            Function<List<Long>, Map<Long, Set<Long>>> notified) {
        Series series = log.series();
        Map<Long, Set<Long>> entered = new HashMap<>();
        long[] reached = keyed.stream()
                .mapToLong(message -> matching.containsKey(message.id()) ? message.id() : Series.NONE)
                .toArray();
        for (int run = 0; run < LONGEST_RUN; run++) {
            reached = series.before(reached);
            Map<Long, Head> heads = series.heads(LongStream.of(reached));
            if (heads.isEmpty()) {
                break;
            }
            Map<Long, Set<Long>> had = notified.apply(List.copyOf(heads.keySet()));
            var previousOf = sieve.previousOf(
                    series, heads.values().stream().map(Head::message).toList());
            for (int i = 0; i < reached.length; i++) {
                long message = keyed.get(i).id();
                Set<Long> open = new HashSet<>();
                series.whole(heads.get(reached[i]))
                        .flatMap(earlier -> sieve.test(earlier, previousOf.apply(earlier)))
                        .ifPresent(outcome -> outcome.forEach(open::add));
                open.retainAll(matching.getOrDefault(message, Set.of()));
                for (Long key : had.getOrDefault(reached[i], Set.of())) {
                    if (open.remove(key)) {
                        entered.computeIfAbsent(message, first -> new HashSet<>())
                                .add(key);
                    }
                }
                matching.put(message, open);
                reached[i] = open.isEmpty() ? Series.NONE : reached[i];
            }
        }
        return entered;
    }

    private boolean isVisible(@Nullable Head head) {
        return log.series()
                .whole(head)
                .filter(message -> sieve.scope().admits(message.payload(), message.publishedAt()))
                .isPresent();
    }
}
