package dev.tamis.broker.history;

import dev.tamis.broker.Caller;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Keys;
import dev.tamis.broker.log.Predecessors;
import dev.tamis.broker.log.Series;
import dev.tamis.broker.quota.Allowance;
import dev.tamis.broker.registry.ScopeFilter;
import dev.tamis.broker.registry.SubscriptionCompiler;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Previous;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.On;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.verify.Supervisor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tries conditions, within a scope and under one context, on retained messages. It has a matcher of its own, in which {@code now()} is the
 * time when each message was published. One thread uses it at a time.
 */
final class HistoryMatcher {
    /** Any id will do, since the matcher holds one subscriber. */
    private static final int SUBSCRIBER = 0;

    private final Engine<Long> matcher;
    private final boolean rationed;
    private final ScopeFilter scope;
    private boolean looksBack;
    private Instant now = Instant.EPOCH;

    HistoryMatcher(
            Settings settings,
            Map<Long, Definition> conditions,
            Standing standing,
            @Nullable String scope,
            Context context,
            Caller caller) {
        rationed = !(caller instanceof Caller.Administrator);
        InstantSource time = () -> now;
        matcher = new Engine<>(settings.withClock(time.withZone(ZoneOffset.UTC)).withUpkeep(Runnable::run));
        matcher.setContexts(Map.of(Keys.contextName(SUBSCRIBER), context));
        SubscriptionCompiler compiler = new SubscriptionCompiler(matcher, matcher.schema());
        matcher.change(changes -> conditions.forEach((key, definition) -> {
            Compiled compiled = compiler.compile(SUBSCRIBER, definition, standing, scope);
            looksBack |= compiled.on() != On.MATCH || Previous.isReadBy(compiled.condition());
            changes.put(key, compiled);
        }));
        this.scope = new ScopeFilter(settings, scope);
    }

    ScopeFilter scope() {
        return scope;
    }

    /** Returns a reader of the previous messages of these, which reads nothing if no condition needs them. */
    Function<StoredMessage, List<StoredMessage>> previousOf(Series series, List<StoredMessage> messages) {
        return looksBack ? series.predecessors(messages)::of : message -> List.of();
    }

    /** Returns nothing for a message over a limit that has been lowered since: its scope is unknown. */
    Optional<Outcome<Long>> test(StoredMessage message, List<StoredMessage> previous) {
        now = message.publishedAt();
        Ration ration = rationed ? new Ration(message.payload()) : null;
        try {
            return Optional.of(Predecessors.leniently(
                    StoredMessage.chain(message.payload(), previous), each -> matcher.match(each, ration)));
        } catch (MalformedInput e) {
            return Optional.empty();
        }
    }

    /** Previews and replays take turns on one thread, and between two messages, so a tenant's turn at one must end. */
    private static final class Ration implements Supervisor<Long> {
        private static final Duration BEYOND_ALLOWANCE = Duration.ofSeconds(1);

        private long left;

        Ration(Payload message) {
            left = Allowance.nanosFor(message) + BEYOND_ALLOWANCE.toNanos();
        }

        @Override
        public long freeNanos() {
            return 0;
        }

        @Override
        public void charge(Long key, long nanos) {
            left -= nanos;
        }

        @Override
        public boolean objects() {
            return left < 0;
        }

        @Override
        public @Nullable String objection(Long key) {
            return objects() ? "over its budget of time for one past message" : null;
        }
    }
}
