package dev.tamis.engine.verify;

import static dev.tamis.engine.program.ResidualCode.AREAS;
import static dev.tamis.engine.program.ResidualCode.CALL;
import static dev.tamis.engine.program.ResidualCode.COUNT;
import static dev.tamis.engine.program.ResidualCode.LITERAL;
import static dev.tamis.engine.program.ResidualCode.NODES;
import static dev.tamis.engine.program.ResidualCode.VALUES;
import static dev.tamis.engine.program.ResidualCode.next;
import static dev.tamis.engine.program.ResidualCode.operation;

import com.carrotsearch.hppc.IntArrayList;
import dev.tamis.engine.condition.Comparison;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.WholeMessage;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.program.ResidualCode;
import dev.tamis.engine.regex.Searcher;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.value.Comparands;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out a residual's operands, and the tests and comparisons on them. */
final class Operands {
    private static final Operand.Operation[] OPERATIONS = Operand.Operation.values();
    private static final Relation[] RELATIONS = Relation.values();
    private static final Comparison.Reading[] READINGS = Comparison.Reading.values();

    /** Sums and products of numbers within these bounds are not rounded, and stay far within a double's range. */
    private static final int TAME_DIGITS = 100;

    private final Programs programs;
    private final RouteWalker routes;
    private final Tape tape;
    private final Now now;
    private final WholeMessage message;
    private final Stopwatch stopwatch;
    private final Searcher searcher;
    private final Each each;
    private final int maxNumberLength;
    private boolean tame;

    /** Runs an {@code EACH}, whose filters take the evaluator. */
    interface Each {
        List<Value> values(int at, int context);
    }

    Operands(
            Programs programs,
            RouteWalker routes,
            Tape tape,
            Now now,
            WholeMessage message,
            Stopwatch stopwatch,
            Searcher searcher,
            Each each,
            int maxNumberLength) {
        this.each = each;
        this.stopwatch = stopwatch;
        this.searcher = searcher;
        this.programs = programs;
        this.routes = routes;
        this.tape = tape;
        this.now = now;
        this.message = message;
        this.maxNumberLength = maxNumberLength;
    }

    /** Runs a {@code COMPUTED}. */
    boolean passes(int[] code, int at, int context) {
        ValueTest test = (ValueTest) programs.constant(code[at + 1]);
        for (Value value : values(code, at + 2, context)) {
            stopwatch.before(test);
            if (ValueTests.passes(test, value, now, message.context(), searcher)) {
                return true;
            }
        }
        return false;
    }

    /** Runs a {@code COMPARED}. */
    boolean compares(int[] code, int at, int context) {
        List<Value> subjects = new ArrayList<>(values(code, at + 1, context));
        for (int part = next(code, at + 1); part < next(code, at) && !subjects.isEmpty(); part = next(code, part)) {
            Comparands.keepMeeting(
                    subjects, RELATIONS[code[part + 1]], READINGS[code[part + 2]], values(code, part + 3, context));
        }
        return !subjects.isEmpty();
    }

    void forgetArithmetic() {
        tame = true;
    }

    /** Returns whether each operator since has met one value on each side, and only numbers of a moderate size. */
    boolean wasTame() {
        return tame;
    }

    List<Value> values(int[] code, int at, int context) {
        stopwatch.step();
        return switch (operation(code, at)) {
            case VALUES, AREAS -> valuesOf(routes.reach(code, at, context), operation(code, at) == AREAS);
            case NODES ->
                Operations.nodes(values(code, at + 2, context), (TextForm.Nodes) programs.constant(code[at + 1]));
            case COUNT -> List.of(count(routes.reach(code, at, context)));
            case LITERAL ->
                Operations.literal((Operand) programs.constant(code[at + 1]), now, message.context(), maxNumberLength);
            case ResidualCode.EACH -> each.values(at, context);
            case CALL -> call(code, at, context);
            default -> throw new IllegalStateException("no such operand: " + code[at]);
        };
    }

    private List<Value> valuesOf(IntArrayList nodes, boolean objectsToo) {
        List<Value> values = new ArrayList<>(nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            addIfAny(objectsToo ? tape.valueOrObject(nodes.get(i)) : tape.value(nodes.get(i)), values);
        }
        return values;
    }

    private Value count(IntArrayList nodes) {
        return Value.of(BigDecimal.valueOf(Arrays.stream(nodes.buffer, 0, nodes.size())
                .filter(tape::isItem)
                .count()));
    }

    /** Returns an operand's number if it has exactly one value. Arithmetic goes this way, which makes no lists. */
    private @Nullable BigDecimal number(int[] code, int at, int context) {
        stopwatch.step();
        int operation = operation(code, at);
        int node = operation == VALUES ? routes.only(code, at, context) : Tape.NONE;
        BigDecimal number;
        if (node != Tape.NONE) {
            Value value = tape.value(node);
            number = value == null ? null : value.decimal();
        } else if (operation == CALL && OPERATIONS[code[at + 1]].isArithmetic()) {
            BigDecimal left = number(code, at + 2, context);
            number = Operations.calculate(OPERATIONS[code[at + 1]], left, number(code, next(code, at + 2), context));
        } else if (operation == LITERAL && programs.constant(code[at + 1]) instanceof Operand.Decimal decimal) {
            number = decimal.number();
        } else {
            List<Value> values = values(code, at, context);
            tame &= values.size() < 2;
            number = values.size() == 1 ? values.get(0).decimal() : null;
        }
        tame &= number == null || (Math.abs(number.scale()) <= TAME_DIGITS && number.precision() <= TAME_DIGITS);
        return number;
    }

    private List<Value> call(int[] code, int at, int context) {
        if (OPERATIONS[code[at + 1]].isArithmetic()) {
            BigDecimal result = number(code, at, context);
            return result == null ? List.of() : List.of(Value.of(result));
        }
        List<List<Value>> arguments = new ArrayList<>(4);
        for (int argument = at + 2; argument < next(code, at); argument = next(code, argument)) {
            arguments.add(
                    OPERATIONS[code[at + 1]].takesAreasAt(arguments.size())
                                    && operation(code, argument) == LITERAL
                                    && programs.constant(code[argument + 1]) instanceof Operand.Variable variable
                            ? Operations.areas(variable, message.context())
                            : values(code, argument, context));
        }
        stopwatch.step();
        return Operations.applyToAll(OPERATIONS[code[at + 1]], arguments);
    }

    private static void addIfAny(@Nullable Value value, List<Value> values) {
        if (value != null) {
            values.add(value);
        }
    }
}
