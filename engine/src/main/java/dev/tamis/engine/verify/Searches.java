package dev.tamis.engine.verify;

/**
 * What each instruction of the running residual has already found out. A descendant step keeps the latest stretch of tape
 * that it searched in vain, and whether a witness ends it. Contexts mostly come in document order, so that one stretch
 * spares nearly all repeated work.
 */
final class Searches {
    private long[] stamps = new long[0];
    private int[] starts = new int[0];
    private int[] stops = new int[0];
    private boolean[] found = new boolean[0];
    private long stamp;

    void begin(int residualLength) {
        stamp++;
        if (residualLength > stamps.length) {
            stamps = new long[residualLength * 2];
            starts = new int[residualLength * 2];
            stops = new int[residualLength * 2];
            found = new boolean[residualLength * 2];
        }
    }

    boolean isAnswered(int at) {
        return stamps[at] == stamp;
    }

    boolean answerOf(int at) {
        return found[at];
    }

    void answer(int at, boolean answer) {
        stamps[at] = stamp;
        found[at] = answer;
    }

    boolean hasWitness(int step, int from, int to) {
        return isAnswered(step) && found[step] && from <= stops[step] && stops[step] < to;
    }

    /** Starts a search at a position, and returns the first one from there that is not known to fail. */
    int resume(int step, int from) {
        if (isAnswered(step) && starts[step] <= from && from <= stops[step]) {
            return stops[step];
        }
        answer(step, false);
        starts[step] = from;
        stops[step] = from;
        return from;
    }

    /** Ends a search at a position, which is a witness or has not been looked at. */
    void stop(int step, int position, boolean isWitness) {
        if (position >= stops[step]) {
            found[step] = isWitness || (found[step] && position == stops[step]);
            stops[step] = position;
        }
    }
}
