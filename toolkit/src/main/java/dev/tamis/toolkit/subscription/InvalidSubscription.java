package dev.tamis.toolkit.subscription;

import dev.tamis.engine.read.MalformedInput;
import org.jspecify.annotations.Nullable;

/** JSON that is no subscription. The message has the place in its source, its name if one was read, and the cause. */
public final class InvalidSubscription extends RuntimeException {
    private final @Nullable String name;
    private final long line;
    private final long column;
    private final String reason;
    private final boolean overLimit;

    InvalidSubscription(@Nullable String name, MalformedInput fault) {
        super(fault.line() + ":" + fault.column() + ": " + (name == null ? "" : "subscription '" + name + "': ")
                + fault.reason());
        this.name = name;
        line = fault.line();
        column = fault.column();
        reason = fault.reason();
        overLimit = fault.overLimit();
    }

    /** Returns the name as {@link SubscriptionEntry#name} gives it, or null if no id was read. */
    public @Nullable String name() {
        return name;
    }

    public long line() {
        return line;
    }

    public long column() {
        return column;
    }

    public String reason() {
        return reason;
    }

    public boolean overLimit() {
        return overLimit;
    }
}
