package dev.tamis.engine.terms;

/** The latest sampled numbers of one scale. */
final class RecentNumbers {
    private final double[] ring = new double[64];
    private int size;
    private int next;

    void add(double number) {
        ring[next] = number;
        next = (next + 1) % ring.length;
        size = Math.min(size + 1, ring.length);
    }

    int size() {
        return size;
    }

    int countBetween(double low, double high) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            // Each test is a coin toss, so neither may become a branch.
            count += (low <= ring[i] ? 1 : 0) & (ring[i] <= high ? 1 : 0);
        }
        return count;
    }
}
