package dev.tamis.connectors.link;

import dev.tamis.broker.link.Interests;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.schema.Schema;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.summary.Summary;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The subscriptions that one link has to speak for: all but those that came from its own upstream. */
record Demand(Interests interests, Schema schema, String broker, String upstream) {
    void forEach(BiConsumer<Route, Condition> action) {
        interests.forEach(filtered(action));
    }

    /** Returns false if the additions between these versions are not known. */
    boolean forEachAdded(long after, long through, BiConsumer<Route, Condition> action) {
        return interests.forEachAdded(after, through, filtered(action));
    }

    List<Condition> conditionsOf(Summary summary) {
        return summary.definitions().stream()
                .map(definition -> compile(definition, Schema.EMPTY))
                .toList();
    }

    private Consumer<SubscriptionEntry> filtered(BiConsumer<Route, Condition> action) {
        return subscription -> {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            Route route = Route.of(subscription.id());
            if (route.mayGo(broker, upstream)) {
                // A summary from below means what it says, whatever the schema here makes of it.
                action.accept(route, compile(subscription.inForce(), route.hops() == 0 ? schema : Schema.EMPTY));
            }
        };
    }

    private Condition compile(Definition definition, Schema under) {
        try {
            return interests.compile(definition, under);
        } catch (InvalidCondition madeUnderALaterSchema) {
            return Condition.Constant.TRUE;
        }
    }
}
