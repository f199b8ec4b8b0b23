package dev.tamis.engine.verify;

import static dev.tamis.engine.program.ResidualCode.AND;
import static dev.tamis.engine.program.ResidualCode.EQUALS;
import static dev.tamis.engine.program.ResidualCode.OR;
import static dev.tamis.engine.program.ResidualCode.PASSES;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.afterRequiring;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.longOperand;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;
import static dev.tamis.engine.program.ResidualCode.origin;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.tape.Tape;

/**
 * A stack of the places where a route's condition could come true. A witness is a node, and the <em>leaf</em> of the
 * residual that it may pass: for {@code a[b and (@x = 'u' or c/@y > 5)]}, each {@code @x} of "u" and each {@code @y} over 5.
 *
 * <p>Invariant: whenever a route's condition holds, one of the gathered witnesses passes its leaf as a part of that.
 */
final class Witnesses {
    private final PathNfa nfa;
    private final Programs programs;
    private final Tape tape;
    private final IntArrayList nodes = new IntArrayList();
    private final IntArrayList leaves = new IntArrayList();
    private long looked;

    /** Whether it asks the tape's indexes, or reads the tape. */
    boolean byIndex = true;

    Witnesses(PathNfa nfa, Programs programs, Tape tape) {
        this.nfa = nfa;
        this.programs = programs;
        this.tape = tape;
    }

    int size() {
        return leaves.size();
    }

    int node(int witness) {
        return nodes.get(witness);
    }

    int leaf(int witness) {
        return leaves.get(witness);
    }

    /** Returns how many nodes gathering has looked at since the stack was cleared. */
    long looked() {
        return looked;
    }

    void clear() {
        cutTo(0);
        looked = 0;
    }

    void cutTo(int size) {
        nodes.elementsCount = size;
        leaves.elementsCount = size;
    }

    /**
     * Adds the witnesses of a {@code SOME} that lie within a node. If it needs no value that can be looked up, or the
     * stack would pass the limit, it adds none and returns false.
     */
    boolean gather(int[] code, int some, int within, int limit) {
        int then = afterRoute(code, some);
        if (then == firstStep(some)) {
            return false;
        }
        return gather(code, afterRequiring(code, then), NodeLabels.nameIn(nfa.test(code[then - 1])), within, limit);
    }

    /** Takes the name of the nodes that the instruction is about, which is negative for a wildcard. */
    private boolean gather(int[] code, int at, int name, int within, int limit) {
        if (!byIndex && name >= 0 && (operation(code, at) == EQUALS || operation(code, at) == PASSES)) {
            return scan(code, at, name, within, limit);
        }
        return switch (operation(code, at)) {
            case SOME -> origin(code, at) == PathOrigin.HERE && gather(code, at, within, limit);
            case AND -> gatherOnePart(code, at, name, within, limit);
            case OR -> gatherAllParts(code, at, name, within, limit);
            case EQUALS ->
                name >= 0 && keep(at, tape.clues().listEqual(within, name, longOperand(code, at), nodes), limit);
            case PASSES ->
                name >= 0
                        && programs.constant(code[at + 1]) instanceof ValueTest.DoubleRange range
                        && keep(at, tape.clues().listBetween(within, name, range.low(), range.high(), nodes), limit);
            default -> false;
        };
    }

    /** Without an index, a range is not worth reading every value of its name. */
    private boolean scan(int[] code, int leaf, int name, int within, int limit) {
        if (operation(code, leaf) != EQUALS) {
            return false;
        }
        for (int node = within + 1; node < tape.end(within); node++) {
            if (tape.shortValue(node) == longOperand(code, leaf) && NodeLabels.nameIn(tape.label(node)) == name) {
                nodes.add(node);
            }
        }
        return keep(leaf, tape.end(within) - within, limit);
    }

    private boolean gatherOnePart(int[] code, int and, int name, int within, int limit) {
        for (int part = and + 1, end = next(code, and); part < end; part = next(code, part)) {
            if (gather(code, part, name, within, limit)) {
                return true;
            }
        }
        return false;
    }

    private boolean gatherAllParts(int[] code, int or, int name, int within, int limit) {
        int before = size();
        for (int part = or + 1, end = next(code, or); part < end; part = next(code, part)) {
            if (!gather(code, part, name, within, limit)) {
                cutTo(before);
                return false;
            }
        }
        return true;
    }

    /** Gives the nodes that were just listed their leaf, or drops them. */
    private boolean keep(int leaf, int cost, int limit) {
        looked += Math.abs(cost);
        if (cost < 0 || nodes.size() > limit) {
            cutTo(size());
            return false;
        }
        while (leaves.size() < nodes.size()) {
            leaves.add(leaf);
        }
        return true;
    }
}
