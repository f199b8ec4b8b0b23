package dev.tamis.broker.delivery;

import dev.tamis.broker.Secured;
import dev.tamis.broker.store.Storable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a delivery leads. The headers go with each request to a URL, and are never shown. */
public record Target(Carrier.Kind kind, String address, Map<String, String> headers) {
    static Target of(Carrier.Kind kind, String address) {
        return new Target(kind, address, Map.of());
    }

    /** Checks a URL. Without new headers it keeps those from before, if it leads to the same server. */
    static Target url(String what, String url, @Nullable Map<String, String> headers, @Nullable Target before) {
        Secured earlier =
                before == null || before.kind != Carrier.Kind.URL ? null : new Secured(before.address, before.headers);
        Secured secured = Secured.of(what, Storable.require(what, url), headers, earlier);
        return new Target(Carrier.Kind.URL, secured.url(), new LinkedHashMap<>(secured.headers()));
    }

    /** Returns whether it writes with the broker's own rights, so that only the administrator may say what. */
    boolean isPrivileged() {
        return kind == Carrier.Kind.KAFKA || kind == Carrier.Kind.TOPIC;
    }

    static boolean leadAlike(@Nullable Target one, @Nullable Target other) {
        if (one == null || other == null) {
            return one == other;
        }
        return one.kind == other.kind && one.address.equals(other.address);
    }

    @Override
    public String toString() {
        return address;
    }
}
