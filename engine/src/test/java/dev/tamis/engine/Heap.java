package dev.tamis.engine;

/** Measures the heap, for tests of estimates. */
public final class Heap {
    private Heap() {}

    /** A collection may leave dead objects in place, but not several in a row. */
    public static long used() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(
                    least,
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }
}
