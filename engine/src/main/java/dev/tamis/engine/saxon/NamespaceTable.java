package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.Definition;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.trans.XPathException;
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
    /** What the whole table may take after a compilation. Conditions that are deleted leave their URIs in it. */
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** A query spells a URI in no fewer characters. */
    private static final int SHORTEST_URI = 6;

    /** At least the bytes that compilations have left in the table. */
    private static final AtomicLong BYTES = new AtomicLong();

    /** A compilation that may have to be undone runs alone, so that no other comes to hold what it listed. */
    private static final ReadWriteLock COMPILING = new ReentrantReadWriteLock();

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

    /** Runs a compiler, and throws {@link EvaluationFailure} if the table has no room for the URIs that it lists. */
    static <T> T compiling(Definition definition, Meter.Work<T> compiler) throws XPathException {
        return compiling(definition, MOST_BYTES, compiler);
    }

    static <T> T compiling(Definition definition, long mostBytes, Meter.Work<T> compiler) throws XPathException {
        long atWorst = bytesOf(definition.namespaces().values())
                + definition.text().length() * (BYTES_FOR_EACH_URI / SHORTEST_URI + 2L);
        boolean isSafe = BYTES.get() + atWorst <= mostBytes;
        Lock lock = isSafe ? COMPILING.readLock() : COMPILING.writeLock();
        lock.lock();
        int before = TABLE.size();
        try {
            return isSafe ? compiler.run() : undoneIfOver(mostBytes, compiler);
        } finally {
            BYTES.addAndGet(isSafe && TABLE.size() > before ? atWorst : 0);
            lock.unlock();
        }
    }

    private static <T> T undoneIfOver(long mostBytes, Meter.Work<T> compiler) throws XPathException {
        Set<?> before = new HashSet<>(TABLE.keySet());
        T compiled;
        boolean undone;
        try {
            compiled = compiler.run();
        } finally {
            undone = bytesOf(TABLE.keySet()) > mostBytes && TABLE.keySet().retainAll(before);
            BYTES.set(bytesOf(TABLE.keySet()));
        }
        if (undone) {
            throw EvaluationFailure.overLimit("over the limit of " + mostBytes
                    + " bytes for all namespace URIs that Saxon has seen since the start");
        }
        return compiled;
    }

    private static long bytesOf(Collection<?> uris) {
        return uris.stream()
                .mapToLong(uri -> BYTES_FOR_EACH_URI + 2L * uri.toString().length())
                .sum();
    }

    static NamespaceUri unlisted(String uri) {
        try {
            return CONSTRUCTOR.newInstance(uri);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Saxon refused a namespace URI", e);
        }
    }
}
