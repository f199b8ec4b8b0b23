package dev.tamis;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.On;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A condition as it was written. It is immutable, and is checked when a {@link Matcher} takes it. */
public final class Subscription {
    private final Definition definition;
    private final String subscriber;

    private Subscription(Definition definition, String subscriber) {
        this.definition = definition;
        this.subscriber = subscriber;
    }

    /** Returns a subscription in the filter language, for JSON and XML: {@code price < 20 AND title CONTAINS 'tide'}. */
    public static Subscription filter(String condition) {
        return of(Language.FILTER, condition);
    }

    /** Returns a subscription to the XML messages for which an XPath 3.1 expression's effective boolean value is true. */
    public static Subscription xpath(String expression) {
        return of(Language.XPATH, expression);
    }

    /**
     * Returns a subscription to the XML messages for which an XQuery 3.1 gives anything but nothing or {@code false}.
     * Its items are in {@link Matches#results}.
     */
    public static Subscription xquery(String query) {
        return of(Language.XQUERY, query);
    }

    /** Returns a subscription to the JSON messages that fit an Amazon EventBridge pattern: {@code {"source":["shop"]}}. */
    public static Subscription pattern(String json) {
        return of(Language.PATTERN, json);
    }

    /**
     * Returns this filter or pattern with one more path, such as {@code to.city}, to cut JSON messages down to. It then matches
     * no XML, and what it keeps is in {@link Matches#results}.
     */
    public Subscription withSelect(String path) {
        List<String> paths = new ArrayList<>(definition.select());
        paths.add(path);
        return new Subscription(definition.withSelect(paths), subscriber);
    }

    /**
     * Returns this subscription with an XPath or XQuery prefix bound. The prefix {@code ""} sets the default element namespace,
     * where the URI {@code ##any} means any namespace or none.
     */
    public Subscription withNamespace(String prefix, String uri) {
        Map<String, String> namespaces = new HashMap<>(definition.namespaces());
        namespaces.put(prefix, uri);
        return new Subscription(definition.withNamespaces(namespaces), subscriber);
    }

    /**
     * Returns this filter, XPath or XQuery with a constant that it reads as {@code $name}, in place of the context. The
     * value is a string, a number, a boolean, a collection or map of those, or null. It is never parsed as part of
     * the condition, so it may come from anyone, and it is indexed as a literal is.
     *
     * @throws IllegalArgumentException if the value has no form in JSON
     */
    public Subscription withParam(String name, @Nullable Object value) {
        return withParams(Collections.singletonMap(Objects.requireNonNull(name, "name"), value));
    }

    /** Does as {@link #withParam} for each of several. */
    public Subscription withParams(Map<String, ? extends @Nullable Object> params) {
        return new Subscription(definition.withParams(definition.params().with(params)), subscriber);
    }

    /**
     * Returns this subscription accepting a message only if it matches and its {@linkplain Message#withPrevious previous one} does not, or it has none.
     */
    public Subscription onEnter() {
        return new Subscription(definition.withOn(On.ENTER), subscriber);
    }

    /**
     * Returns this subscription accepting a message only if it does not match and its {@linkplain Message#withPrevious previous one} does. An XQuery then has no result.
     */
    public Subscription onLeave() {
        return new Subscription(definition.withOn(On.LEAVE), subscriber);
    }

    /** Returns this subscription accepting every message that matches, and those that {@linkplain #onLeave leave}. */
    public Subscription onMatchOrLeave() {
        return new Subscription(definition.withOn(On.MATCH_OR_LEAVE), subscriber);
    }

    /** Returns this subscription in XPath 1.0 compatibility mode. */
    public Subscription asXPath1() {
        if (definition.language() != Language.XPATH) {
            throw new IllegalStateException("only an XPath subscription has a 1.0 mode");
        }
        return new Subscription(definition.asXPath1(), subscriber);
    }

    /** Returns this subscription confined to messages that concern the topic, besides any that it names already. */
    public Subscription withTopic(String topic) {
        Set<String> topics = new HashSet<>(definition.topics());
        topics.add(topic);
        return new Subscription(definition.withTopics(topics), subscriber);
    }

    /**
     * Returns this subscription with {@code $name} read from that subscriber's {@linkplain Matcher#updateContext
     * context}. Otherwise its subscriber is {@code "default"}.
     */
    public Subscription withSubscriber(String name) {
        return new Subscription(definition, Objects.requireNonNull(name, "subscriber"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Subscription subscription
                && definition.equals(subscription.definition)
                && subscriber.equals(subscription.subscriber);
    }

    @Override
    public int hashCode() {
        return 31 * definition.hashCode() + subscriber.hashCode();
    }

    @Override
    public String toString() {
        return definition.language().key() + ": " + definition.text();
    }

    Definition definition() {
        return definition;
    }

    String subscriber() {
        return subscriber;
    }

    private static Subscription of(Language language, String text) {
        return new Subscription(
                Definition.of(language, Objects.requireNonNull(text, "condition")), Compiled.DEFAULT_SUBSCRIBER);
    }
}
