package dev.tamis.toolkit.subscription;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import org.jspecify.annotations.Nullable;

/**
 * What a broker held a subscription and its subscriber to. An export repeats it on every line, so that no part of the
 * file imports with more rights than it had.
 *
 * @param scope a filter outside which the subscription matches nothing
 * @param quotas the subscriber's own, as in {@code subscriptions=50,streams=2}, or empty
 * @param charged whether the subscription counts towards the subscriber's quotas
 */
public record Confinement(@Nullable String scope, boolean managed, String quotas, boolean charged) {
    public static final Confinement NONE = new Confinement(null, false, "", false);

    public @Nullable Definition scopeFilter() {
        return scope == null ? null : Definition.of(Language.FILTER, scope);
    }
}
