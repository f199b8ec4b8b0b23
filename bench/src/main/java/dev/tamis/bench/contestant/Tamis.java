package dev.tamis.bench.contestant;

import dev.tamis.Matcher;
import dev.tamis.Matches;
import dev.tamis.Message;
import dev.tamis.Subscription;
import dev.tamis.bench.input.Input;
import dev.tamis.engine.language.Definition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Tamis as a user has it: the public API with its defaults. */
public final class Tamis implements Contestant {
    /** How many subscriptions a loader registers in one call. */
    public static final int BATCH = 10_000;

    private final Matcher<Integer> matcher = Matcher.create();
    private final boolean transforms;

    public Tamis(Input input) {
        this(input, keys(input.size()));
    }

    /** Takes keys that were made beforehand, so that a count of memory can leave them out. */
    public Tamis(Input input, List<Integer> keys) {
        transforms = (input.size() > 0 || input.generator() != null)
                && input.definition(0).transforms();
        for (int first = 0; first < input.size(); first += BATCH) {
            var batch = new LinkedHashMap<Integer, Subscription>();
            for (Integer key : keys.subList(first, Math.min(first + BATCH, input.size()))) {
                batch.put(key, subscription(input.definition(key)));
            }
            matcher.putAll(batch);
        }
    }

    /** Gives each subscription a subscriber of its own, with that context. */
    public Tamis(Input input, IntFunction<Map<String, Object>> contexts) {
        this(input.withSize(0));
        var all = new LinkedHashMap<Integer, Subscription>();
        for (int key = 0; key < input.size(); key++) {
            matcher.updateContext("s" + key, contexts.apply(key));
            all.put(key, subscription(input.definition(key)).withSubscriber("s" + key));
        }
        matcher.putAll(all);
    }

    public static List<Integer> keys(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    public static Subscription subscription(Definition definition) {
        Subscription subscription = switch (definition.language()) {
            case FILTER -> Subscription.filter(definition.text());
            case XPATH -> Subscription.xpath(definition.text());
            case XQUERY -> Subscription.xquery(definition.text());
            case PATTERN -> Subscription.pattern(definition.text());
        };
        for (Map.Entry<String, String> bound : definition.namespaces().entrySet()) {
            subscription = subscription.withNamespace(bound.getKey(), bound.getValue());
        }
        return definition.xpath1() ? subscription.asXPath1() : subscription;
    }

    public Matcher<Integer> matcher() {
        return matcher;
    }

    /** Returns the same matcher with a caller who also reads every key, wherever in the heap it lies. */
    public Contestant unboxing() {
        return new Contestant() {
            @Override
            public void match(byte[] message, Sink sink) {
                for (int key : matcher.match(Message.of(message))) {
                    sink.add(key);
                }
            }

            @Override
            public String description() {
                return "the public API, with each key unboxed";
            }
        };
    }

    @Override
    public void match(byte[] message, Sink sink) {
        Matches<Integer> matches = matcher.match(Message.of(message));
        matches.forEach(sink);
        if (transforms) {
            matches.results().forEach(sink::addResult);
        }
    }

    @Override
    public String description() {
        return "the public API with its defaults";
    }
}
