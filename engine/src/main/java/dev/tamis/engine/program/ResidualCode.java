package dev.tamis.engine.program;

import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.paths.Need;

/**
 * The layout of a residual condition: a {@link Condition} in prefix order. An instruction starts with a word that holds its
 * operation and its whole length. Tests, literals and evaluators are ids of shared constants.
 *
 * <pre>
 * AND parts...            OR parts...             NOT part
 * SOME route, then        PICK route, then        SOLE route, then
 * RANKED edge, edge to any parent or -1, first, last, filter, then
 * PASSES test             COMPUTED test, operand  COMPARED operand, {COMPARISON relation, reading, operand}
 * EQUALS short text      REQUIRING filter, part
 * DELEGATED evaluator, fetches...                 FALLBACK evaluator, usual
 * FETCH earlier fetch or -1, edge or -1, first, last, need, filter
 * VALUES route            COUNT route             LITERAL operand       CALL operation, operands...
 * NODES tree, operand     ASSIGNED variable       AREAS route           DOUBT
 * EACH origin, fetches..., operand
 * </pre>
 *
 * <p>A route is a word with its origin and length, then an edge for each step, each followed by the complements of its
 * subscripts. {@code PICK} is {@code SOME} over a route that has subscripts or enters JSON. {@code REQUIRING} means its part; it stands
 * after a route that must be searched for, and has the bits of the tape's filters that any node on the way must have.
 */
public final class ResidualCode {
    public static final int AND = 0;
    public static final int OR = 1;
    public static final int NOT = 2;
    public static final int SOME = 3;
    public static final int PICK = 4;
    public static final int SOLE = 5;
    public static final int RANKED = 6;
    public static final int PASSES = 7;
    public static final int COMPUTED = 8;
    public static final int COMPARED = 9;
    public static final int COMPARISON = 10;
    public static final int DELEGATED = 11;
    public static final int FALLBACK = 12;
    public static final int VALUES = 13;
    public static final int COUNT = 14;
    public static final int LITERAL = 15;
    public static final int CALL = 16;
    public static final int EQUALS = 17;
    public static final int REQUIRING = 18;
    public static final int FETCH = 19;
    public static final int NODES = 20;
    public static final int ASSIGNED = 21;
    public static final int AREAS = 22;
    public static final int DOUBT = 23;
    public static final int EACH = 24;

    /** Where the part of a {@code REQUIRING} starts. */
    public static final int REQUIRING_PART = 3;

    /** Where the filter of a {@code RANKED} starts. */
    public static final int RANKED_FILTER = 5;

    /** Where the filter of a {@code FETCH} starts. */
    public static final int FETCH_FILTER = 6;

    private static final int OPERATION_BITS = 5;
    private static final int ORIGIN_BITS = 3;
    private static final PathOrigin[] ORIGINS = PathOrigin.values();

    private ResidualCode() {}

    public static int operation(int[] code, int at) {
        return code[at] & ((1 << OPERATION_BITS) - 1);
    }

    /** Returns the position after the instruction. */
    public static int next(int[] code, int at) {
        return at + (code[at] >>> OPERATION_BITS);
    }

    /** Returns where the instruction's route starts from. */
    public static PathOrigin origin(int[] code, int at) {
        return ORIGINS[code[at + 1] & ((1 << ORIGIN_BITS) - 1)];
    }

    public static int firstStep(int at) {
        return at + 2;
    }

    public static int afterRoute(int[] code, int at) {
        return firstStep(at) + (code[at + 1] >>> ORIGIN_BITS);
    }

    /** Returns the position of an instruction's part if it is a {@code REQUIRING}, and otherwise its own. */
    public static int afterRequiring(int[] code, int at) {
        return operation(code, at) == REQUIRING ? at + REQUIRING_PART : at;
    }

    /** Returns the short text of an {@code EQUALS}, or the filter of a {@code REQUIRING}. */
    public static long longOperand(int[] code, int at) {
        return (long) code[at + 1] << Integer.SIZE | Integer.toUnsignedLong(code[at + 2]);
    }

    static int word(int operation, int length) {
        return length << OPERATION_BITS | operation;
    }

    static int routeWord(PathOrigin origin, int length) {
        return length << ORIGIN_BITS | origin.ordinal();
    }

    /** Returns what a test needs of the node that it reads. */
    static Need needOf(ValueTest test) {
        if (test.searchesWords() || test == ValueTest.Holds.WORDS) {
            return Need.WORDS;
        }
        return test instanceof ValueTest.Holds ? Need.NODE : Need.VALUE;
    }
}
