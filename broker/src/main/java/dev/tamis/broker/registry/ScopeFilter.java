package dev.tamis.broker.registry;

import dev.tamis.broker.StoredMessage;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.engine.read.Payload;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hides the previous messages that are outside a subscriber's scope, wherever they are shown. One thread uses it at a time. */
public final class ScopeFilter {
    private final @Nullable Engine<Long> matcher;
    private Instant now = Instant.EPOCH;

    /** Takes null for a subscriber that sees everything. */
    public ScopeFilter(Settings settings, @Nullable String scope) {
        InstantSource time = () -> now;
        matcher = scope == null
                ? null
                : new Engine<>(settings.withClock(time.withZone(ZoneOffset.UTC)).withUpkeep(Runnable::run));
        if (matcher != null && scope != null) {
            Compiled compiled = new SubscriptionCompiler(matcher, matcher.schema()).scope(scope, Standing.STORED);
            matcher.change(changes -> changes.put(0L, compiled));
        }
    }

    public boolean admitsAll() {
        return matcher == null;
    }

    /** A message that cannot be read, since a limit has been lowered, is outside. */
    public boolean admits(Payload message, Instant time) {
        now = time;
        try {
            return matcher == null || matcher.match(message).size() > 0;
        } catch (MalformedInput e) {
            return false;
        }
    }

    /** Takes a message's previous ones, the nearest first, and returns those before the first that is outside. */
    public List<StoredMessage> visible(StoredMessage message, List<StoredMessage> previous) {
        return previous.stream()
                .takeWhile(each -> admits(each.payload(), message.publishedAt()))
                .toList();
    }
}
