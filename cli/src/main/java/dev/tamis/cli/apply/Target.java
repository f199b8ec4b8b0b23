package dev.tamis.cli.apply;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A thing on a broker. A delivery or a subscription has a subscriber. */
public record Target(Kind kind, @Nullable String subscriber, String name) {
    /** A group comes first, so that it has the jobs of the subscriptions that are made with it. */
    public enum Kind {
        GROUP("groups"),
        SUBSCRIBER("subscribers"),
        DELIVERY("deliveries"),
        SUBSCRIPTION("subscriptions");

        /** Its key in the file, in a route and in a listing. */
        final String plural;

        Kind(String plural) {
            this.plural = plural;
        }

        String path(@Nullable String subscriber) {
            return (subscriber == null ? "/v1/" : "/v1/subscribers/" + escape(subscriber) + "/") + plural;
        }
    }

    public String path() {
        return kind.path(subscriber) + "/" + escape(name);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " '" + (subscriber == null ? "" : subscriber + "/") + name + "'";
    }

    static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
