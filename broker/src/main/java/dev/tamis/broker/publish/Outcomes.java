package dev.tamis.broker.publish;

import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.MatchList;
import dev.tamis.broker.log.Matched;
import dev.tamis.broker.log.ResultList;
import dev.tamis.broker.log.Share;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.read.Payload;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Decides what the log keeps of an outcome. A match whose result finds no room is no match, but a failure. */
public final class Outcomes {
    private static final int RESULT_BYTES = 16 << 20;

    private static final Failure NO_ROOM = new Failure(
            Failure.Kind.LIMIT,
            String.format(
                    Locale.ROOT,
                    "its result is too large to store: all the results for one message take at most %,d bytes",
                    RESULT_BYTES));

    private Outcomes() {}

    /** Returns the message as it goes into the log, and tells of each subscription that failed, but for those to ignore. */
    public static Matched toKeep(
            Payload payload, Outcome<Long> outcome, LongPredicate ignored, BiConsumer<Long, Failure> failures) {
        if (outcome.failures().isEmpty() && outcome.results().isEmpty()) {
            return pack(payload, outcome, ignored, failures);
        }
        Set<Integer> skipped = new HashSet<>();
        BiConsumer<Long, Failure> noting = (key, failure) -> {
            if (!ignored.test(key)) {
                failures.accept(key, failure);
                if (failure.mayHideMatch()) {
                    skipped.add(Keys.inboxOf(key));
                }
            }
        };
        outcome.failures().forEach(noting);
        return pack(payload, outcome, ignored, noting).skipping(skipped);
    }

    private static Matched pack(
            Payload payload, Outcome<Long> outcome, LongPredicate ignored, BiConsumer<Long, Failure> failures) {
        long[] all = new long[outcome.size()];
        int[] filled = {0};
        outcome.forEach(key -> {
            if (!ignored.test(key)) {
                all[filled[0]++] = key;
            }
        });
        long[] keys = filled[0] == all.length ? all : Arrays.copyOf(all, filled[0]);
        if (outcome.results().isEmpty()) {
            return new Matched(payload, outcome.format(), keys.length, MatchList.of(keys), ResultList.NONE);
        }
        Set<Long> leftOut = new HashSet<>();
        ResultList results = pack(outcome.results(), leftOut);
        leftOut.forEach(key -> failures.accept(key, NO_ROOM));
        long[] kept = Arrays.stream(keys).filter(key -> !leftOut.contains(key)).toArray();
        return new Matched(payload, outcome.format(), kept.length, MatchList.of(kept), results);
    }

    /** Puts together what a cluster's nodes made of one message, within the same limit on its results. */
    public static Matched merge(StoredMessage message, List<Share> shares, BiConsumer<Long, Failure> failures) {
        return mergeMatches(message, shares, failures).keyed(message.key()).from(message.origin(), List.of());
    }

    private static Matched mergeMatches(StoredMessage message, List<Share> shares, BiConsumer<Long, Failure> failures) {
        Set<Integer> skipped = new HashSet<>();
        shares.forEach(share -> skipped.addAll(share.skipped()));
        if (shares.size() == 1) {
            Share only = shares.get(0);
            return new Matched(message.payload(), message.format(), only.matchCount(), only.matches(), only.results())
                    .skipping(skipped);
        }
        Map<ByteBuffer, List<Long>> sharers = new HashMap<>();
        for (Share share : shares) {
            IdentityHashMap<ByteBuffer, List<Long>> own = new IdentityHashMap<>();
            share.results()
                    .forEach((json, key) -> own.computeIfAbsent(json, absent -> new ArrayList<>())
                            .add(key));
            own.forEach((json, keys) ->
                    sharers.computeIfAbsent(json, absent -> new ArrayList<>()).addAll(keys));
        }
        ResultList.Builder packed = new ResultList.Builder();
        Set<Long> leftOut = new HashSet<>();
        sharers.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(ByteBuffer::remaining)))
                .forEachOrdered(result -> {
                    if (result.getKey().remaining() > RESULT_BYTES - packed.textBytes()) {
                        leftOut.addAll(result.getValue());
                    } else {
                        byte[] json = new byte[result.getKey().remaining()];
                        result.getKey().get(0, json);
                        packed.add(json, result.getValue());
                    }
                });
        leftOut.forEach(key -> failures.accept(key, NO_ROOM));

        leftOut.forEach(key -> skipped.add(Keys.inboxOf(key)));
        LongStream.Builder keys = LongStream.builder();
        shares.forEach(share -> share.matches().forEachKey(keys));
        long[] kept = keys.build()
                .filter(key -> leftOut.isEmpty() || !leftOut.contains(key))
                .toArray();
        return new Matched(
                        message.payload(),
                        message.format(),
                        kept.length,
                        MatchList.of(kept),
                        sharers.isEmpty() ? ResultList.NONE : packed.build())
                .skipping(skipped);
    }

    /** The smallest go first, so that nobody's large result costs others their ordinary ones. */
    private static ResultList pack(Map<Long, Result> results, Set<Long> leftOut) {
        ResultList.Builder packed = new ResultList.Builder();
        Map<Result, List<Long>> sharers = sharers(results);
        List<Result> distinct = new ArrayList<>(sharers.keySet());
        distinct.sort(Comparator.comparingLong(Result::characters));
        for (Result result : distinct) {
            List<Long> keys = Objects.requireNonNull(sharers.get(result));
            int room = RESULT_BYTES - packed.textBytes();
            byte[] json = result.characters() > room ? null : result.json().getBytes(StandardCharsets.UTF_8);
            if (json == null || json.length > room) {
                leftOut.addAll(keys);
            } else {
                packed.add(json, keys);
            }
        }
        return packed.build();
    }

    /** Equal transforms share an object, so each text is compared once however many keys it has. */
    private static Map<Result, List<Long>> sharers(Map<Long, Result> results) {
        IdentityHashMap<Result, List<Long>> byObject = new IdentityHashMap<>();
        results.forEach((key, result) ->
                byObject.computeIfAbsent(result, absent -> new ArrayList<>()).add(key));
        Map<Result, List<Long>> byText = new HashMap<>();
        byObject.forEach((result, keys) ->
                byText.computeIfAbsent(result, absent -> new ArrayList<>()).addAll(keys));
        return byText;
    }
}
