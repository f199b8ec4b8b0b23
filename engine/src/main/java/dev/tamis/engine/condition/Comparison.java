package dev.tamis.engine.condition;

/** The right half of a comparison: a value meets it by standing in the relation to some value of {@code other}. */
public record Comparison(Relation relation, Reading reading, Operand other) {
    /** How both sides are read. Where each side names one, the earlier of them wins. */
    public enum Reading {
        /** Text, whatever the other side looks like. It gives way only to a side that is a time and nothing else. */
        VERBATIM,
        TIME,
        NUMBER,
        BOOLEAN,
        /** Text in an order with a date: see {@link TextReading#DATE}. */
        DATE,
        TEXT,
        /**
         * Numbers if both read as numbers, times if both look like one, and otherwise text. For equality, two JSON
         * strings are no numbers, and nor is a text that a function made.
         */
        INFERRED
    }
}
