package dev.tamis.engine.terms;

import org.jspecify.annotations.Nullable;

/** Something that a message either has or lacks: a facet's piece of text, its number, or anything at all. */
final class Term {
    final int id;
    final Facet facet;
    final long token;
    /** The text, where the token does not tell it. */
    final @Nullable String text;
    /** The length of the text, as the facet counts it. */
    final byte length;

    int holders;
    /** How many of the sampled messages from number {@code countedFrom} on had it. */
    short hits;

    int countedFrom;

    Term(int id, Facet facet, long token, @Nullable String text, int samples) {
        this.id = id;
        this.facet = facet;
        this.token = token;
        this.text = token < 0 ? text : null;
        this.length = (byte) Facet.lengthClass(text == null ? 0 : text.length());
        this.countedFrom = samples;
    }
}
