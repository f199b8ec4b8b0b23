package dev.tamis.engine.verify;

import static dev.tamis.engine.program.ResidualCode.AND;
import static dev.tamis.engine.program.ResidualCode.ASSIGNED;
import static dev.tamis.engine.program.ResidualCode.COMPARED;
import static dev.tamis.engine.program.ResidualCode.COMPUTED;
import static dev.tamis.engine.program.ResidualCode.DELEGATED;
import static dev.tamis.engine.program.ResidualCode.EQUALS;
import static dev.tamis.engine.program.ResidualCode.FALLBACK;
import static dev.tamis.engine.program.ResidualCode.NOT;
import static dev.tamis.engine.program.ResidualCode.OR;
import static dev.tamis.engine.program.ResidualCode.PASSES;
import static dev.tamis.engine.program.ResidualCode.PICK;
import static dev.tamis.engine.program.ResidualCode.RANKED;
import static dev.tamis.engine.program.ResidualCode.RANKED_FILTER;
import static dev.tamis.engine.program.ResidualCode.REQUIRING;
import static dev.tamis.engine.program.ResidualCode.SOLE;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.afterRequiring;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.longOperand;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;
import static dev.tamis.engine.program.ResidualCode.origin;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Opaque;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.condition.Transform;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.paths.Edge;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.program.ResidualCode;
import dev.tamis.engine.regex.Searcher;
import dev.tamis.engine.table.IntArrays;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.ShortTexts;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a residual condition on the tape, depth first, stopping at the first witness. Routes that want a rare value go to the {@link
 * Climber}.
 *
 * <p>Nested descendant steps would search the same stretch of tape once for each ancestor, and an absolute path within
 * a predicate once for each context. So each remembers what it found, which keeps a residual's cost near its length times
 * the tape's.
 */
public final class ResidualEvaluator {
    private final PathNfa nfa;
    private final Programs programs;
    private final Tape tape;
    private final Now now;
    private final WholeMessage message;
    private final RouteWalker routes;
    private final Operands operands;
    private final Climber climber;
    private final Stopwatch stopwatch;
    private final Searcher searcher;
    private final Searches searches = new Searches();
    private int[] code = IntArrays.EMPTY;
    private boolean doubted;

    /** The variable's tests that this residual looked up last. It tries the same on node after node. */
    private ValueTest.@Nullable Given lastGiven;

    private List<ValueTest> lastTests = List.of();
    private @Nullable Result built;

    public ResidualEvaluator(
            PathNfa nfa,
            Programs programs,
            Tape tape,
            Now now,
            WholeMessage message,
            Stopwatch stopwatch,
            Searcher searcher,
            int maxNumberLength) {
        this.stopwatch = stopwatch;
        this.searcher = searcher;
        this.nfa = nfa;
        this.programs = programs;
        this.tape = tape;
        this.now = now;
        this.message = message;
        this.routes = new RouteWalker(nfa, tape);
        this.climber = new Climber(nfa, programs, tape, this);
        this.operands =
                new Operands(programs, routes, tape, now, message, stopwatch, searcher, this::each, maxNumberLength);
    }

    /** Says whether it may use the {@link Climber}, and that the tape's indexes. At first it may. */
    public void climbs(boolean atAll, boolean byIndex) {
        climber.allow(atAll, byIndex);
    }

    boolean evaluate(int[] residual) {
        lastGiven = null;
        code = residual;
        searches.begin(residual.length);
        climber.begin();
        return holds(0, Tape.NONE);
    }

    /**
     * Adds the values of a formula to the facts of the message, or of an item on the formula's path.
     *
     * @param item {@link Tape#NONE} for the message
     * @param steps how many steps of the formula's route lead to the item
     */
    void compute(int formula, Facts facts, int item, int steps) {
        code = programs.residual(formula);
        searches.begin(code.length);
        climber.begin();
        operands.forgetArithmetic();
        if (operation(code, 0) != SOME && operation(code, 0) != PICK) {
            computeAt(formula, facts, 0, Tape.NONE);
        } else {
            int end = afterRoute(code, 0);
            int body = afterRequiring(code, end);
            if (item != Tape.NONE && firstStep(0) + steps == end) {
                computeAt(formula, facts, body, item);
            } else {
                IntArrayList nodes = item == Tape.NONE
                        ? routes.reach(code, 0, Tape.NONE)
                        : routes.reach(code, firstStep(0) + steps, end, item);
                for (int i = 0; i < nodes.size(); i++) {
                    if (tape.isItem(nodes.get(i))) {
                        computeAt(formula, facts, body, nodes.get(i));
                    }
                }
            }
        }
        facts.endComputed(formula, operands.wasTame());
    }

