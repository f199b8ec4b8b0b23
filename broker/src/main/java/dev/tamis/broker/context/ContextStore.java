package dev.tamis.broker.context;

import dev.tamis.engine.context.SubscriberContexts;
import dev.tamis.engine.variables.Context;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Where contexts are kept, by subscriber id. Its methods may block. */
public interface ContextStore {
    /** What becomes of one subscriber's context. The change may refuse, and has no other effect. */
    record Update(int subscriber, UnaryOperator<Context> change) {}

    Context of(int subscriber);

    /** Returns how much more memory one context takes than another. */
    static long growth(Context before, Context after) {
        return after.hasSizeOf(before) ? 0 : SubscriberContexts.bytesOf(after) - SubscriberContexts.bytesOf(before);
    }

    /** Applies the updates in order and in one step, or none of them. It skips subscribers that have been deleted. */
    CompletableFuture<Void> apply(List<Update> updates, boolean sync);

    /** Frees the context of a subscriber that has been deleted. */
    void forget(int subscriber);
}
