package dev.tamis.engine.table;

/** Java has no instruction to prefetch, so memory is read early instead. The caller must keep the sum of the results. */
public final class Prefetch {
    private Prefetch() {}

    /** Reads an array of up to three cache lines, and returns a number of no meaning. */
    public static double touch(double[] numbers) {
        return numbers.length == 0 ? 0 : numbers[0] + numbers[numbers.length / 2] + numbers[numbers.length - 1];
    }
}
