package dev.tamis.engine.verify;

import static dev.tamis.engine.program.ResidualCode.AND;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.afterRequiring;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;

import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.tape.Tape;

/**
 * Decides a route from the few nodes that have the value it wants, instead of searching from the top. A larger message
 * has both more candidates and more to search, so searching would cost the square of its size.
 *
 * <p>The way from the route's start to a {@linkplain Witnesses witness} can only lead through the witness's ancestors,
 * its <em>line</em>. A set of those is a word with a bit for each level, so a step is a shift and a test of labels.
 * Predicates that branch off the line go to the evaluator, and only once the line itself fits.
 *
 * <p>Lines overlap, and nothing is remembered between them. So a residual may do only so much work here, and then searches.
 */
final class Climber {
    /** Among fewer nodes, searching is as fast. */
    private static final int MANY_NODES = 12;

    /** With more witnesses than one among this many nodes, a search soon meets one. */
    private static final int NODES_FOR_A_WITNESS = 8;

    /** The work that a residual may do here, in lengths of the tape. */
    private static final int PASSES_OVER_TAPE = 8;

    /** How many routes, each in a predicate of the one before, can be on a line at once. */
    private static final int MAX_NESTING = 4;

    private static final int LEVELS = Long.SIZE;

    private final PathNfa nfa;
    private final Tape tape;
    private final ResidualEvaluator evaluator;
    private final Witnesses witnesses;

    /** The nodes of the lines by level. The current line starts at {@code base}. */
    private final int[] lines = new int[MAX_NESTING * LEVELS];

    private int fewestNodes = MANY_NODES;
    private int base;
    private long work;

    /** What became of a route. */
    enum Answer {
        HOLDS,
        FAILS,
        NEEDS_SEARCH
    }

    Climber(PathNfa nfa, Programs programs, Tape tape, ResidualEvaluator evaluator) {
        this.nfa = nfa;
        this.tape = tape;
        this.evaluator = evaluator;
        witnesses = new Witnesses(nfa, programs, tape);
    }

    void allow(boolean atAll, boolean byIndex) {
        fewestNodes = atAll ? MANY_NODES : Integer.MAX_VALUE;
        witnesses.byIndex = byIndex;
    }

    /** Starts a residual. The one before may have ended with an exception. */
    void begin() {
        base = -LEVELS;
        work = 0;
        witnesses.clear();
    }

    Answer decide(int[] code, int some, int start) {
        int size = tape.end(start) - start;
        int first = witnesses.size();
        if (size < fewestNodes
                || isSpent()
                || base + LEVELS == lines.length
                || !witnesses.gather(code, some, start, first + size / NODES_FOR_A_WITNESS)) {
            return Answer.NEEDS_SEARCH;
        }
        Answer answer = Answer.FAILS;
        base += LEVELS;
        for (int witness = first; witness < witnesses.size() && answer == Answer.FAILS; witness++) {
            answer = climb(code, some, start, witness);
        }
        base -= LEVELS;
        witnesses.cutTo(first);
        return answer;
    }

    private boolean isSpent() {
        return work + witnesses.looked() > (long) PASSES_OVER_TAPE * tape.size();
    }

    private Answer climb(int[] code, int some, int start, int witness) {
        int top = tape.depth(start);
        int height = tape.depth(witnesses.node(witness)) - top;
        work += height;
        if (height >= LEVELS || isSpent()) {
            return Answer.NEEDS_SEARCH;
        }
        // An ancestor that no path wants is not on the tape, and its level stays empty.
        long line = 0;
        for (int node = witnesses.node(witness); node != start; node = tape.parent(node)) {
            int level = tape.depth(node) - top;
            lines[base + level] = node;
            line |= 1L << level;
        }
        return along(code, some, 1, line, witnesses.leaf(witness)) != 0 ? Answer.HOLDS : Answer.FAILS;
    }

    /** Returns the levels, of those given, at which an instruction holds because the line's end passes the leaf. */
    private long along(int[] code, int at, long levels, long line, int leaf) {
        if (at == leaf) {
            return where(at, levels & Long.highestOneBit(line));
        } else if (operation(code, at) == SOME) {
            return follow(code, firstStep(at), afterRoute(code, at), levels, line, leaf);
        }
        int lead = at + 1;
        while (next(code, lead) <= leaf) {
            lead = next(code, lead);
        }
        long held = along(code, lead, levels, line, leaf);
        if (operation(code, at) == AND) {
            for (int part = at + 1, end = next(code, at); part < end && held != 0; part = next(code, part)) {
                held = part == lead ? held : where(part, held);
            }
        }
        return held;
    }

    /** As {@link #along}, for the rest of a route and the condition after it. */
    private long follow(int[] code, int step, int then, long levels, long line, int leaf) {
        if (step == then) {
            return along(code, afterRequiring(code, then), levels, line, leaf);
        }
        long test = nfa.test(code[step]);
        boolean descends = Edge.isDescendant(test);
        long reached = fitting(test, ((descends ? -Long.lowestOneBit(levels) : levels) << 1) & line);
        long held = reached == 0 ? 0 : follow(code, step + 1, then, reached, line, leaf);
        return held == 0 ? 0 : levels & (descends ? Long.highestOneBit(held) - 1 : held >>> 1);
    }

    private long fitting(long test, long levels) {
        long mask = Edge.maskOf(test);
        long fitting = 0;
        for (long left = levels; left != 0; left &= left - 1) {
            int level = Long.numberOfTrailingZeros(left);
            // The mask has no sign bit, so only a difference of zero turns negative.
            fitting |= ((((tape.label(lines[base + level]) ^ test) & mask) - 1) >>> 63) << level;
        }
        return fitting;
    }

    /** Returns the levels, of those given, at which the evaluator finds that an instruction holds. */
    private long where(int at, long levels) {
        long held = 0;
        for (long left = levels; left != 0; left &= left - 1) {
            int node = lines[base + Long.numberOfTrailingZeros(left)];
            work += tape.end(node) - node;
            held |= evaluator.holds(at, node) ? Long.lowestOneBit(left) : 0;
        }
        return held;
    }
}
