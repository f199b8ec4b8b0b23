package dev.tamis.broker.quota;

import dev.tamis.engine.read.Payload;

/** The processor time that one subscriber's conditions may take on a message for nothing. */
public final class Allowance {
    private static final long BASE_NANOS = 200_000;

    /** A publisher chooses the size, so a subscriber does not pay for that. It is 10 ms for each 64 KiB. */
    private static final long NANOS_FOR_A_BYTE = 150;

    /** An ordinary query takes Saxon about this long, and the quota on their number bounds the sum. */
    static final long NANOS_FOR_AN_EVALUATED = 100_000;

    private Allowance() {}

    public static long nanosFor(Payload message) {
        return BASE_NANOS + NANOS_FOR_A_BYTE * message.bytes().length;
    }
}
