package dev.tamis.engine;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Previous;
import dev.tamis.engine.context.Cover;
import dev.tamis.engine.language.On;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.prefilter.Prefilters;
import dev.tamis.engine.prefilter.Trails;
import org.jspecify.annotations.Nullable;

/**
 * A subscription that is ready to be registered, as often as wanted.
 *
 * @param subscriber whose context it reads, or null if it reads none
 * @param prefilter the condition's, if it has been worked out ahead
 * @param onLeaving what a message that does not match must pass to be notified of: the scope, and then any select
 */
public record Compiled(
        Condition condition,
        @Nullable String subscriber,
        @Nullable Prefilter prefilter,
        On on,
        Condition onLeaving) {
    public static final String DEFAULT_SUBSCRIBER = "default";

    /** Takes a condition that has no variables. */
    public Compiled(Condition condition) {
        this(condition, null);
    }

    public Compiled(Condition condition, @Nullable String subscriber) {
        this(condition, subscriber, null, On.MATCH, Condition.Constant.TRUE);
    }

    /** Returns this subscription with its prefilter worked out, which spares the one thread that registers it that work. */
    public Compiled withPrefilter() {
        return readsContext() || prefilter != null ? this : new Compiled(condition, null, indexedForm(), on, onLeaving);
    }

    /** Returns the prefilter as the index takes it. */
    Prefilter indexedForm() {
        return prefilter != null ? prefilter : Trails.guarding(Prefilters.of(condition));
    }

    public boolean readsContext() {
        return subscriber != null;
    }

    /** Returns this subscription with its variables, if it has any, read from that subscriber's context. */
    public Compiled forSubscriber(String name) {
        return subscriber == null ? this : new Compiled(condition, name, null, on, onLeaving);
    }

    /**
     * Returns this subscription confined to a scope. Outside it nothing matches or leaves, no error is raised, and a previous message does not exist.
     */
    public Compiled within(Compiled scope) {
        Condition bounds = scope.condition();
        return new Compiled(
                Condition.and(bounds, Previous.confined(condition, bounds)),
                subscriber,
                null,
                on,
                on.leaves() ? Condition.and(bounds, onLeaving) : onLeaving);
    }

    /** Returns about the most memory that it can take in a matcher: as it would if it shared nothing. */
    public long bytes() {
        return Weights.of(indexedForm())
                + (hasGate() ? Weights.of(Prefilters.of(onLeaving)) : 0)
                + (readsContext() ? Weights.of(new Prefilter.Residual(condition)) : 0);
    }

    /** Returns whether the index cannot narrow it down, so that every message that has its paths pays for it. */
    public boolean isUnindexed() {
        return readsContext() ? !Narrowing.narrowsByValue(Cover.typical(condition)) : !Narrowing.narrows(indexedForm());
    }

    boolean hasGate() {
        return onLeaving != Condition.Constant.TRUE;
    }
}
