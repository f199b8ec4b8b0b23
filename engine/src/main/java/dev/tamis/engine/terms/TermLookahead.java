package dev.tamis.engine.terms;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Path;

/** Brings the terms that are about to be held into the processor's cache. It changes nothing. */
public final class TermLookahead {
    /** Further ones would push the first out again. */
    private static final int MAX_TERMS = 512;

    private final Vocabulary vocabulary;
    private final int[] facets = new int[MAX_TERMS];
    private final long[] tokens = new long[MAX_TERMS];
    private final IntArrayList found = new IntArrayList();
    private int count;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private long touched;

    public TermLookahead(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    public void expect(Path path, TermExtractor extractor, String text) {
        Facet facet = count < MAX_TERMS ? vocabulary.findFacet(path, extractor) : null;
        if (facet != null) {
            facets[count] = facet.id;
            tokens[count++] = facet.tokenOf(text);
        }
    }

    /** Fetches the expected terms, and returns the ids of those that there are. The list lasts until the next call. */
    public IntArrayList fetch() {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += vocabulary.terms.touch(facets[i], tokens[i]);
        }
        found.elementsCount = 0;
        for (int i = 0; i < count; i++) {
            int id = vocabulary.terms.find(facets[i], tokens[i], null, 0, 0);
            if (id != TermTable.NONE) {
                found.add(id);
            }
        }
        for (int i = 0; i < found.size(); i++) {
            sum += vocabulary.touch(found.get(i));
        }
        touched += sum;
        count = 0;
        return found;
    }
}
