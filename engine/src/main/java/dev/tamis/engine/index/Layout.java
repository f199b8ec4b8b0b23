package dev.tamis.engine.index;

import dev.tamis.engine.program.PrefilterCode;

/**
 * What the rows of a bucket have in common.
 *
 * @param widthClass keeps ranges of like width together: one wide range would widen the search among all the narrow
 * @param direct whether each row is a whole subscription by itself, and so carries its key
 * @param dense whether its rows have no rare test, and are narrowed down by {@link TermBitmaps}
 */
record Layout(Bounds bounds, int scale, int widthClass, boolean direct, boolean dense) {
    private static final Layout PLAIN = new Layout(Bounds.NONE, 0, 0, false);
    private static final Layout PLAIN_DIRECT = new Layout(Bounds.NONE, 0, 0, true);

    Layout(Bounds bounds, int scale, int widthClass, boolean direct) {
        this(bounds, scale, widthClass, direct, false);
    }

    /** Takes whether the row has no flags and no guards. */
    static Layout of(int[] program, int range, boolean whole) {
        Bounds bounds = Bounds.of(program, range);
        if (bounds == Bounds.NONE) {
            return whole ? PLAIN_DIRECT : PLAIN;
        }
        int scale = PrefilterCode.operand(program, range);
        if (!bounds.isTwoSided()) {
            return new Layout(bounds, scale, 0, whole);
        }
        double width = PrefilterCode.high(program, range) - PrefilterCode.low(program, range);
        return new Layout(bounds, scale, Math.getExponent(width) >> 1, false);
    }

    Layout withDensity(boolean other) {
        return other == dense ? this : new Layout(bounds, scale, widthClass, direct, other);
    }

    /** Returns the program's first range that belongs in such a bucket. */
    int rangeIn(int[] program) {
        for (int at = 0; at < program.length && bounds != Bounds.NONE; at = PrefilterCode.descend(program, at)) {
            if (PrefilterCode.operation(program, at) == PrefilterCode.RANGE
                    && equals(of(program, at, direct).withDensity(dense))) {
                return at;
            }
        }
        return Posting.NO_RANGE;
    }

    /** Returns the number by which a row with that range is sorted. */
    double sortKey(int[] program, int range) {
        return switch (bounds) {
            case NONE -> 0;
            case HIGH -> -PrefilterCode.high(program, range);
            default -> PrefilterCode.low(program, range);
        };
    }
}
