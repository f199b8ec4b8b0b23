package dev.tamis.engine.context;

/**
 * Weighs what updates cost against what false positives do, for the whole index. One entry among half a million is
 * probed too seldom to learn from its own history, so this is what it goes by until it has one.
 *
 * <p>Matching threads keep it without a lock: losing a count only delays a decision.
 */
final class Ledger {
    /** Filing a small cover takes about as long as this many verifications. */
    static final int PRICE = 64;

    /** What messages may spend on filing strays, as a multiple of what they spend on verifying them. */
    private static final double LEAST_OUTLAY = 1.0 / 32;

    private static final double MOST_OUTLAY = 16;

    /** So much of a burst of updates is still expected one message later. */
    private static final double BURST_DECAY = 0.6;

    private static final int MESSAGES_IN_A_MEAN = 256;
    private static final int FALSE_POSITIVES_IN_A_MEAN = 4_096;

    private long messages;
    private long moves;

    // How many subscribers move from one message to the next: lately at most, and on average.
    private double burst;
    private double movers;

    // The false positives of fuzzy entries, and the chances that they have had: one for each entry and message.
    private double falsePositives;
    private double exposure;

    /** False positives, less what the updates meanwhile would have cost a sharp index. */
    private long stillness;

    private boolean calm;

    // Only the engine's writer changes these.
    private int entries;
    private int fuzzy;

    void count(ContextEntry entry, int change) {
        entries += change;
        fuzzy += entry.sharp ? 0 : change;
    }

    int entries() {
        return entries;
    }

    long messages() {
        return messages;
    }

    /**
     * Notes a message, and returns how many verifications' worth of filing it pays for. A filing is the better an
     * investment the longer it will last, and so the fewer subscribers move.
     *
     * @param movesSoFar as its snapshot counts them
     * @param refused the false positives of fuzzy entries since the thread last called
     */
    long noteMessage(long movesSoFar, int strays, int refused) {
        long moved = Math.max(0, movesSoFar - moves);
        moves += moved;
        messages++;
        burst = Math.max((double) moved, Math.floor(burst * BURST_DECAY));
        movers += (moved - movers) / MESSAGES_IN_A_MEAN;
        double kept = falsePositives > FALSE_POSITIVES_IN_A_MEAN ? 0.5 : 1;
        falsePositives = falsePositives * kept + refused;
        exposure = exposure * kept + fuzzy;
        int enough = Math.max(entries / 4, FALSE_POSITIVES_IN_A_MEAN);
        stillness = Math.max(0, Math.min(enough, stillness + refused + strays - 2 * PRICE * moved));
        calm = stillness > enough / 2;
        double outlay = burst == 0 ? MOST_OUTLAY : entries / (2 * PRICE * burst);
        return (long) Math.ceil(strays * Math.max(LEAST_OUTLAY, Math.min(MOST_OUTLAY, outlay)));
    }

    /** Returns whether updates have become so few that no entry gains by being fuzzy. */
    boolean isCalm() {
        return calm;
    }

    /** Returns how many false positives a fuzzy entry can expect in a life as long as this stray's. */
    double falsePositivesInLifeOf(ContextEntry stray) {
        double life = messages - stray.born;
        // A sharp entry leaves its region at the first update, and may have waited long for the updates to begin.
        life = stray.sharp && movers > 0 ? Math.min(life, entries / movers) : life;
        return life * falsePositives / (exposure + 1);
    }
}
