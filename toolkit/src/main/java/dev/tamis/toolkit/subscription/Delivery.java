package dev.tamis.toolkit.subscription;

import java.util.Locale;

/** How a subscription's notifications reach its subscriber. */
public enum Delivery {
    INBOX,
    WEBHOOK,
    EMAIL,
    /** To the address that came with a SOAP request to subscribe, which is the only way to get this mode. */
    SOAP;

    /** Returns the word for this mode in a subscription's JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
