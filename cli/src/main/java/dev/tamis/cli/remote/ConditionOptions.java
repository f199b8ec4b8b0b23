package dev.tamis.cli.remote;

import dev.tamis.cli.shell.Amounts;
import dev.tamis.cli.shell.Assignments;
import dev.tamis.client.Subscription;
import dev.tamis.engine.language.On;
import dev.tamis.toolkit.subscription.Delivery;
import dev.tamis.toolkit.subscription.TimeSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** One subscription, as options. */
final class ConditionOptions {
    @Option(names = "--filter", paramLabel = "EXPR", description = "A condition in the filter language.")
    private @Nullable String filter;

    @Option(names = "--xpath", paramLabel = "EXPR", description = "A condition in XPath 3.1.")
    private @Nullable String xpath;

    @Option(names = "--xquery", paramLabel = "EXPR", description = "A query in XQuery 3.1, whose result is delivered.")
    private @Nullable String xquery;

    @Option(names = "--pattern", paramLabel = "JSON", description = "An EventBridge pattern.")
    private @Nullable String pattern;

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "A constant that the condition reads as $$NAME. Repeat a name for a list.")
    private List<String> params = new ArrayList<>();

    @Option(names = "--ns", paramLabel = "PREFIX=URI", description = "Binds a prefix for --xpath or --xquery.")
    private Map<String, String> namespaces = new LinkedHashMap<>();

    @Option(names = "--topic", paramLabel = "NAME", description = "A topic that messages must have. Repeatable.")
    private List<String> topics = new ArrayList<>();

    @Option(names = "--select", paramLabel = "PATH", description = "Cuts JSON messages down to these. Repeatable.")
    private List<String> select = new ArrayList<>();

    @Option(
            names = "--on",
            paramLabel = "WHEN",
            description = "When it notifies: match (default), enter, leave or match-or-leave.")
    private @Nullable String on;

    @Option(
            names = "--delivery",
            paramLabel = "ID",
            description = "inbox (default), or one of the subscriber's deliveries.")
    private @Nullable String delivery;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Also delivers retained messages since a time, or of an age such as 10m.")
    private @Nullable String since;

    @Option(names = "--expires", paramLabel = "WHEN", description = "Ends it at a time, or after a span such as 2h.")
    private @Nullable String expires;

    /** Returns the text of the condition, if there is one. */
    Optional<String> text() {
        List<String> texts = Stream.of(filter, xpath, xquery, pattern)
                .filter(Objects::nonNull)
                .toList();
        RemoteCommand.refuseIf(texts.size() > 1, "give only one of --filter, --xpath, --xquery and --pattern");
        return texts.stream().findFirst();
    }

    /** Returns what tells this subscription from others that are given no id: its text, its parameters, and when it notifies. */
    String ownId() {
        return (text().orElse("") + " " + String.join(" ", params) + (on == null ? "" : " on " + on))
                .strip()
                .replaceAll("\\s+", " ");
    }

    /** Returns whether any option is given that means something only beside a condition. */
    boolean hasSettings() {
        return !(params.isEmpty() && namespaces.isEmpty() && topics.isEmpty() && select.isEmpty())
                || Stream.of(on, delivery, since, expires).anyMatch(Objects::nonNull);
    }

    boolean goesToInbox() {
        return delivery == null || delivery.equals(Delivery.INBOX.key());
    }

    Subscription subscription() {
        Subscription subscription = condition(text().orElseThrow())
                .withTopics(topics.toArray(String[]::new))
                .withDelivery(Objects.requireNonNullElse(delivery, Delivery.INBOX.key()));
        if (!namespaces.isEmpty()) {
            subscription = subscription.withNamespaces(namespaces);
        }
        if (!params.isEmpty()) {
            subscription = subscription.withParams(Assignments.read("--param", params));
        }
        if (!select.isEmpty()) {
            subscription = subscription.withSelect(select.toArray(String[]::new));
        }
        if (on != null) {
            subscription = notifying(subscription, on);
        }
        if (since != null) {
            subscription = subscription.withReplaySince(time("--since", since, Instant::minus));
        }
        if (expires != null) {
            Instant end = time("--expires", expires, Instant::plus);
            // The broker would take it, replace any subscription of this id, and delete it.
            RemoteCommand.refuseIf(end.isBefore(Instant.now()), "--expires " + expires + " has passed");
            subscription = subscription.withExpiry(end);
        }
        return subscription;
    }

    private static Subscription notifying(Subscription subscription, String when) {
        return switch (On.parse("--on", when)) {
            case MATCH -> subscription;
            case ENTER -> subscription.onEnter();
            case LEAVE -> subscription.onLeave();
            case MATCH_OR_LEAVE -> subscription.onMatchOrLeave();
        };
    }

    private Subscription condition(String text) {
        if (filter != null) {
            return Subscription.filter(text);
        } else if (xpath != null) {
            return Subscription.xpath(text);
        }
        return xquery != null ? Subscription.xquery(text) : Subscription.pattern(text);
    }

    private static Instant time(String option, String text, BiFunction<Instant, Duration, Instant> fromNow) {
        try {
            return TimeSettings.parse(text)
                    .orElseGet(() -> fromNow.apply(Instant.now(), new Amounts.Age().convert(text)));
        } catch (TypeConversionException e) {
            throw new IllegalArgumentException(
                    option + " takes " + TimeSettings.EXPECTED + " or a span such as 10m, not '" + text + "'", e);
        }
    }
}
