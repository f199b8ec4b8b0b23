package dev.tamis.engine.condition;

/** Why a subscription has no answer for a message. The cause is for people: a subscriber can make it say anything. */
public record Failure(Kind kind, String cause) {

    /** What went wrong, in the terms that a program acts on. */
    public enum Kind {
        /** The condition raised an error, as its language defines. */
        ERROR,
        /** The answer would have taken more than a limit allows. */
        LIMIT,
        /** It was not evaluated, or not to the end, because its supervisor objected. */
        SKIPPED
    }

    /** Returns whether the subscription might have matched, had it been given what it needed. */
    public boolean mayHideMatch() {
        return kind != Kind.ERROR;
    }
}
