package dev.tamis.engine.terms;

import dev.tamis.engine.geo.AreaCells;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.table.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One path or formula, seen through one term extractor: the prefixes of {@code url}, or the number in {@code price}. A message
 * pays for the facets that it reaches, not for the subscriptions that use them.
 */
final class Facet {
    final int id;
    /** Null if it reads a formula. */
    final @Nullable PathNode node;
    /** How many steps lead to the node. */
    final int steps;

    final int formula;
    final TermExtractor extractor;

    /** Where the terms are prefixes, suffixes or substrings, what finds them in a text. */
    final @Nullable SubstringFilter substrings;

    /** Where the terms are areas, what finds those around a point. They are in no other table. */
    final @Nullable AreaCells areas;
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

    Facet(int id, @Nullable PathNode node, int steps, int formula, TermExtractor extractor) {
        this.steps = steps;
        this.formula = formula;
        this.id = id;
        this.node = node;
        this.extractor = extractor;
        substrings = extractor instanceof TermExtractor.Text text && text.cut().isPart()
                ? new SubstringFilter(text.cut())
                : null;
        areas = latitudes() >= 0 ? new AreaCells() : null;
    }

    /** Returns the facet of the latitudes that go with these longitudes, or -1 if they are none. */
    int latitudes() {
        return extractor instanceof TermExtractor.Coordinate coordinate ? coordinate.latitudes() : -1;
    }

    long tokenOf(String text) {
        return substrings == null ? TermTokens.of(text) : substrings.token(text);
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
