package dev.tamis.engine.terms;

import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.table.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One path seen through one term extractor: the prefixes of {@code url}, or the number in {@code price}. A message
 * pays for the facets that it reaches, not for the subscriptions that use them.
 */
final class Facet {
    final int id;
    final PathNode node;
    final TermExtractor extractor;
    /** The term that a message has if the extractor sees anything at all. Only presence and scales have one. */
    @Nullable
    Term marker;

    int holders;
    int termHolders;
    /** Bit {@code n} is set while some term has {@code n} characters, and the last for longer ones too. */
    volatile long lengths;

    private int[] termsByLength = IntArrays.EMPTY;

    @Nullable
    RecentNumbers recent;

    Facet(int id, PathNode node, TermExtractor extractor) {
        this.id = id;
        this.node = node;
        this.extractor = extractor;
    }

    boolean mayHaveLength(int length) {
        return (lengths >>> lengthClass(length) & 1) != 0;
    }

    static int lengthClass(int length) {
        return Math.min(length, Long.SIZE - 1);
    }

    void countLength(int length, int change) {
        if (length >= termsByLength.length) {
            termsByLength = Arrays.copyOf(termsByLength, length + 1);
        }
        termsByLength[length] += change;
        long others = lengths & ~(1L << length);
        lengths = termsByLength[length] > 0 ? others | 1L << length : others;
    }
}
