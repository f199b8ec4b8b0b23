package dev.tamis.engine.verify;

import static dev.tamis.engine.program.ResidualCode.FETCH_FILTER;
import static dev.tamis.engine.program.ResidualCode.next;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.XPathFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the fetches of one transform on the tape: a step from each node, then a selection and a semijoin by filter. */
final class Fetcher implements TapeTransform.Nodes {
    private final PathNfa nfa;
    private final Tape tape;
    private final RouteWalker routes;
    private final ResidualEvaluator evaluator;
    private final int[] code;
    private final IntArrayList starts = new IntArrayList();

    /** Takes a {@code DELEGATED} or an {@code EACH} of the residual that the evaluator is running. */
    Fetcher(PathNfa nfa, Tape tape, RouteWalker routes, ResidualEvaluator evaluator, int[] code, int at) {
        this.nfa = nfa;
        this.tape = tape;
        this.routes = routes;
        this.evaluator = evaluator;
        this.code = code;
        for (int fetch = at + 2; fetch < next(code, at); fetch = next(code, fetch)) {
            starts.add(fetch);
        }
    }

    @Override
    public int document() {
        return tape.origin(PathOrigin.DOCUMENT);
    }

    @Override
    public @Nullable IntArrayList fetch(int position, IntArrayList from) {
        int at = starts.get(position);
        boolean stays = code[at + 2] < 0;
        long edge = stays ? 0 : nfa.test(code[at + 2]);
        IntArrayList taken = new IntArrayList();
        boolean earlier = evaluator.swapDoubt(false);
        if (stays || Edge.isDescendant(edge)) {
            IntArrayList reached = stays ? from : routes.descendants(from, edge);
            for (int i = 0; i < reached.size(); i++) {
                addIfPasses(at, reached.get(i), taken);
            }
        } else {
            for (int i = 0; i < from.size(); i++) {
                addChildren(at, edge, from.get(i), taken);
            }
            // One parent may lie within another.
            Arrays.sort(taken.buffer, 0, from.size() > 1 ? taken.size() : 0);
        }
        return evaluator.swapDoubt(earlier) ? null : taken;
    }

    /** Runs an {@code EACH}. */
    List<Value> each(int origin, Operands operands) {
        IntArrayList nodes = IntArrayList.from(origin);
        int last = starts.size() - 1;
        for (int position = 0; position < last && nodes != null; position++) {
            nodes = fetch(position, nodes);
        }
        if (nodes == null) {
            return List.of(XPathFunction.undecided());
        }
        List<Value> values = new ArrayList<>(nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            values.addAll(operands.values(code, starts.get(last), nodes.get(i)));
        }
        return values;
    }

    @Override
    public String value(int node) {
        return Objects.requireNonNull(tape.value(node)).text(TextReading.STRING);
    }

    @Override
    public void copy(int element, StringBuilder out) {
        tape.copy(element, out);
    }

    private void addChildren(int at, long edge, int parent, IntArrayList taken) {
        int start = taken.size();
        for (int child = parent + 1; child < tape.end(parent); child = tape.end(child)) {
            if (routes.isChild(child, parent, edge)) {
                addIfPasses(at, child, taken);
            }
        }
        int count = taken.size() - start;
        int shift = code[at + 3] < 0 ? count + 1 : 0;
        int first = Math.max(1, code[at + 3] + shift);
        int kept = Math.max(0, Math.min(count, code[at + 4] + shift) - first + 1);
        if (first > 1 && kept > 0) {
            System.arraycopy(taken.buffer, start + first - 1, taken.buffer, start, kept);
        }
        taken.elementsCount = start + kept;
    }

    private void addIfPasses(int at, int node, IntArrayList taken) {
        if (evaluator.holds(at + FETCH_FILTER, node)) {
            taken.add(node);
        }
    }
}
