package dev.tamis.server.routes;

import dev.tamis.broker.Refusal.Kind;
import org.jspecify.annotations.Nullable;

/** The body of a request that names a place in an inbox. */
record Place(@Nullable String cursor) {
    static final int BYTES = 4 << 10;

    long number() {
        if (cursor == null) {
            throw Kind.MALFORMED.because("the body must be {\"cursor\":\"...\"}");
        }
        return Ids.cursor(cursor);
    }
}
