package dev.tamis.toolkit.subscription;

import org.jspecify.annotations.Nullable;

/** Where a subscription's notifications go: to its subscriber's inbox, or to that subscriber's delivery with this id. */
public record Delivery(String key) {
    public static final Delivery INBOX = new Delivery("inbox");
    public static final Delivery WEBHOOK = new Delivery("webhook");
    public static final Delivery EMAIL = new Delivery("email");

    /** To the address that came with a SOAP request to subscribe, which is the only way to get this one. */
    public static final Delivery SOAP = new Delivery("soap");

    /** Returns its id, unless it is one of these four. */
    public @Nullable String ownName() {
        return equals(INBOX) || equals(WEBHOOK) || equals(EMAIL) || equals(SOAP) ? null : key;
    }
}
