package dev.tamis.engine.verify;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.program.ResidualCode;
import dev.tamis.engine.tape.Tape;
import java.util.Arrays;

/** Finds all the nodes that a route reaches, for the instructions that need more than one witness. */
final class RouteWalker {
    private final PathNfa nfa;
    private final Tape tape;

    RouteWalker(PathNfa nfa, Tape tape) {
        this.nfa = nfa;
        this.tape = tape;
    }

    /** Returns the nodes of the instruction's route, each once, in document order. */
    IntArrayList reach(int[] code, int at, int context) {
        PathOrigin origin = ResidualCode.origin(code, at);
        int start = origin == PathOrigin.HERE ? context : tape.origin(origin);
        return reach(code, ResidualCode.firstStep(at), ResidualCode.afterRoute(code, at), start);
    }

    /** Takes only a stretch of a route's steps. */
    IntArrayList reach(int[] code, int from, int end, int start) {
        IntArrayList nodes = start == Tape.NONE ? new IntArrayList() : IntArrayList.from(start);
        int step = from;
        while (step < end) {
            long test = nfa.test(code[step]);
            int subscripts = ++step;
            while (step < end && code[step] < 0) {
                step++;
            }
            nodes = Edge.isDescendant(test) ? descendants(nodes, test) : children(nodes, test, code, subscripts, step);
        }
        return nodes;
    }

    /** Returns the one node of a route if plain child steps lead there with never a choice, and otherwise none. */
    int only(int[] code, int at, int context) {
        PathOrigin origin = ResidualCode.origin(code, at);
        int node = origin == PathOrigin.HERE ? context : tape.origin(origin);
        int end = ResidualCode.afterRoute(code, at);
        for (int step = ResidualCode.firstStep(at); step < end && node != Tape.NONE; step++) {
            node = code[step] < 0 ? Tape.NONE : onlyChild(node, nfa.test(code[step]));
        }
        return node;
    }

    private int onlyChild(int parent, long test) {
        int found = Tape.NONE;
        for (int child = parent + 1; child < tape.end(parent); child = tape.end(child)) {
            if (isChild(child, parent, test)) {
                if (found != Tape.NONE) {
                    return Tape.NONE;
                }
                found = child;
            }
        }
        return Edge.isDescendant(test) ? Tape.NONE : found;
    }

    boolean isChild(int node, int parent, long test) {
        return Edge.fits(test, tape.label(node)) && tape.depth(node) == tape.depth(parent) + 1;
    }

    IntArrayList descendants(IntArrayList ancestors, long test) {
        IntArrayList reached = new IntArrayList();
        int node = 0;
        for (int i = 0; i < ancestors.size(); i++) {
            for (node = Math.max(node, ancestors.get(i) + 1); node < tape.end(ancestors.get(i)); node++) {
                if (Edge.fits(test, tape.label(node))) {
                    reached.add(node);
                }
            }
        }
        return reached;
    }

    private IntArrayList children(IntArrayList parents, long test, int[] code, int from, int to) {
        IntArrayList reached = new IntArrayList();
        for (int i = 0; i < parents.size(); i++) {
            int parent = parents.get(i);
            if (Edge.entersJson(test)) {
                int json = tape.jsonIn(parent);
                addWithItems(json == Tape.NONE ? json : item(json, code, from, to), reached);
                continue;
            }
            int rank = 0;
            for (int child = parent + 1; child < tape.end(parent); child = tape.endWithItems(child)) {
                if (!isChild(child, parent, test)) {
                    continue;
                }
                boolean countsSiblings = from < to && tape.isXml(child);
                if (!countsSiblings) {
                    addWithItems(item(child, code, from, to), reached);
                } else if (to - from == 1 && rank++ == ~code[from]) {
                    reached.add(child);
                }
            }
        }
        Arrays.sort(reached.buffer, 0, reached.size());
        return reached;
    }

    /** Applies subscripts to a JSON value. */
    private int item(int value, int[] code, int from, int to) {
        int node = value;
        for (int subscript = from; subscript < to; subscript++) {
            if (!tape.isArray(node)) {
                return Tape.NONE;
            }
            int end = tape.endWithItems(node++);
            for (int index = ~code[subscript]; index > 0 && node < end; index--) {
                node = tape.endWithItems(node);
            }
            if (node == end) {
                return Tape.NONE;
            }
        }
        return node;
    }

    private void addWithItems(int value, IntArrayList reached) {
        if (value != Tape.NONE) {
            for (int node = value; node < tape.endWithItems(value); node = tape.end(node)) {
                reached.add(node);
            }
        }
    }
}
