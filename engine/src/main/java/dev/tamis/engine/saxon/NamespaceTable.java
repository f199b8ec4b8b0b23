package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import net.sf.saxon.om.NamespaceUri;
import org.jspecify.annotations.Nullable;

/**
 * Saxon compares namespace URIs by identity, and interns them in one static table that never shrinks. Its API has no
 * way to look without adding, so this class reaches in: a URI that only messages use stays out of the table.
 */
final class NamespaceTable {
    /** What the URIs that queries compute may ever add to the table. */
    private static final int COMPUTED_BYTES = 16 << 20;

    private static final int BYTES_FOR_EACH_URI = 256;
    private static final AtomicLong ROOM = new AtomicLong(COMPUTED_BYTES);
    private static final Map<?, ?> TABLE;
    private static final Constructor<NamespaceUri> CONSTRUCTOR;

    static {
        try {
            Field table = NamespaceUri.class.getDeclaredField("stringToNamespaceUri");
            table.setAccessible(true);
            TABLE = (Map<?, ?>) table.get(null);
            CONSTRUCTOR = NamespaceUri.class.getDeclaredConstructor(String.class);
            CONSTRUCTOR.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Tamis needs the version of Saxon that it was built with", e);
        }
    }

    private NamespaceTable() {}

    static @Nullable NamespaceUri listed(String uri) {
        return (NamespaceUri) TABLE.get(uri);
    }

    /** Lets a constructor list a URI that a query has computed, while there is room. No query can take much of that. */
    static void admit(String uri, Meter meter) {
        if (listed(uri.trim()) == null) {
            long bytes = BYTES_FOR_EACH_URI + 8L * uri.length();
            meter.keep(bytes * 1_024);
            if (ROOM.addAndGet(-bytes) < 0) {
                throw EvaluationFailure.overLimit(
                        "queries have computed more new namespace URIs than the limit of 16 MiB holds");
            }
        }
    }

    static NamespaceUri unlisted(String uri) {
        try {
            return CONSTRUCTOR.newInstance(uri);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Saxon refused a namespace URI", e);
        }
    }
}
