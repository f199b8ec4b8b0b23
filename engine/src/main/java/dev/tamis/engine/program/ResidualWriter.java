package dev.tamis.engine.program;

import static dev.tamis.engine.program.ResidualCode.AND;
import static dev.tamis.engine.program.ResidualCode.AREAS;
import static dev.tamis.engine.program.ResidualCode.ASSIGNED;
import static dev.tamis.engine.program.ResidualCode.CALL;
import static dev.tamis.engine.program.ResidualCode.COMPARED;
import static dev.tamis.engine.program.ResidualCode.COMPARISON;
import static dev.tamis.engine.program.ResidualCode.COMPUTED;
import static dev.tamis.engine.program.ResidualCode.COUNT;
import static dev.tamis.engine.program.ResidualCode.DELEGATED;
import static dev.tamis.engine.program.ResidualCode.EQUALS;
import static dev.tamis.engine.program.ResidualCode.FALLBACK;
import static dev.tamis.engine.program.ResidualCode.FETCH;
import static dev.tamis.engine.program.ResidualCode.LITERAL;
import static dev.tamis.engine.program.ResidualCode.NODES;
import static dev.tamis.engine.program.ResidualCode.NOT;
import static dev.tamis.engine.program.ResidualCode.OR;
import static dev.tamis.engine.program.ResidualCode.PASSES;
import static dev.tamis.engine.program.ResidualCode.PICK;
import static dev.tamis.engine.program.ResidualCode.RANKED;
import static dev.tamis.engine.program.ResidualCode.REQUIRING;
import static dev.tamis.engine.program.ResidualCode.REQUIRING_PART;
import static dev.tamis.engine.program.ResidualCode.SOLE;
import static dev.tamis.engine.program.ResidualCode.SOME;
import static dev.tamis.engine.program.ResidualCode.VALUES;
import static dev.tamis.engine.program.ResidualCode.afterRoute;
import static dev.tamis.engine.program.ResidualCode.firstStep;
import static dev.tamis.engine.program.ResidualCode.longOperand;
import static dev.tamis.engine.program.ResidualCode.needOf;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;
import static dev.tamis.engine.program.ResidualCode.origin;
import static dev.tamis.engine.program.ResidualCode.routeWord;
import static dev.tamis.engine.program.ResidualCode.word;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.And;
import dev.tamis.engine.condition.Condition.Compared;
import dev.tamis.engine.condition.Condition.Computed;
import dev.tamis.engine.condition.Condition.Constant;
import dev.tamis.engine.condition.Condition.Delegated;
import dev.tamis.engine.condition.Condition.Fallback;
import dev.tamis.engine.condition.Condition.Not;
import dev.tamis.engine.condition.Condition.Or;
import dev.tamis.engine.condition.Condition.Passes;
import dev.tamis.engine.condition.Condition.Ranked;
import dev.tamis.engine.condition.Condition.Sole;
import dev.tamis.engine.condition.Condition.Some;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TapeTransform;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.paths.Need;
import dev.tamis.engine.paths.NodeLabels;
import dev.tamis.engine.paths.PathNfa;
import dev.tamis.engine.paths.PathNode;
import dev.tamis.engine.table.Pool;
import dev.tamis.engine.value.ShortTexts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Encodes one residual, and holds every path and constant that it mentions. {@link ResidualParts} lists exactly those. */
final class ResidualWriter {
    private final PathNfa nfa;
    private final Pool<Object> constants;
    private final IntArrayList code = new IntArrayList(32);

    private ResidualWriter(PathNfa nfa, Pool<Object> constants) {
        this.nfa = nfa;
        this.constants = constants;
    }

    static int[] write(Condition condition, PathNfa nfa, Pool<Object> constants) {
        ResidualWriter writer = new ResidualWriter(nfa, constants);
        writer.condition(condition, nfa.root(PathOrigin.BODY));
        return writer.code.toArray();
    }

    private void condition(Condition condition, PathNode context) {
        int start = open();
        close(start, contents(condition, context));
    }

