package dev.tamis.engine.terms;

import dev.tamis.engine.condition.Path;
import org.jspecify.annotations.Nullable;

/**
 * The facets that were last asked for, by the very object of their path. Filters share the paths of plain names, so a
 * bulk load seldom has to walk the automaton. Only the writer uses it.
 */
final class RecentFacets {
    private static final int ENTRIES = 16;

    private final @Nullable Path[] paths = new Path[ENTRIES];
    private final @Nullable Facet[] facets = new Facet[ENTRIES];
    private int next;

    @Nullable
    @SuppressWarnings("ReferenceEquality") // Comparing steps would cost as much as the walk.
    Facet find(Path path, TermExtractor extractor) {
        for (int i = 0; i < ENTRIES; i++) {
            Facet facet = facets[i];
            if (paths[i] == path && facet != null && facet.extractor.equals(extractor)) {
                return facet;
            }
        }
        return null;
    }

    void add(Path path, Facet facet) {
        paths[next] = path;
        facets[next] = facet;
        next = (next + 1) % ENTRIES;
    }

    void forget(Facet facet) {
        for (int i = 0; i < ENTRIES; i++) {
            if (facets[i] == facet) {
                paths[i] = null;
                facets[i] = null;
            }
        }
    }
}