    private void computeAt(int formula, Facts facts, int at, int node) {
        if (operation(code, at) == COMPUTED && programs.constant(code[at + 1]) == ValueTest.Holds.VALUE) {
            List<Value> values = operands.values(code, at + 2, node);
            for (int i = 0; i < values.size(); i++) {
                facts.addComputed(formula, values.get(i), now);
            }
        } else if (holds(at, node)) {
            facts.addComputed(formula, Value.of("true", 0), now);
        }
    }

    /** Returns the result that the last residual built, if it was a transform's, and forgets it. */
    @Nullable
    Result takeResult() {
        Result result = built;
        built = null;
        return result;
    }

    /** Returns whether it has come to a {@code DOUBT}, or a {@code SOLE} of several nodes, and sets that anew. */
    boolean swapDoubt(boolean next) {
        boolean was = doubted;
        doubted = next;
        return was;
    }

    private List<Value> each(int at, int context) {
        int origin = origin(code, at) == PathOrigin.HERE ? context : tape.origin(origin(code, at));
        return origin == Tape.NONE ? List.of() : new Fetcher(nfa, tape, routes, this, code, at).each(origin, operands);
    }

    /** The common instructions stand apart from the rest, so that the compiler makes one small loop of them. */
    boolean holds(int at, int node) {
        return switch (operation(code, at)) {
            case SOME -> some(at, node);
            case EQUALS -> tape.shortValue(node) == longOperand(code, at);
            case AND, OR -> joined(at, node);
            case NOT -> !holds(at + 1, node);
            default -> holdsOtherwise(at, node);
        };
    }

    private boolean holdsOtherwise(int at, int node) {
        stopwatch.step();
        return switch (operation(code, at)) {
            case PASSES -> passes((ValueTest) programs.constant(code[at + 1]), node);
            case PICK, SOLE -> atReached(at, node);
            case RANKED -> amongChildren(at, node) || (code[at + 2] >= 0 && below(at + 2, at, 0, node));
            case COMPUTED -> computed(at, node);
            case COMPARED -> operands.compares(code, at, node);
            case DELEGATED -> ask(at);
            case ASSIGNED ->
                message.context().get((String) programs.constant(code[at + 1])).isAssigned();
            case ResidualCode.DOUBT -> {
                doubted = true;
                yield true;
            }
            case FALLBACK -> withFallback(at, node);
            default -> throw new IllegalStateException("no such condition: " + code[at]);
        };
    }

    private boolean joined(int at, int node) {
        boolean decisive = operation(code, at) == OR;
        for (int part = at + 1, end = next(code, at); part < end; part = next(code, part)) {
            if (holds(part, node) == decisive) {
                return decisive;
            }
        }
        return !decisive;
    }

    private boolean passes(ValueTest test, int node) {
        stopwatch.before(test);
        if (test instanceof ValueTest.Holds holds) {
            return switch (holds) {
                case ITEM -> tape.isItem(node);
                case VALUE -> tape.hasValue(node);
                case WORDS -> tape.hasWords(node);
            };
        } else if (test instanceof ValueTest.Phrase phrase) {
            String words = tape.words(node, phrase.form());
            return words != null && tape.phrases().holds(words, phrase);
        } else if (test instanceof ValueTest.Given given) {
            return passesGiven(given, node);
        }
        Value value = tape.value(node);
        return value != null && ValueTests.passes(test, value, now, message.context(), searcher);
    }

    @SuppressWarnings("ReferenceEquality") // Equal constants are shared.
    private boolean passesGiven(ValueTest.Given given, int node) {
        if (given != lastGiven) {
            lastTests = given.testsIn(message.context());
            lastGiven = given;
        }
        for (int i = 0; i < lastTests.size(); i++) {
            if (passes(lastTests.get(i), node)) {
                return true;
            }
        }
        return false;
    }

