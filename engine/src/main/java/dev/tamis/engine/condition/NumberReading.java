package dev.tamis.engine.condition;

/** How a value is read as an exact quantity. */
public enum NumberReading {
    /** A decimal number. */
    DECIMAL,
    /** A time, in milliseconds since 1970. */
    TIME,
    /** A time, in milliseconds since the time of matching: negative in the past. */
    TIME_FROM_NOW,
    /** The same, of a number of seconds since 1970. */
    EPOCH_FROM_NOW,
    /** The same, of a number of milliseconds since 1970. */
    EPOCH_MS_FROM_NOW
}
