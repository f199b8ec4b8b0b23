package dev.tamis.client;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A condition and its settings. The broker checks it when it is registered. Immutable. */
public final class Subscription {
    /** How notifications reach the subscriber. Only those in the inbox can be listened to. */
    public enum Delivery {
        INBOX,
        WEBHOOK,
        EMAIL
    }

    private final Map<String, Object> keys;
    private final @Nullable Instant since;

    private Subscription(Map<String, Object> keys, @Nullable Instant since) {
        this.keys = keys;
        this.since = since;
    }

    public static Subscription filter(String text) {
        return new Subscription(Map.of("filter", text), null);
    }

    public static Subscription xpath(String text) {
        return new Subscription(Map.of("xpath", text), null);
    }

    public static Subscription xquery(String text) {
        return new Subscription(Map.of("xquery", text), null);
    }

    /** Takes an EventBridge pattern, which is a JSON object. */
    public static Subscription pattern(String json) {
        return new Subscription(Map.of("pattern", JsonValue.checked(json)), null);
    }

    /** Returns this for messages that concern all of these topics. */
    public Subscription withTopics(String... names) {
        return with("topics", List.of(names));
    }

    /** Returns this with prefixes bound to URIs. The prefix {@code ""} sets the default element namespace. */
    public Subscription withNamespaces(Map<String, String> namespaces) {
        return with("namespaces", Map.copyOf(namespaces));
    }

    /**
     * Returns this with constants that its condition reads as {@code $name}, in place of the context: strings, numbers,
     * booleans, and collections and maps of those. They are never parsed as part of the condition.
     */
    public Subscription withParams(Map<String, ? extends @Nullable Object> params) {
        return with("params", new LinkedHashMap<>(params));
    }

    /** Returns this with JSON messages cut down to these filter paths. */
    public Subscription withSelect(String... paths) {
        return with("select", List.of(paths));
    }

    public Subscription withDelivery(Delivery delivery) {
        return with("delivery", delivery.name().toLowerCase(Locale.ROOT));
    }

    /** Returns this for the subscriber's delivery of that id. */
    public Subscription withDelivery(String id) {
        return with("delivery", id);
    }

    /** Returns this to be kept without matching anything, or not. */
    public Subscription withPaused(boolean paused) {
        return with("paused", paused);
    }

    /** Returns this notifying only of a message that matches while the one before it with its key does not, or there is none. */
    public Subscription onEnter() {
        return with("on", "enter");
    }

    /** Returns this notifying only of a message that does not match while the one before it with its key does. */
    public Subscription onLeave() {
        return with("on", "leave");
    }

    /** Returns this notifying of every message that matches, and of those that {@linkplain #onLeave leave}. */
    public Subscription onMatchOrLeave() {
        return with("on", "match-or-leave");
    }

    /** Returns this with a time from which nothing matches it. */
    public Subscription withExpiry(Instant time) {
        return with("expires", time);
    }

    /** Returns this with the retained messages since that time delivered too, except those that its id has had. */
    public Subscription withReplaySince(Instant time) {
        return new Subscription(keys, Objects.requireNonNull(time));
    }

    @Override
    public String toString() {
        return "Subscription" + keys;
    }

    Request into(Request put) {
        return (since == null ? put : put.parameter("since", since)).json(keys);
    }

    private Subscription with(String key, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(keys);
        more.put(key, Objects.requireNonNull(value));
        return new Subscription(more, since);
    }
}