    /** Writes all but the first word, and returns the operation. */
    private int contents(Condition condition, PathNode context) {
        if (condition instanceof Some some) {
            return some(some, context);
        } else if (condition instanceof Passes passes) {
            nfa.hold(context, needOf(passes.test()));
            long text = shortText(passes.test());
            if (text != ShortTexts.NONE) {
                addLong(text);
                return EQUALS;
            }
            code.add(constants.hold(passes.test()));
            return PASSES;
        } else if (condition instanceof And and) {
            and.parts().forEach(part -> condition(part, context));
            return AND;
        } else if (condition instanceof Or or) {
            or.parts().forEach(part -> condition(part, context));
            return OR;
        } else if (condition instanceof Not not) {
            condition(not.part(), context);
            return NOT;
        } else if (condition instanceof Sole sole) {
            condition(sole.then(), route(sole.path(), context));
            return SOLE;
        } else if (condition instanceof Ranked ranked) {
            ranked(ranked, context);
            return RANKED;
        } else if (condition instanceof Computed computed) {
            code.add(constants.hold(computed.test()));
            operand(computed.operand(), context);
            return COMPUTED;
        } else if (condition instanceof Compared compared) {
            operand(compared.subject(), context);
            compared.comparisons().forEach(comparison -> comparison(comparison, context));
            return COMPARED;
        } else if (condition instanceof Delegated delegated) {
            code.add(constants.hold(delegated.evaluator()));
            if (delegated.evaluator() instanceof TapeTransform transform) {
                fetches(transform.fetches(), nfa.root(PathOrigin.DOCUMENT), UnaryOperator.identity());
            }
            return DELEGATED;
        } else if (condition instanceof Fallback fallback) {
            code.add(constants.hold(fallback.otherwise()));
            condition(fallback.usual(), context);
            return FALLBACK;
        } else if (condition instanceof Condition.Assigned assigned) {
            code.add(constants.hold(assigned.variable()));
            return ASSIGNED;
        } else if (condition instanceof Condition.Doubt) {
            return ResidualCode.DOUBT;
        }
        return condition == Constant.TRUE ? AND : OR;
    }

    private int some(Some some, PathNode context) {
        List<Step> steps = some.path().steps();
        PathNode node = route(some.path(), context);
        boolean picks = some.path().hasSubscripts() || some.path().firstJsonStep() >= 0;
        if (picks || !hasSearch(steps)) {
            condition(some.then(), node);
            return picks ? PICK : SOME;
        }
        int start = open();
        addLong(0);
        condition(some.then(), node);
        long required = NodeLabels.nameBit(nfa.test(nfa.edgeTo(node).id())) | required(start + REQUIRING_PART);
        code.set(start + 1, (int) (required >>> Integer.SIZE));
        code.set(start + 2, (int) required);
        close(start, REQUIRING);
        return SOME;
    }

    private static boolean hasSearch(List<Step> steps) {
        for (Step step : steps) {
            if (step.axis() == Step.Axis.DESCENDANT || (step.name() == null && step.kind() != NodeKind.TEXT)) {
                return true;
            }
        }
        return false;
    }

    /** Returns bits that a node's filter must have for an instruction, already written, to hold there. */
    private long required(int at) {
        int[] written = code.buffer;
        int operation = operation(written, at);
        if (operation == EQUALS) {
            return ShortTexts.bit(longOperand(written, at));
        } else if (operation == REQUIRING) {
            return longOperand(written, at);
        }
        long bits = operation == OR ? -1 : 0;
        if (operation == SOME && origin(written, at) == PathOrigin.HERE) {
            for (int step = firstStep(at); step < afterRoute(written, at); step++) {
                bits |= NodeLabels.nameBit(nfa.test(written[step]));
            }
            bits |= required(afterRoute(written, at));
        } else if (operation == AND || operation == OR) {
            for (int part = at + 1; part < next(written, at); part = next(written, part)) {
                bits = operation == AND ? bits | required(part) : bits & required(part);
            }
        }
        return bits;
    }

    /** Returns the one text that XPath's string value must equal, if that is all the test asks and it is short. */
    private static long shortText(ValueTest test) {
        if (test instanceof ValueTest.TextIn in
                && in.reading() == TextReading.STRING
                && in.texts().size() == 1) {
            String text = in.texts().iterator().next();
            return ShortTexts.pack(text, 0, text.length());
        }
        return ShortTexts.NONE;
    }

