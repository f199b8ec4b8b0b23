package dev.tamis.engine;

import dev.tamis.engine.context.Accuracy;
import java.util.EnumSet;
import java.util.Set;

/**
 * The budgets and switches of the index. None of them changes an answer, though a small tape leaves some open.
 *
 * @param automatonBytes each matching thread's cache of automaton states; when it is full it is emptied, and at 0 the
 *     automaton runs as a plain NFA. Regular expressions have half as much again.
 * @param clusters whether several tests may combine into one key
 * @param sampling one message in this many feeds the statistics that move anchors; 0 turns learning off
 * @param xpushBytes each matching thread's cache of XPush states; when it is full it is emptied
 * @param accuracy how the index follows subscribers' contexts
 * @param tapeBytes what may be kept of one message; past that, the subscriptions that read its heaviest paths fail
 * @param coverBytes what the index may spend on the values in subscribers' lists; further ones are not indexed
 * @param off the mechanisms to do without
 */
public record Tuning(
        long automatonBytes,
        boolean clusters,
        int sampling,
        XPush xpush,
        long xpushBytes,
        Accuracy accuracy,
        long tapeBytes,
        long coverBytes,
        Set<Mechanism> off) {

    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long HEAP_FOR_A_CORE = HEAP / Runtime.getRuntime().availableProcessors();

    public static final Tuning DEFAULT = new Tuning(
            Math.min(64 << 20, HEAP_FOR_A_CORE / 16),
            true,
            256,
            XPush.AUTOMATIC,
            Math.min(128 << 20, HEAP_FOR_A_CORE / 16),
            Accuracy.ADAPTIVE,
            // Java and the classes take the same of any heap, which is much of a small one.
            Math.max(HEAP / 4, (HEAP - (48 << 20)) / 3),
            HEAP / 8,
            Set.of());

    /** When the bottom-up machine answers for conditions that test no value. */
    public enum XPush {
        NEVER,
        /** While it saves more than it costs. */
        AUTOMATIC,
        ALWAYS
    }

    /** What can be switched off, to measure it or to test without it. */
    public enum Mechanism {
        /** Bitmaps over the lists and negations of subscriptions that have no rare test. */
        BITMAPS,
        /** Keeping a term's first few rows in one array, where they would have a cluster. */
        SHORT_LISTS,
        /** Filing under the terms and ranges of computed values. */
        FORMULAS,
        /** Filing under the terms and ranges of one and the same item. */
        ITEMS,
        /** Waiting with those two until several subscriptions share the formula or the path. */
        SHARED_ONLY,
        /** Gathering the subscriptions that are only a path as bitmaps. Without {@link #SHARED_ONLY} it starts at once. */
        PATH_BITMAPS,
        /** Guarding branching XPaths with the last steps of their branches. */
        TRAILS,
        /** Deciding a route from the nodes that have its value. */
        CLIMBING,
        /** The indexes in which climbing finds those nodes. */
        CLUES,
        /** Fetching what a bulk load is about to read. */
        LOOKAHEAD,
        /** The filter that spares most stretches of a text their look-up among the substrings. */
        SUBSTRING_FILTER,
        /** The states that searches for regular expressions keep. */
        REGEX_DFA,
        /** Fixed areas as terms, found by cells. */
        AREA_CELLS,
        /** The index of a message's longest text, in which phrases are looked up. */
        PHRASES,
    }

    /** Returns each matching thread's cache of states for regular expressions. */
    public long regexBytes() {
        return uses(Mechanism.REGEX_DFA) ? automatonBytes / 2 : 0;
    }

    public boolean uses(Mechanism mechanism) {
        return !off.contains(mechanism);
    }

    public Tuning without(Mechanism mechanism) {
        Set<Mechanism> more = EnumSet.of(mechanism);
        more.addAll(off);
        return new Tuning(automatonBytes, clusters, sampling, xpush, xpushBytes, accuracy, tapeBytes, coverBytes, more);
    }

    public Tuning withAutomatonBytes(long bytes) {
        return new Tuning(bytes, clusters, sampling, xpush, xpushBytes, accuracy, tapeBytes, coverBytes, off);
    }

    public Tuning withClusters(boolean on) {
        return new Tuning(automatonBytes, on, sampling, xpush, xpushBytes, accuracy, tapeBytes, coverBytes, off);
    }

    public Tuning withSampling(int period) {
        return new Tuning(automatonBytes, clusters, period, xpush, xpushBytes, accuracy, tapeBytes, coverBytes, off);
    }

    public Tuning withXPush(XPush mode, long bytes) {
        return new Tuning(automatonBytes, clusters, sampling, mode, bytes, accuracy, tapeBytes, coverBytes, off);
    }

    public Tuning withAccuracy(Accuracy other) {
        return new Tuning(automatonBytes, clusters, sampling, xpush, xpushBytes, other, tapeBytes, coverBytes, off);
    }

    public Tuning withTapeBytes(long bytes) {
        return new Tuning(automatonBytes, clusters, sampling, xpush, xpushBytes, accuracy, bytes, coverBytes, off);
    }
}
