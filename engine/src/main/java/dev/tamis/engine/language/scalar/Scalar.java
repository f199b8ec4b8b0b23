package dev.tamis.engine.language.scalar;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Operations;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.XPathFunction;
import dev.tamis.engine.variables.Context;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of XPath that gives atomic values, with what is known of them before any message is seen.
 *
 * @param many whether it may give several values
 * @param fallible whether it may be {@linkplain XPathFunction undecided}
 * @param bare whether it is literals or a variable and no more, so that comparing nodes with its numbers skips the
 *     nodes that are none
 */
public record Scalar(Operand operand, AtomicType type, boolean many, boolean fallible, boolean bare) {
    /** The value of the context node. */
    public static final Scalar HERE =
            new Scalar(new Operand.Values(Path.HERE), AtomicType.UNTYPED, false, false, false);

    /** What a path gives where it reaches no node. */
    public static final Scalar NO_NODE =
            constants(List.of(), AtomicType.UNTYPED).computed();

    /** Larger expressions run in Saxon, under its budgets. */
    private static final int MAX_PARTS = 128;

    private static final Now NEVER = new Now(Clock.systemUTC());

    /** The types that are told apart. */
    public enum AtomicType {
        /** The value of a node. */
        UNTYPED,
        /** What a subscriber's variable holds. */
        UNKNOWN,
        STRING,
        /** Strings of which a search may find any. */
        EACH_STRING,
        BOOLEAN,
        DECIMAL,
        FLOAT,
        DOUBLE,
        DATE,
        DATE_TIME,
        TIME,
        DURATION;

        public boolean isNumeric() {
            return this == DECIMAL || this == FLOAT || this == DOUBLE;
        }
    }

    /** Takes an operand that gives the values of some nodes. */
    public static Scalar nodes(Operand values) {
        return new Scalar(values, AtomicType.UNTYPED, true, false, false);
    }

    /** Takes an operand that counts nodes. */
    public static Scalar count(Operand count) {
        return new Scalar(count, AtomicType.DECIMAL, false, false, false);
    }

    public static Scalar variable(String name) {
        return new Scalar(new Operand.Variable(name), AtomicType.UNKNOWN, true, false, true);
    }

    /** Takes strings, booleans or {@code BigDecimal}s, to suit the type. Doubles come as their spellings. */
    public static Scalar constants(List<Object> values, AtomicType type) {
        Operand operand = values.size() != 1
                ? new Operand.Constants(values, true)
                : values.get(0) instanceof BigDecimal number
                        ? new Operand.Decimal(number)
                        : new Operand.Text(values.get(0).toString());
        return new Scalar(
                type == AtomicType.DOUBLE ? XPathFunction.XS_DOUBLE.of(List.of(operand)) : operand,
                type,
                values.size() > 1,
                false,
                true);
    }

    public static Scalar text(String text) {
        return constants(List.of(text), AtomicType.STRING);
    }

    static Scalar decimal(BigDecimal number) {
        return constants(List.of(number), AtomicType.DECIMAL);
    }

    /** Returns the same values, as the result of an expression that is more than a literal or a variable. */
    public Scalar computed() {
        return new Scalar(operand, type, many, fallible, false);
    }

    /** Takes the operand that works this out at each of some nodes. */
    public Scalar atEach(Operand.Each each) {
        BeyondSubset.require(type != AtomicType.UNKNOWN && type != AtomicType.EACH_STRING);
        boolean filtersDoubt = each.fetches().stream().anyMatch(fetch -> mayDoubt(fetch.filter()));
        return new Scalar(each, type, true, fallible || filtersDoubt, false);
    }

    private static boolean mayDoubt(Condition condition) {
        return condition instanceof Condition.Doubt
                || condition instanceof Condition.Sole
                || condition.children().stream().anyMatch(Scalar::mayDoubt);
    }

    Scalar as(AtomicType other) {
        return new Scalar(operand, other, many, fallible, bare);
    }

    /** Applies a function to each of these values. Where a constant is undecided, Saxon may have to refuse it. */
    Scalar then(XPathFunction function, AtomicType result, Scalar... others) {
        List<Operand> arguments = new ArrayList<>(List.of(operand));
        boolean mayFail = fallible || function.mayBeUndecided();
        for (Scalar other : others) {
            arguments.add(other.operand);
            mayFail |= other.fallible;
        }
        Scalar made = new Scalar(function.of(arguments), result, many, mayFail, false);
        BeyondSubset.require(leaves(made.operand).count() <= MAX_PARTS);
        if (!made.isConstant()) {
            return made;
        }
        boolean fails = XPathFunction.isUndecided(made.values(List.of()));
        BeyondSubset.require(!fails || made.readsNoNode());
        return new Scalar(made.operand, result, many, fails, false);
    }

    /** Returns this as what gives at most one value, which it is known to. */
    Scalar single() {
        return new Scalar(operand, type, false, fallible, bare);
    }

    Scalar several() {
        return new Scalar(operand, type, true, fallible, bare);
    }

    /** Returns this as what must give at most one value. */
    Scalar one() {
        return many ? then(XPathFunction.ONE, type).single() : this;
    }

    /** Returns whether it is made from {@link #NO_NODE}. */
    @SuppressWarnings("ReferenceEquality") // An empty list that was written is another thing.
    boolean readsNoNode() {
        return operand instanceof Operand.Call
                ? leaves(operand).anyMatch(leaf -> leaf == NO_NODE.operand)
                : operand == NO_NODE.operand;
    }

    boolean isConstant() {
        return operand instanceof Operand.Call ? leaves(operand).allMatch(Scalar::isConstant) : isConstant(operand);
    }

    /** Returns the variable, if this takes each value of one in turn and reads nothing else, and otherwise null. */
    public @Nullable String soleVariable() {
        if (isConstant(operand)) {
            return null;
        }
        List<Operand> read =
                leaves(operand).filter(leaf -> !isConstant(leaf)).distinct().toList();
        return read.size() == 1 && read.get(0) instanceof Operand.Variable variable && !counts(operand)
                ? variable.name()
                : null;
    }

    /** Works out what reads no more than one variable. */
    List<Value> values(List<Object> variable) {
        return values(operand, variable);
    }

    private static List<Value> values(Operand operand, List<Object> variable) {
        if (operand instanceof Operand.Call call) {
            return Operations.applyToAll(
                    call.operation(),
                    call.arguments().stream()
                            .map(argument -> values(argument, variable))
                            .toList());
        }
        return operand instanceof Operand.Variable
                ? Value.ofVariable(variable, 0)
                : Operations.literal(operand, NEVER, Context.EMPTY, 0);
    }

    private static boolean isConstant(Operand leaf) {
        return leaf instanceof Operand.Text || leaf instanceof Operand.Decimal || leaf instanceof Operand.Constants;
    }

    private static boolean counts(Operand operand) {
        return operand instanceof Operand.Call call
                && (XPathFunction.calledBy(call) == XPathFunction.COUNT
                        || call.arguments().stream().anyMatch(Scalar::counts));
    }

    private static Stream<Operand> leaves(Operand operand) {
        return operand instanceof Operand.Call call
                ? call.arguments().stream().flatMap(Scalar::leaves)
                : Stream.of(operand);
    }
}