    private void addLong(long value) {
        code.add((int) (value >>> Integer.SIZE), (int) value);
    }

    /** Ranks count among siblings, so on the descendant axis every possible parent must be on the tape too. */
    private void ranked(Ranked ranked, PathNode context) {
        PathNode node = step(nfa.base(context), ranked.step());
        if (ranked.step().axis() == Step.Axis.DESCENDANT) {
            step(nfa.base(context), Step.ANY_ELEMENT_BELOW);
        } else {
            code.add(-1);
        }
        code.add(ranked.first(), ranked.last());
        condition(ranked.filter(), node);
        condition(ranked.then(), node);
    }

    /** Takes what each step starts from in place of a node, and returns the last node. */
    private PathNode fetches(List<Fetch> fetches, PathNode origin, UnaryOperator<PathNode> base) {
        List<PathNode> reached = new ArrayList<>();
        for (Fetch fetch : fetches) {
            int start = open();
            code.add(fetch.from());
            PathNode node = fetch.from() == Fetch.DOCUMENT ? origin : reached.get(fetch.from());
            if (fetch.step() == null) {
                code.add(-1);
            } else {
                node = step(base.apply(node), fetch.step());
            }
            Need need = switch (fetch.keep()) {
                case NODE -> Need.NODE;
                case VALUE -> Need.VALUE;
                case MARKUP -> Need.MARKUP;
            };
            nfa.hold(node, need);
            code.add(fetch.first(), fetch.last(), need.ordinal());
            condition(fetch.filter(), node);
            close(start, FETCH);
            reached.add(node);
        }
        return reached.isEmpty() ? origin : reached.get(reached.size() - 1);
    }

    private void comparison(Comparison comparison, PathNode context) {
        int start = open();
        code.add(comparison.relation().ordinal(), comparison.reading().ordinal());
        operand(comparison.other(), context);
        close(start, COMPARISON);
    }

    private void operand(Operand operand, PathNode context) {
        int start = open();
        if (operand instanceof Operand.Values values) {
            nfa.hold(route(values.path(), context), Need.VALUE);
            close(start, VALUES);
        } else if (operand instanceof Operand.Nodes nodes) {
            code.add(constants.hold(nodes.tree()));
            operand(nodes.values(), context);
            close(start, NODES);
        } else if (operand instanceof Operand.Count count) {
            route(count.path(), context);
            close(start, COUNT);
        } else if (operand instanceof Operand.Each each) {
            code.add(routeWord(each.origin(), 0));
            PathNode origin = each.origin() == PathOrigin.HERE ? context : nfa.root(each.origin());
            operand(each.atNode(), fetches(each.fetches(), origin, nfa::base));
            close(start, ResidualCode.EACH);
        } else if (operand instanceof Operand.Call call) {
            code.add(call.operation().ordinal());
            for (int i = 0; i < call.arguments().size(); i++) {
                if (call.operation().takesAreasAt(i) && call.arguments().get(i) instanceof Operand.Values areas) {
                    int argument = open();
                    nfa.hold(route(areas.path(), context), Need.MARKUP);
                    close(argument, AREAS);
                } else {
                    operand(call.arguments().get(i), context);
                }
            }
            close(start, CALL);
        } else {
            code.add(constants.hold(operand));
            close(start, LITERAL);
        }
    }

    private PathNode route(Path path, PathNode context) {
        int start = open();
        PathNode node = path.origin() == PathOrigin.HERE ? context : nfa.root(path.origin());
        for (Step step : path.steps()) {
            node = step(path.origin() == PathOrigin.HERE ? nfa.base(node) : node, step);
            step.indexes().forEach(index -> code.add(~index));
        }
        code.set(start, routeWord(path.origin(), code.size() - start - 1));
        return node;
    }

    private PathNode step(PathNode from, Step step) {
        PathNode node = nfa.extend(from, step);
        nfa.hold(node, Need.NODE);
        code.add(nfa.edgeTo(node).id());
        return node;
    }

    private int open() {
        code.add(0);
        return code.size() - 1;
    }

    private void close(int start, int operation) {
        code.set(start, word(operation, code.size() - start));
    }
}
