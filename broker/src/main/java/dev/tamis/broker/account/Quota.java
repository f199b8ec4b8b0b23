package dev.tamis.broker.account;

import java.util.Locale;

/** Something that a subscriber may have or do only so much of. */
public enum Quota {
    SUBSCRIPTIONS(1_000, "subscriptions"),
    UNINDEXED(20, "subscriptions that no index narrows down"),
    EVALUATED(10, "subscriptions that transform or need Saxon"),
    CHARACTERS(1 << 20, "characters in all its subscriptions"),
    MEMORY(16 << 20, "bytes of memory for its subscriptions"),
    DELIVERIES(20, "deliveries"),
    CHANGES(1_200, "changes to subscriptions a minute"),
    CONTEXT(16 << 10, "characters of context"),
    UPDATES(1_200, "updates of its context a minute"),
    REQUESTS(60_000, "requests a minute"),
    STREAMS(8, "open streams and waiting requests"),
    WORK(1_200, "milliseconds a minute of explaining, previewing, replaying and slow matching");

    private final int standard;
    private final String unit;

    Quota(int standard, String unit) {
        this.standard = standard;
        this.unit = unit;
    }

    /** Returns its name in options and JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns its amount where the administrator has set no other. */
    public int standard() {
        return standard;
    }

    /** Returns the words of a refusal. */
    public String passedBy(String subscriber, int amount) {
        return "subscriber '%s' would pass its quota '%s' of %d %s".formatted(subscriber, key(), amount, unit);
    }
}
