package dev.tamis.engine.program;

import static dev.tamis.engine.program.ResidualCode.AREAS;
import static dev.tamis.engine.program.ResidualCode.ASSIGNED;
import static dev.tamis.engine.program.ResidualCode.CALL;
import static dev.tamis.engine.program.ResidualCode.COMPARISON;
import static dev.tamis.engine.program.ResidualCode.COMPUTED;
import static dev.tamis.engine.program.ResidualCode.COUNT;
import static dev.tamis.engine.program.ResidualCode.DELEGATED;
import static dev.tamis.engine.program.ResidualCode.EQUALS;
import static dev.tamis.engine.program.ResidualCode.FALLBACK;
import static dev.tamis.engine.program.ResidualCode.FETCH_FILTER;
import static dev.tamis.engine.program.ResidualCode.LITERAL;
import static dev.tamis.engine.program.ResidualCode.NODES;
import static dev.tamis.engine.program.ResidualCode.PASSES;
import static dev.tamis.engine.program.ResidualCode.PICK;
import static dev.tamis.engine.program.ResidualCode.RANKED;
import static dev.tamis.engine.program.ResidualCode.RANKED_FILTER;
import static dev.tamis.engine.program.ResidualCode.REQUIRING;
import static dev.tamis.engine.program.ResidualCode.REQUIRING_PART;
import static dev.tamis.engine.program.ResidualCode.SOLE;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.VALUES;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.needOf;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;
import static dev.tamis.engine.program.ResidualCode.origin;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.table.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lists the paths and constants that {@link ResidualWriter} held for one residual, each as often as it was held. */
final class ResidualParts {
    private final int[] code;
    private final PathNfa nfa;
    private final Pool<Object> constants;
    private final List<Hold> paths = new ArrayList<>();
    private final IntArrayList constantIds = new IntArrayList();

    record Hold(PathNode path, Need need) {}

    ResidualParts(int[] code, PathNfa nfa, Pool<Object> constants) {
        this.code = code;
        this.nfa = nfa;
        this.constants = constants;
        instruction(0, nfa.root(PathOrigin.BODY));
    }

    List<Hold> paths() {
        return paths;
    }

    int[] constantIds() {
        return constantIds.toArray();
    }

    private void hold(PathNode path, Need need) {
        paths.add(new Hold(path, need));
    }

    private void instruction(int at, PathNode context) {
        switch (operation(code, at)) {
            case SOME, PICK, SOLE, COUNT -> parts(at, afterRoute(code, at), route(at, context));
            case VALUES -> hold(route(at, context), Need.VALUE);
            case AREAS -> hold(route(at, context), Need.MARKUP);
            case RANKED -> {
                if (code[at + 2] >= 0) {
                    step(nfa.base(context), code[at + 2]);
                }
                parts(at, at + RANKED_FILTER, step(nfa.base(context), code[at + 1]));
            }
            case PASSES -> {
                hold(context, needOf((ValueTest) constants.get(code[at + 1])));
                constantIds.add(code[at + 1]);
            }
            case DELEGATED -> {
                constantIds.add(code[at + 1]);
                fetches(at, nfa.root(PathOrigin.DOCUMENT), UnaryOperator.identity());
            }
            case ResidualCode.EACH -> fetches(at, route(at, context), nfa::base);
            case ASSIGNED, COMPUTED, FALLBACK, LITERAL, NODES -> {
                constantIds.add(code[at + 1]);
                parts(at, at + 2, context);
            }
            case EQUALS -> hold(context, Need.VALUE);
            case REQUIRING -> parts(at, at + REQUIRING_PART, context);
            case CALL -> parts(at, at + 2, context);
            case COMPARISON -> parts(at, at + 3, context);
            default -> parts(at, at + 1, context);
        }
    }

    private void fetches(int at, PathNode origin, UnaryOperator<PathNode> base) {
        List<PathNode> reached = new ArrayList<>();
        for (int fetch = at + 2; fetch < next(code, at); fetch = next(code, fetch)) {
            if (operation(code, fetch) != ResidualCode.FETCH) {
                instruction(fetch, reached.isEmpty() ? origin : reached.get(reached.size() - 1));
                return;
            }
            PathNode from = code[fetch + 1] < 0 ? origin : reached.get(code[fetch + 1]);
            PathNode node = code[fetch + 2] < 0 ? from : step(base.apply(from), code[fetch + 2]);
            instruction(fetch + FETCH_FILTER, node);
            hold(node, Need.values()[code[fetch + 5]]);
            reached.add(node);
        }
    }

    private void parts(int at, int first, PathNode context) {
        for (int part = first; part < next(code, at); part = next(code, part)) {
            instruction(part, context);
        }
    }

    private PathNode route(int at, PathNode context) {
        PathNode node = origin(code, at) == PathOrigin.HERE ? context : nfa.root(origin(code, at));
        for (int step = firstStep(at); step < afterRoute(code, at); step++) {
            node = code[step] < 0
                    ? node
                    : step(origin(code, at) == PathOrigin.HERE ? nfa.base(node) : node, code[step]);
        }
        return node;
    }

    private PathNode step(PathNode from, int edge) {
        PathNode node = nfa.child(from, edge);
        hold(node, Need.NODE);
        return node;
    }
}
