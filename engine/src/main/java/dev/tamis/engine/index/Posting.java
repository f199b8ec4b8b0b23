package dev.tamis.engine.index;

/**
 * One way in to a subscription: terms and perhaps a range, which a message must all have to come this way. Every
 * message that matches comes by at least one of the subscription's postings.
 *
 * @param way what a message comes by first, if the terms or the range are derived
 * @param terms the rarest first
 * @param range where the range's instruction is in the program, or {@link #NO_RANGE}
 * @param exact whether having all this is already a match
 */
@SuppressWarnings("ArrayRecordComponent") // Short-lived, and never compared.
record Posting(Way way, int[] terms, int range, boolean exact) {
    static final int NO_RANGE = -1;

    Posting(int[] terms, int range, boolean exact) {
        this(Way.NONE, terms, range, exact);
    }

    boolean isDerived() {
        return way != Way.NONE;
    }

    boolean isAnchored() {
        return terms.length > 0 || range != NO_RANGE;
    }
}
