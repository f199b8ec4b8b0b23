package dev.tamis.engine.xpush;

import static dev.tamis.engine.program.ResidualCode.AND;
import static dev.tamis.engine.program.ResidualCode.OR;
import static dev.tamis.engine.program.ResidualCode.REQUIRING;
import static dev.tamis.engine.program.ResidualCode.REQUIRING_PART;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.PathNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gathers shapes into a {@link Generation}, a few at a time. Only the writer uses it. */
public final class GenerationBuilder {
    private final PathNfa nfa;
    private final Map<Twig, Integer> twigs = new HashMap<>();
    private final Set<Filed> filed = new HashSet<>();
    private final Map<PathNode, IntArrayList> rules = new HashMap<>();

    public GenerationBuilder(PathNfa nfa) {
        this.nfa = nfa;
    }

    /** Adds the residual of a shape: a route from the document, and then only routes and logic. */
    public void add(int slot, int[] residual) {
        PathNode node = nfa.root(PathOrigin.DOCUMENT);
        for (int step = firstStep(0); step < afterRoute(residual, 0); step++) {
            node = nfa.child(node, residual[step]);
        }
        IntArrayList formula = new IntArrayList();
        addFormula(residual, afterRoute(residual, 0), node, formula);
        file(node, ~slot, formula);
    }

    public Generation build() {
        Map<PathNode, int[]> frozen = new HashMap<>();
        rules.forEach((node, list) -> frozen.put(node, list.toArray()));
        return new Generation(frozen, twigs.size() * 2);
    }

    private void addFormula(int[] residual, int at, PathNode context, IntArrayList formula) {
        int operation = operation(residual, at);
        if (operation == SOME) {
            addRoute(residual, firstStep(at), afterRoute(residual, at), context, formula);
            return;
        } else if (operation == REQUIRING) {
            addFormula(residual, at + REQUIRING_PART, context, formula);
            return;
        }
        int start = formula.size();
        formula.add(0);
        for (int part = at + 1; part < next(residual, at); part = next(residual, part)) {
            addFormula(residual, part, context, formula);
        }
        int operator = operation == AND ? Generation.AND : operation == OR ? Generation.OR : Generation.NOT;
        formula.set(start, Generation.operatorWord(operator, formula.size() - start));
    }

    private void addRoute(int[] residual, int step, int end, PathNode context, IntArrayList formula) {
        if (step == end) {
            addFormula(residual, end, context, formula);
            return;
        }
        PathNode node = nfa.child(nfa.base(context), residual[step]);
        Edge edge = nfa.edgeTo(node);
        IntArrayList rest = new IntArrayList();
        addRoute(residual, step + 1, end, node, rest);
        int unused = twigs.size() * 2 + (Edge.isDescendant(nfa.test(edge.id())) ? 1 : 0);
        int twig = twigs.computeIfAbsent(new Twig(edge, rest), absent -> unused);
        if (filed.add(new Filed(node, twig))) {
            file(node, twig, rest);
        }
        formula.add(twig);
    }

    private void file(PathNode node, int target, IntArrayList formula) {
        IntArrayList list = rules.computeIfAbsent(node, absent -> new IntArrayList());
        list.add(target);
        list.add(formula.buffer, 0, formula.size());
    }

    private record Twig(Edge edge, IntArrayList formula) {}

    private record Filed(PathNode node, int twig) {}
}
