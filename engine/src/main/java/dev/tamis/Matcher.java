package dev.tamis;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.MessageCheck;
import dev.tamis.engine.schema.Schema;
import dev.tamis.engine.variables.Context;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Holds subscriptions under keys of the caller's choice, and finds those that accept a message.
 *
 * <pre>{@code
 * Matcher<String> matcher = Matcher.create();
 * matcher.put("cheap", Subscription.filter("price < 20"));
 * matcher.put("smith", Subscription.xpath("//author[. = 'Smith']"));
 * matcher.match(Message.of("{\"price\": 12.5}")).forEach(System.out::println);
 * }</pre>
 *
 * <p>It is thread-safe. A match sees every change that returned before it began, never sees half of one, and never
 * waits for one. A matcher starts no threads and needs no closing.
 *
 * @param <K> the type of keys, which must not change their {@code equals} or {@code hashCode} while registered
 */
public final class Matcher<K> {
    private static final int COMPILED_AHEAD = 64;

    private final Settings settings;
    private final Engine<K> engine;
    private final MessageCheck check;
    private @Nullable Explainer explainer;

    private Matcher(Settings settings) {
        this.settings = settings;
        check = new MessageCheck(settings.messages());
        engine = new Engine<>(settings);
    }

    /** Returns an empty matcher with the default limits. */
    public static <K> Matcher<K> create() {
        return builder().build();
    }

    /** Starts a matcher with other than the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Registers the subscription under the key, replacing any earlier one in a single step.
     *
     * @throws InvalidSubscriptionException if its condition cannot compile; nothing changes then
     */
    public void put(K key, Subscription subscription) {
        Objects.requireNonNull(key, "key");
        Compiled compiled = compile(key, subscription);
        engine.change(changes -> changes.put(key, compiled));
    }

    /**
     * Registers all the subscriptions in a single step, which is also faster than one at a time.
     *
     * @throws InvalidSubscriptionException for the first whose condition cannot compile; nothing changes then
     */
    public void putAll(Map<? extends K, Subscription> subscriptions) {
        engine.change(changes -> {
            List<K> keys = new ArrayList<>();
            List<Compiled> compiled = new ArrayList<>();
            subscriptions.forEach((key, subscription) -> {
                keys.add(Objects.requireNonNull(key, "key"));
                compiled.add(compile(key, subscription));
                if (keys.size() == COMPILED_AHEAD) {
                    changes.putAll(keys, compiled);
                    keys.clear();
                    compiled.clear();
                }
            });
            changes.putAll(keys, compiled);
        });
    }

    /** Removes the key's subscription, and returns whether there was one. */
    public boolean remove(K key) {
        Objects.requireNonNull(key, "key");
        boolean[] removed = {false};
        engine.change(changes -> removed[0] = changes.remove(key));
        return removed[0];
    }

    /**
     * Sets some of the variables that a subscriber's conditions read as {@code $name}, in a single step, and keeps the
     * others. It is cheap enough to call for every move of a vehicle, and by itself matches nothing.
     *
     * @param values for each name a string, number or boolean, a collection of those, or null to unset it
     * @throws IllegalArgumentException if a value is of another kind, or not finite; nothing changes then
     */
    public void updateContext(String subscriber, Map<String, ? extends @Nullable Object> values) {
        engine.updateContext(Objects.requireNonNull(subscriber, "subscriber"), values);
    }

    /** Unsets all of a subscriber's variables, which otherwise outlive its subscriptions. */
    public void clearContext(String subscriber) {
        engine.setContexts(Map.of(subscriber, Context.EMPTY));
    }

    /** Returns the number of subscriptions. */
    public int size() {
        return engine.size();
    }

    /**
     * Returns the keys of the subscriptions that accept the message.
     *
     * @throws MalformedMessageException if it is not one JSON object or one XML document, is over a limit, or
     *     does not fit the schema
     */
    public Matches<K> match(Message message) {
        try {
            return new Matches<>(engine.match(checked(message)));
        } catch (MalformedInput malformed) {
            throw new MalformedMessageException(malformed);
        }
    }

    /**
     * Tells why the message does or does not match the subscription, which need not be registered. The matcher's limits,
     * clock, schema and contexts apply. It is far slower than a match, and changes nothing.
     *
     * @throws InvalidSubscriptionException if {@link #put} would refuse the subscription
     * @throws MalformedMessageException if {@link #match} would refuse the message
     */
    public Explanation explain(Subscription subscription, Message message) {
        compile("the subscription", subscription);
        Context context = engine.context(subscription.subscriber());
        try {
            return new Explanation(explainer()
                    .explain(
                            subscription.definition(),
                            checked(message),
                            settings.clock().instant(),
                            context));
        } catch (MalformedInput malformed) {
            throw new MalformedMessageException(malformed);
        }
    }

    private synchronized Explainer explainer() {
        if (explainer == null) {
            explainer = new Explainer(settings);
        }
        return explainer;
    }

    private Payload checked(Message message) {
        check.require(engine.schema(), message.payload());
        return message.payload();
    }

    private Compiled compile(Object key, Subscription subscription) {
        try {
            return engine.admit(subscription.definition()).forSubscriber(subscription.subscriber());
        } catch (InvalidCondition invalid) {
            throw new InvalidSubscriptionException(key, invalid);
        }
    }

    /** Collects the settings of a matcher. */
    public static final class Builder {
        private Settings settings = Settings.DEFAULT;

        private Builder() {}

        /** Sets the bounds on messages and conditions. */
        public Builder limits(Limits limits) {
            settings = settings.withLimits(limits.onMessages(), limits.onConditions());
            return this;
        }

        /**
         * Adds an XML document of domains, attributes and topics to the schema. Subscriptions and messages must then fit
         * the topics that it declares, and {@code IS KIND OF} follows its trees. A declaration replaces any earlier one
         * of its name.
         *
         * @throws IllegalArgumentException if the document is no schema; its message gives the line and column
         */
        public Builder schema(String document) {
            try {
                Schema merged =
                        settings.schema().get().merge(Message.of(document).payload());
                settings = settings.withSchema(() -> merged);
            } catch (MalformedInput malformed) {
                throw new IllegalArgumentException("invalid schema at " + malformed.getMessage());
            }
            return this;
        }

        /** Sets the clock that {@code now()} and {@code current-dateTime()} read. */
        public Builder clock(Clock clock) {
            settings = settings.withClock(Objects.requireNonNull(clock, "clock"));
            return this;
        }

        /**
         * Sets where the index does its upkeep, one short task at a time. Without an executor, a match now and then
         * does such a task before it returns.
         */
        public Builder upkeep(Executor executor) {
            settings = settings.withUpkeep(Objects.requireNonNull(executor, "executor"));
            return this;
        }

        /** Returns an empty matcher. */
        public <K> Matcher<K> build() {
            return new Matcher<>(settings);
        }
    }
}
