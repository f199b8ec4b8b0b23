package dev.tamis.engine.language;

import java.util.Locale;

/** The languages that a condition can be written in. */
public enum Language {
    FILTER,
    XPATH,
    XQUERY,
    PATTERN;

    private final String key = name().toLowerCase(Locale.ROOT);

    /** Returns whether it matches only XML. */
    public boolean isXml() {
        return this == XPATH || this == XQUERY;
    }

    /** Returns the key that holds such a condition in a subscription's JSON. */
    public String key() {
        return key;
    }
}
