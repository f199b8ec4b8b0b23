package dev.tamis.broker.history;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Archive.Head;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Series;
import dev.tamis.broker.log.Series.Place;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * What a replay must know of the other messages with the keys of those that it would deliver. It walks along all their
 * keys together, so a step costs a few queries however many there are.
 */
record KeyedReplay(Log log, HistoryMatcher sieve) {
    /** A repeat does less harm than a miss, so a run of matches that is longer than this counts as new. */
    private static final int LONGEST_RUN = 1_000;

    /** Returns, by message, the id of the next with its key, if there is one within the scope. */
    Map<Long, Long> successors(List<StoredMessage> keyed) {
        Series series = log.series();
        Map<Long, Long> successors = new HashMap<>();
        Map<Long, Place> reached = placesOf(keyed);
        while (!reached.isEmpty()) {
            List<Long> from = List.copyOf(reached.keySet());
            long[] next = series.after(List.copyOf(reached.values()));
            Map<Long, Head> heads = sieve.scope().admitsAll() ? Map.of() : series.heads(LongStream.of(next));
            for (int i = 0; i < next.length; i++) {
                long id = next[i];
                if (id == Series.NONE) {
                    reached.remove(from.get(i));
                } else if (sieve.scope().admitsAll()
                        || series.whole(heads.get(id))
                                .filter(later -> sieve.scope().admits(later.payload(), later.publishedAt()))
                                .isPresent()) {
                    reached.remove(from.get(i));
                    successors.put(from.get(i), id);
                } else {
                    reached.computeIfPresent(from.get(i), (message, place) -> new Place(place.key(), id));
                }
            }
        }
        return successors;
    }

    /**
     * Returns, by message, the subscriptions that have heard of it already: they were notified of an earlier message with
     * its key, and every one since has matched them.
     *
     * @param matching by message, the subscriptions that it matches and that notify only on entering
     * @param notified gives, by message, the subscriptions that have had it
     */
    Map<Long, Set<Long>> entered(
            List<StoredMessage> keyed,
            Map<Long, Set<Long>> matching,
            Function<List<Long>, Map<Long, Set<Long>>> notified) {
        Series series = log.series();
        Map<Long, Set<Long>> entered = new HashMap<>();
        Map<Long, Place> reached = placesOf(keyed);
        for (int run = 0; run < LONGEST_RUN; run++) {
            reached.keySet()
                    .removeIf(
                            message -> matching.getOrDefault(message, Set.of()).isEmpty());
            List<Long> from = List.copyOf(reached.keySet());
            long[] before = series.before(List.copyOf(reached.values()));
            Map<Long, Head> heads = series.heads(LongStream.of(before));
            if (heads.isEmpty()) {
                break;
            }
            Map<Long, Set<Long>> had = notified.apply(List.copyOf(heads.keySet()));
            var previousOf = sieve.previousOf(
                    series,
                    LongStream.of(before)
                            .mapToObj(heads::get)
                            .filter(Objects::nonNull)
                            .map(Head::message)
                            .toList());
            for (int i = 0; i < before.length; i++) {
                long id = before[i];
                Set<Long> still = new HashSet<>();
                series.whole(heads.get(id))
                        .flatMap(earlier -> sieve.test(earlier, previousOf.apply(earlier)))
                        .ifPresent(outcome -> outcome.forEach(still::add));
                Set<Long> open = Objects.requireNonNull(matching.get(from.get(i)));
                open.retainAll(still);
                for (Long key : had.getOrDefault(id, Set.of())) {
                    if (open.remove(key)) {
                        entered.computeIfAbsent(from.get(i), first -> new HashSet<>())
                                .add(key);
                    }
                }
                reached.computeIfPresent(from.get(i), (message, place) -> new Place(place.key(), id));
            }
        }
        return entered;
    }

    private static Map<Long, Place> placesOf(List<StoredMessage> keyed) {
        Map<Long, Place> places = new LinkedHashMap<>();
        keyed.forEach(message -> places.put(message.id(), Place.of(message)));
        return places;
    }
}
