package dev.tamis.engine.program;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.table.IdAllocator;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The layout of a subscription's program: its {@link Prefilter} as a sequence of instructions that must all hold. An
 * instruction starts with a word that holds its operation and an operand.
 *
 * <pre>
 * TERM term            ANY_TERM length, sorted terms...       RESIDUAL residual
 * ALL length, parts... ANY length, parts...                   NOT length, part
 * COMPUTED length, formula, triggers, parts...                ITEM length, route, triggers, parts...
 * RANGE+form scale, [low], [high]                             PROOF length, part
 * </pre>
 *
 * <p>{@code kind = 'art' AND price < 20} is three words: a term, and a range with one bound.
 *
 * <p>{@code COMPUTED} and {@code ITEM} are <em>derivations</em>. Each names a residual that finds its values or nodes, and
 * two terms that a message has whenever its parts hold.
 */
public final class PrefilterCode {
    public static final int TERM = 0;
    public static final int RESIDUAL = 1;
    public static final int ANY_TERM = 2;
    public static final int ALL = 3;
    public static final int ANY = 4;
    public static final int NOT = 5;
    public static final int COMPUTED = 6;
    public static final int ITEM = 7;
    public static final int PROOF = 8;
    public static final int RANGE = 16;

    /** Where the parts of a derivation start. */
    public static final int DERIVED_PARTS = 4;

    private static final int HAS_LOW = 1;
    private static final int HAS_HIGH = 2;
    private static final int SAME_NUMBER = 4;
    /** The bounds are floats, of one word each, rather than doubles. */
    private static final int NARROW = 8;

    /** The last bit of a narrow bound: the float itself is outside the range, as 20 is in {@code price < 20}. */
    private static final int STRICT = 1;

    private static final int OPERATION_BITS = Integer.SIZE - IdAllocator.BITS;

    private PrefilterCode() {}

    public static int operation(int[] code, int at) {
        return operation(code[at]);
    }

    public static int operation(int word) {
        return (word & RANGE) != 0 ? RANGE : word & (RANGE - 1);
    }

    public static int operand(int[] code, int at) {
        return operand(code[at]);
    }

    public static int operand(int word) {
        return word >>> OPERATION_BITS;
    }

    /** Returns the position after the instruction. */
    public static int next(int[] code, int at) {
        return switch (operation(code, at)) {
            case TERM, RESIDUAL -> at + 1;
            case RANGE -> at + 1 + Integer.bitCount(code[at] & (HAS_LOW | HAS_HIGH)) * boundWords(code[at]);
            default -> at + operand(code, at);
        };
    }

    /** Returns the position of the instruction's first part, or if it has none, the position after it. */
    public static int descend(int[] code, int at) {
        return switch (operation(code, at)) {
            case ALL, ANY, NOT, PROOF -> at + 1;
            case COMPUTED, ITEM -> at + DERIVED_PARTS;
            default -> next(code, at);
        };
    }

    /** Returns the residual that a derivation names. */
    public static int source(int[] code, int at) {
        return code[at + 1];
    }

    /** Returns a derivation's triggers, which may be the same, or the term that every message has. */
    public static int[] triggers(int[] code, int at) {
        return new int[] {code[at + 2], code[at + 3]};
    }

    /** Returns every term that a program names, and so holds. */
    public static IntStream terms(int[] code) {
        return IntStream.iterate(0, at -> at < code.length, at -> descend(code, at))
                .flatMap(at -> switch (operation(code, at)) {
                    case TERM -> IntStream.of(operand(code, at));
                    case ANY_TERM -> Arrays.stream(code, at + 1, next(code, at));
                    case COMPUTED, ITEM -> Arrays.stream(triggers(code, at));
                    default -> IntStream.empty();
                });
    }

    public static double low(int[] code, int at) {
        return (code[at] & HAS_LOW) == 0 ? Double.NEGATIVE_INFINITY : bound(code, at, 0, true);
    }

    public static double high(int[] code, int at) {
        return (code[at] & HAS_HIGH) == 0 ? Double.POSITIVE_INFINITY : bound(code, at, code[at] & HAS_LOW, false);
    }

    /** Returns whether one number must meet both bounds. */
    public static boolean sameNumber(int[] code, int at) {
        return (code[at] & SAME_NUMBER) != 0;
    }

    static int word(int operation, int operand) {
        return operand << OPERATION_BITS | operation;
    }

    static void addRange(IntArrayList code, int scale, Prefilter.Range range) {
        boolean narrow = fitsOneWord(range.low(), true) && fitsOneWord(range.high(), false);
        boolean hasLow = range.low() != Double.NEGATIVE_INFINITY;
        boolean hasHigh = range.high() != Double.POSITIVE_INFINITY;
        int form = (hasLow ? HAS_LOW : 0) | (hasHigh ? HAS_HIGH : 0) | (range.sameNumber() ? SAME_NUMBER : 0);
        code.add(word(RANGE | form | (narrow ? NARROW : 0), scale));
        if (hasLow) {
            addBound(code, range.low(), narrow);
        }
        if (hasHigh) {
            addBound(code, range.high(), narrow);
        }
    }

    private static void addBound(IntArrayList code, double bound, boolean narrow) {
        if (narrow) {
            code.add(narrowed(bound));
        } else {
            long bits = Double.doubleToRawLongBits(bound);
            code.add((int) (bits >>> Integer.SIZE), (int) bits);
        }
    }

    private static double bound(int[] code, int at, int index, boolean isLow) {
        int first = at + 1 + index * boundWords(code[at]);
        return (code[at] & NARROW) != 0
                ? widened(code[first], isLow)
                : Double.longBitsToDouble((long) code[first] << Integer.SIZE | Integer.toUnsignedLong(code[first + 1]));
    }

    private static boolean fitsOneWord(double bound, boolean isLow) {
        return widened(narrowed(bound), isLow) == bound;
    }

    private static int narrowed(double bound) {
        float nearest = (float) bound;
        return Float.floatToRawIntBits(nearest) | (nearest == bound ? 0 : STRICT);
    }

    private static double widened(int word, boolean isLow) {
        double written = Float.intBitsToFloat(word & ~STRICT);
        if ((word & STRICT) == 0) {
            return written;
        }
        return isLow ? Math.nextUp(written) : Math.nextDown(written);
    }

    private static int boundWords(int word) {
        return (word & NARROW) != 0 ? 1 : 2;
    }
}
