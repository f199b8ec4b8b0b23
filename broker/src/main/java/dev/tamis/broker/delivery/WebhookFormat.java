package dev.tamis.broker.delivery;

import dev.tamis.broker.Refusal.Kind;
import java.util.Locale;
import java.util.stream.Stream;

/** The form in which a webhook gets its notifications. Stored by name. */
public enum WebhookFormat {
    NOTIFICATION,
    /** A CloudEvent in structured mode. */
    CLOUDEVENTS,
    CLOUDEVENTS_BINARY;

    /** Returns the format with this word, or refuses the word, and calls it {@code what}. */
    public static WebhookFormat of(String what, String key) {
        return Stream.of(values())
                .filter(format -> format.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Kind.MALFORMED.because(
                        what + " must be notification, cloudevents or cloudevents-binary, not '" + key + "'"));
    }

    /** Returns the word for this format in a subscriber's JSON. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
