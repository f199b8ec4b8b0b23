package dev.tamis.engine.language;

import java.util.Locale;
import java.util.stream.Stream;

/** When a subscription notifies, given whether a message matches and whether its previous one does. */
public enum On {
    MATCH,
    ENTER,
    LEAVE,
    MATCH_OR_LEAVE;

    /** Returns the one with that {@link #key}, or throws an {@link IllegalArgumentException} that names the setting. */
    public static On parse(String setting, String key) {
        return Stream.of(values())
                .filter(on -> on.key().equals(key))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(setting + " must be match, enter, leave or match-or-leave"));
    }

    /** Returns its value in a subscription's JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A message that has no previous one counts as having one that does not match. */
    public boolean notifies(boolean previousMatches, boolean matches) {
        return matches
                ? this == MATCH || this == MATCH_OR_LEAVE || (this == ENTER && !previousMatches)
                : previousMatches && leaves();
    }

    /** Returns whether it may notify of a message that does not match. */
    public boolean leaves() {
        return this == LEAVE || this == MATCH_OR_LEAVE;
    }
}
