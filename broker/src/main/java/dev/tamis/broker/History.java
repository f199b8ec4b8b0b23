package dev.tamis.broker;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.subscription.SubscriptionEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The retained messages: listing them, trying a condition on them, and delivering them again. */
public interface History {
    /**
     * Where a page starts, and how long it may be.
     *
     * @param since the earliest time of publication
     * @param after the {@code next} of the page before, or 0
     * @param allotment the page also ends where this has no more room
     */
    record Window(Instant since, long after, int limit, Allotment allotment) {}

    /**
     * Messages, oldest first. A page may be short, even empty, and still not the last.
     *
     * @param results by message, the JSON that a previewed subscription made of it
     * @param errors by message, why a previewed subscription had no answer
     * @param next where the following page starts, or empty if this is the last
     */
    record Page(List<StoredMessage> messages, Map<Long, String> results, Map<Long, String> errors, OptionalLong next) {}

    CompletableFuture<Page> list(Caller caller, Window window, boolean onlyUnmatched);

    /**
     * Finds the messages within the subscriber's scope that the condition would have matched.
     *
     * @param subscriber null for the caller itself; the administrator needs none
     */
    CompletableFuture<Page> preview(Caller caller, @Nullable String subscriber, Definition condition, Window window);

    /**
     * Registers a subscription, then delivers the messages since then that match it, but none that its id has had. If
     * that fails half way, the subscription stays, and the same request finishes the work.
     */
    CompletableFuture<Subscriptions.Saved> subscribeSince(Caller caller, SubscriptionEntry subscription, Instant since);

    /**
     * {@linkplain Contexts#patch Patches} a context, then delivers the messages of that much of the past that match the
     * subscriber's subscriptions now, but to no id one that it has had. If that fails half way, the patch stays, and
     * the same request finishes the work.
     */
    CompletableFuture<Void> patchAndRecheck(
            Caller caller, String subscriber, byte[] patch, boolean sync, Duration past);
}
