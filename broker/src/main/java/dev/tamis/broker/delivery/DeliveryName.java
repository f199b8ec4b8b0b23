package dev.tamis.broker.delivery;

import org.jspecify.annotations.Nullable;

/** Names a subscriber's delivery or SOAP sink, or without a subscriber, a group. */
public record DeliveryName(@Nullable String subscriber, String id) {
    public static DeliveryName ofGroup(String name) {
        return new DeliveryName(null, name);
    }

    @Override
    public String toString() {
        return subscriber == null ? "group:" + id : subscriber + "/" + id;
    }
}
