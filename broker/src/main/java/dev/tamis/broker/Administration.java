package dev.tamis.broker;

import dev.tamis.engine.Figures;
import dev.tamis.engine.condition.Failure;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What the administrator does to the broker as a whole. */
public interface Administration {
    /**
     * How the broker is doing. Messages, matches and commits are counted from its start.
     *
     * @param index as last seen: while a large change is being applied, it is from before that change
     */
    record Measures(
            long messages,
            long matches,
            long commits,
            int queuedWrites,
            int subscribers,
            Figures index,
            Health health) {}

    /**
     * What stands between subscriptions and their messages.
     *
     * @param failures the pairs of a message and a subscription that had no answer, since the start
     * @param memory the bytes that subscribers, subscriptions and contexts take, of the budget
     */
    record Health(Map<Failure.Kind, Long> failures, int suspended, long unloaded, long memory, long memoryBudget) {}

    CompletableFuture<Measures> measure(Caller caller);

    /**
     * Returns a new token for the administrator, of which the broker keeps only a hash. The earlier one stops working.
     *
     * @param keeper saves the token for the next start; if it throws, nothing changes
     */
    CompletableFuture<String> replaceToken(Caller caller, Consumer<String> keeper);

    /** Grows whenever that token is replaced. Its {@link Caller} names no token, so a front that holds one for long asks. */
    long tokenReplacements();

    /** Makes this the administrator's token, on every node of a cluster. It is for whoever starts the broker. */
    CompletableFuture<Void> imposeToken(String token);
}
