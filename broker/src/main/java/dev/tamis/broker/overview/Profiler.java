package dev.tamis.broker.overview;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.overview.Overview.Cost;
import dev.tamis.broker.overview.Overview.Costs;
import dev.tamis.broker.registry.SubscriptionSearch;
import dev.tamis.engine.Engine;
import dev.tamis.engine.MatchProfile;
import dev.tamis.engine.read.MalformedInput;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds the costliest subscriptions by matching some messages again, so that publishing pays for no stopwatch. */
final class Profiler {
    private static final Duration BUDGET = Duration.ofMillis(250);

    private final Engine<Long> engine;
    private final LongLongHashMap nanos = new LongLongHashMap();

    /** Has every key that {@link #nanos} has. */
    private final LongIntHashMap matches = new LongIntHashMap();

    private int profiled;

    private Profiler(Engine<Long> engine) {
        this.engine = engine;
    }

    static Costs run(Engine<Long> engine, List<StoredMessage> messages, SubscriptionSearch subscriptions, int limit) {
        Profiler profiler = new Profiler(engine);
        long began = System.nanoTime();
        for (StoredMessage message : messages) {
            profiler.profile(message);
            if (System.nanoTime() - began > BUDGET.toNanos()) {
                break;
            }
        }
        return profiler.costs(subscriptions, limit);
    }

    /** The lesser of two timings counts, since a pause of the thread would otherwise top the list. */
    private void profile(StoredMessage message) {
        MatchProfile<Long> first;
        Map<Long, Long> second;
        try {
            first = engine.profile(message.payload());
            second = engine.profile(message.payload()).nanos();
        } catch (MalformedInput overALoweredLimit) {
            return;
        }
        profiled++;
        first.outcome().forEach(key -> matches.addTo(key, 1));
        first.nanos().forEach((key, time) -> {
            nanos.addTo(key, Math.min(time, second.getOrDefault(key, 0L)));
            matches.addTo(key, 0);
        });
    }

    private Costs costs(SubscriptionSearch subscriptions, int limit) {
        // Less than a microsecond a message is mostly the stopwatch itself, and then the matches decide.
        Comparator<Long> cheapestFirst = Comparator.comparingLong((Long key) -> nanos.get(key) / profiled / 1_000)
                .thenComparingInt(matches::get);
        List<Long> keys = TopK.of(Arrays.stream(matches.keys().toArray()).boxed(), limit, cheapestFirst.reversed());
        return new Costs(
                profiled,
                keys.stream()
                        .flatMap(key -> subscriptions.describe(key).stream()
                                .map(json -> new Cost(json, Duration.ofNanos(nanos.get(key)), matches.get(key))))
                        .toList());
    }
}
