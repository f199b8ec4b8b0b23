package dev.tamis.broker.quota;

import dev.tamis.engine.read.Payload;

/** The processor time that one subscriber's conditions may take on a message for nothing. */
public final class Allowance {
    private static final long BASE_NANOS = 200_000;

    /** A publisher chooses the size, so a subscriber does not pay for that. It is 10 ms for each 64 KiB. */
    private static final long NANOS_FOR_A_BYTE = 150;

    /** An ordinary query takes Saxon about this long, and the quota on their number bounds the sum. */
    private static final long NANOS_FOR_AN_EVALUATED = 100_000;

    private Allowance() {}

    /** A publisher also chooses the keys, so the previous message, which may be matched again, brings its own. */
    public static long nanosFor(Payload message) {
        Payload previous = message.previous();
        return nanosForOneMatch(message) + (previous == null ? 0 : nanosForOneMatch(previous));
    }

    /** Returns what each subscription that Saxon evaluates adds. */
    static long nanosForAnEvaluated(Payload message) {
        return (message.previous() == null ? 1 : 2) * NANOS_FOR_AN_EVALUATED;
    }

    private static long nanosForOneMatch(Payload message) {
        return BASE_NANOS + NANOS_FOR_A_BYTE * message.readableBytes();
    }
}
