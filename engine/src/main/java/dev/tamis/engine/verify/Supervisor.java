package dev.tamis.engine.verify;

import org.jspecify.annotations.Nullable;

/**
 * Rations the processor during one match. It hears only of residual conditions, those that the index leaves to be
 * evaluated, since nothing else takes time that depends on one subscription. It is called on the matching thread.
 */
public interface Supervisor<K> {
    /** Returns how long all evaluations together may take before it wants to be told. It then hears of them all. */
    long freeNanos();

    /** Takes processor time that a subscription has used. Work that several share goes to the first that needs it. */
    void charge(K key, long nanos);

    /** Returns whether it has any objection at all, which spares looking up the key. */
    boolean objects();

    /** Returns why the subscription may not be evaluated, or null. It is asked again as a long evaluation goes on. */
    @Nullable
    String objection(K key);
}
