package dev.tamis.broker.window;

import dev.tamis.toolkit.subscription.Delivery;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** What the keys in match lists stand for. Each is known, retired or not, for as long as an entry names it. */
public interface SubscriptionNames {
    /** A subscription's id, and that of its delivery if it is a named one. */
    record Label(String id, @Nullable String delivery) {}

    /** Takes keys of one subscriber, and keeps their order. */
    Map<Long, Label> labelsOf(long[] keys);

    /** Returns whether a subscription after that number, retired or not, is in the delivery's inbox for another delivery. */
    boolean sharesInbox(int subscriber, long afterNumber, Delivery delivery);

    /** Gives the ids of so many subscriptions, in the order of subscribers and numbers, from this key's on. */
    void forEachFrom(long key, int limit, ObjLongConsumer<String> action);
}