    /** A test of a constant or a variable is the same at every node. */
    private boolean computed(int at, int node) {
        if (operation(code, at + 2) != ResidualCode.LITERAL) {
            return operands.passes(code, at, node);
        } else if (!searches.isAnswered(at)) {
            searches.answer(at, operands.passes(code, at, node));
        }
        return searches.answerOf(at);
    }

    private boolean some(int at, int context) {
        stopwatch.step();
        boolean absolute = origin(code, at) != PathOrigin.HERE;
        if (absolute && searches.isAnswered(at)) {
            return searches.answerOf(at);
        }
        int start = absolute ? tape.origin(origin(code, at)) : context;
        int then = afterRoute(code, at);
        long required = switch (operation(code, then)) {
            case REQUIRING -> longOperand(code, then);
            case EQUALS -> ShortTexts.bit(longOperand(code, then));
            default -> 0;
        };
        boolean found = false;
        if (start != Tape.NONE && tape.mayHold(start, required)) {
            found = switch (climber.decide(code, at, start)) {
                case HOLDS -> true;
                case FAILS -> false;
                case NEEDS_SEARCH -> follow(firstStep(at), at, required, start);
            };
        }
        if (absolute) {
            searches.answer(at, found);
        }
        return found;
    }

    /** Returns whether the rest of a route, from that step on, leads from the node to one where its condition holds. */
    private boolean follow(int step, int at, long required, int node) {
        if (step == afterRoute(code, at)) {
            return holds(afterRequiring(code, step), node);
        }
        long test = nfa.test(code[step]);
        if (Edge.isDescendant(test)) {
            return below(step, at, required, node);
        }
        for (int child = node + 1; ; child = tape.end(child)) {
            child = tape.nextChild(node, child, test, required);
            if (child == Tape.NONE || follow(step + 1, at, required, child)) {
                return child != Tape.NONE;
            }
        }
    }

    /** Takes a descendant step of a route, or the one from a {@code RANKED} to the parents of its nodes. */
    private boolean below(int step, int at, long required, int node) {
        int end = tape.end(node);
        if (searches.hasWitness(step, node + 1, end)) {
            return true;
        }
        long test = nfa.test(code[step]);
        boolean ranked = operation(code, at) == RANKED;
        for (int found = searches.resume(step, node + 1); ; found++) {
            found = tape.nextBelow(found, end, test, required | NodeLabels.nameBit(test));
            if (found == end || (ranked ? amongChildren(at, found) : follow(step + 1, at, required, found))) {
                searches.stop(step, found, found < end);
                return found < end;
            }
        }
    }

    private boolean amongChildren(int at, int parent) {
        int first = code[at + 3];
        int last = code[at + 4];
        int then = next(code, at + RANKED_FILTER);
        int rank = 0;
        if (first < 0) {
            rank = -1;
            for (int child = nextRanked(at, parent, parent + 1);
                    child != Tape.NONE;
                    child = nextRanked(at, parent, tape.end(child))) {
                rank--;
            }
        }
        for (int child = nextRanked(at, parent, parent + 1);
                child != Tape.NONE && ++rank <= last;
                child = nextRanked(at, parent, tape.end(child))) {
            if (rank >= first && holds(then, child)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the first child from that position on that fits the step and passes the filter. */
    private int nextRanked(int at, int parent, int from) {
        long test = nfa.test(code[at + 1]);
        int child = tape.nextChild(parent, from, test, 0);
        while (child != Tape.NONE && !holds(at + RANKED_FILTER, child)) {
            child = tape.nextChild(parent, tape.end(child), test, 0);
        }
        return child;
    }

    private boolean atReached(int at, int context) {
        IntArrayList nodes = routes.reach(code, at, context);
        doubted |= operation(code, at) == SOLE && nodes.size() > 1;
        for (int i = 0; i < nodes.size(); i++) {
            if (holds(afterRoute(code, at), nodes.get(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean withFallback(int at, int node) {
        doubted = false;
        boolean usual = holds(at + 2, node);
        return doubted ? ask(at) : usual;
    }

    private boolean ask(int at) {
        Opaque evaluator = (Opaque) programs.constant(code[at + 1]);
        if (!(evaluator instanceof Transform transform)) {
            return evaluator.holds(message);
        }
        built = transform instanceof TapeTransform onTape
                ? onTape.apply(message, new Fetcher(nfa, tape, routes, this, code, at))
                : transform.apply(message);
        return built != null;
    }
}
