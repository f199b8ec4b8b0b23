package dev.tamis.broker.delivery;

import java.time.Duration;

/**
 * How one attempt to deliver ended.
 *
 * @param detail for the subscriber to read, so it holds nothing of the operator's own network
 * @param pause the least that the receiver asked to be left alone
 */
public record Verdict(Result result, String detail, Duration pause) {
    /** What follows from an attempt. */
    public enum Result {
        DELIVERED,
        /** It is tried again later. */
        FAILED,
        /** The receiver wants nothing more. */
        GONE
    }

    public static Verdict delivered(String detail) {
        return new Verdict(Result.DELIVERED, detail, Duration.ZERO);
    }

    public static Verdict failed(String detail) {
        return new Verdict(Result.FAILED, detail, Duration.ZERO);
    }
}
