package dev.tamis.broker.log;

import dev.tamis.toolkit.subscription.Delivery;

/**
 * Packs what a match names into one long, so that a message's matches sort and compress as primitives.
 *
 * <pre>
 * 0 | delivery: 2 bits | subscriber id: 29 bits | the subscription's number within its subscriber: 32 bits
 *     '---------------- inbox ----------------'
 * </pre>
 *
 * An inbox here is one subscriber's notifications in one delivery mode. Numbering subscriptions within their subscriber
 * keeps most numbers to one byte in a {@link MatchList}.
 */
public final class Keys {
    private static final int SUBSCRIBER_BITS = 29;

    public static final int LAST_SUBSCRIBER = (1 << SUBSCRIBER_BITS) - 1;
    public static final long LAST_NUMBER = 0xFFFF_FFFFL;

    private Keys() {}

    /** Returns the number that stands for a delivery's mode in storage. Named deliveries share that of the webhook. */
    public static int code(Delivery delivery) {
        return switch (delivery.key()) {
            case "inbox" -> 0;
            case "email" -> 2;
            case "soap" -> 3;
            default -> 1;
        };
    }

    public static int inbox(int subscriber, int deliveryCode) {
        return deliveryCode << SUBSCRIBER_BITS | subscriber;
    }

    public static long key(int inbox, long number) {
        return (long) inbox << Integer.SIZE | number;
    }

    public static int inboxOf(long key) {
        return (int) (key >>> Integer.SIZE);
    }

    public static int subscriberOf(long key) {
        return inboxOf(key) & LAST_SUBSCRIBER;
    }

    /** Returns what a matcher calls the subscriber's context. A later subscriber of the same name has another. */
    public static String contextName(int subscriber) {
        return Integer.toString(subscriber);
    }

    public static int deliveryCodeOf(long key) {
        return inboxOf(key) >>> SUBSCRIBER_BITS;
    }

    public static long numberOf(long key) {
        return key & LAST_NUMBER;
    }
}
