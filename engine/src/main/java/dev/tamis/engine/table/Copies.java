package dev.tamis.engine.table;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Unmodifiable copies of what users have listed. Java's own are compact, but take quadratic time for keys that share a
 * hash code, so they serve only for a few. A {@link HashMap} sorts such keys into a tree.
 */
public final class Copies {
    static final int FEW = 16;

    private Copies() {}

    public static <T> Set<T> set(Collection<T> items) {
        return items.size() <= FEW ? Set.copyOf(items) : Collections.unmodifiableSet(new HashSet<>(items));
    }

    public static <K, V> Map<K, V> map(Map<K, V> entries) {
        if (entries.isEmpty()) {
            return Map.of();
        }
        return entries.size() <= FEW ? Map.copyOf(entries) : Collections.unmodifiableMap(new HashMap<>(entries));
    }
}
