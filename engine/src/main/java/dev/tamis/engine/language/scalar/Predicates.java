package dev.tamis.engine.language.scalar;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.scalar.Scalar.AtomicType;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.value.XPathFunction;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns comparisons, searches and truth values of {@linkplain Scalar scalars} into conditions, or throws {@link
 * BeyondSubset}.
 *
 * <p>One side becomes tests, at once if it is constant, and with each update if it reads a variable. The other is their
 * subject, which subscriptions share. {@code xs:decimal(.) > 9} becomes "the cast fails, and there is doubt; or the cast
 * is over 9". The index files both branches, so a bad value finds the subscriptions that owe an error for it.
 */
public final class Predicates {
    private static final Map<String, Place> SEARCHES =
            Map.of("contains", Place.ANYWHERE, "starts-with", Place.START, "ends-with", Place.END);
    private static final Scalar ZERO = Scalar.decimal(BigDecimal.ZERO);
    private static final Scalar TRUE = Scalar.constants(List.of(true), AtomicType.BOOLEAN);
    private static final Operand ANY_TEXT = new Operand.Text("");
    private static final Operand NORMALIZED = XPathFunction.NORMALIZE_SPACE.of(List.of(Scalar.HERE.operand()));
    private static final Now NEVER = new Now(Clock.systemUTC());

    private final Functions functions;
    private final boolean xpath1;
    private final Condition doubt;
    private boolean doubted;

    /** Something that changes, moved by a constant or by one variable. */
    private record Sum(Scalar base, Scalar offset) {
        static @Nullable Sum of(Scalar value) {
            if (value.many()
                    || !(value.operand() instanceof Operand.Call call)
                    || call.arguments().size() != 3) {
                return null;
            }
            XPathFunction operator = XPathFunction.calledBy(call);
            Scalar addend = new Scalar(call.arguments().get(2), AtomicType.DECIMAL, false, false, false);
            boolean isOwn = addend.isConstant() || (value.type() == AtomicType.DOUBLE && addend.soleVariable() != null);
            return isOwn && (operator == XPathFunction.PLUS || operator == XPathFunction.MINUS)
                    ? new Sum(
                            new Scalar(call.arguments().get(1), value.type(), false, value.fallible(), false),
                            ZERO.then(operator, AtomicType.DECIMAL, addend))
                    : null;
        }
    }

    /** Takes what is to stand where only Saxon has the answer. */
    public Predicates(boolean xpath1, Condition doubt) {
        this.functions = new Functions(xpath1);
        this.xpath1 = xpath1;
        this.doubt = doubt;
    }

    /** Returns whether the function is one that {@link #search} takes. */
    public static boolean isSearch(String function) {
        return SEARCHES.containsKey(function) || function.equals("matches");
    }

    /** Returns whether some condition has needed the doubt. */
    public boolean hasDoubted() {
        return doubted;
    }

    /** Translates the effective boolean value. */
    public Condition truth(Scalar value) {
        return switch (value.type()) {
            case UNKNOWN -> truth(value.one().then(XPathFunction.BOOLEAN, AtomicType.BOOLEAN));
            case BOOLEAN -> test(value.one(), new Check.Comparing(AtomicType.BOOLEAN, Relation.EQUAL, false), TRUE);
            case STRING ->
                test(value.one(), new Check.Comparing(AtomicType.STRING, Relation.EQUAL, true), Scalar.text(""));
            case DECIMAL, DOUBLE ->
                Condition.or(
                        test(value.one(), new Check.Comparing(value.type(), Relation.LESS, false), ZERO),
                        test(value.one(), new Check.Comparing(value.type(), Relation.GREATER, false), ZERO));
            default -> throw new BeyondSubset();
        };
    }

    public Condition search(String function, List<Scalar> arguments) {
        Place place = SEARCHES.get(function);
        if (arguments.size() < 2 || arguments.size() > (place == null ? 3 : 2)) {
            throw new BeyondSubset();
        }
        Scalar text = functions.text(arguments.get(0));
        Scalar sought = arguments.get(1);
        if (place != null) {
            return test(
                    text,
                    new Check.Holding(place),
                    sought.type() == AtomicType.EACH_STRING ? sought : functions.text(sought));
        }
        Scalar flagged = arguments.size() == 3 ? arguments.get(2) : Scalar.text("");
        if (flagged.type() != AtomicType.STRING
                || !(flagged.operand() instanceof Operand.Text flags)
                || !flags.text().matches("[isq]*")) {
            throw new BeyondSubset();
        }
        Scalar subject = flags.text().contains("i") ? text.then(XPathFunction.FOLD_CASE, AtomicType.STRING) : text;
        Scalar pattern = facing(sought.type() == AtomicType.UNKNOWN ? sought.one() : sought, AtomicType.STRING);
        if (pattern.type() != AtomicType.STRING) {
            throw new BeyondSubset();
        }
        return Condition.or(
                test(subject, new Check.Matching(flags.text(), false), pattern),
                doubtIf(passes(subject, new Check.Matching(flags.text(), true), pattern)));
    }

    /** Takes {@code !=} as {@code EQUAL} with {@code unequal}, and whether it is {@code =} rather than {@code eq}. */
    public Condition compare(Scalar left, Relation relation, boolean unequal, boolean general, Scalar right) {
        if (fixedness(left) > fixedness(right)) {
            return compare(right, relation.swapped(), unequal, general, left);
        } else if (!general) {
            return compareAlike(atomic(left), relation, unequal, atomic(right));
        } else if (xpath1) {
            return compareAsInXPath1(left, relation, unequal, right);
        }
        return compareGenerally(left, relation, unequal, right);
    }

    private Condition compareGenerally(Scalar left, Relation relation, boolean unequal, Scalar right) {
        if (left.type() == AtomicType.UNTYPED) {
            return compareNodes(left, relation, unequal, right);
        }
        return right.type() == AtomicType.UNTYPED
                ? compareNodes(right, relation.swapped(), unequal, left)
                : compareAlike(left, relation, unequal, right);
    }

    /** A node is cast to the type of whatever it is compared with. */
    private Condition compareNodes(Scalar nodes, Relation relation, boolean unequal, Scalar other) {
        if (other.bare() && other.type() == AtomicType.UNKNOWN) {
            Scalar alike = other.then(XPathFunction.ALIKE, AtomicType.UNKNOWN);
            return test(nodes, new Check.Comparing(AtomicType.UNKNOWN, relation, unequal), alike);
        } else if (other.bare() && other.type().isNumeric()) {
            return test(nodes, new Check.Comparing(AtomicType.DOUBLE, relation, unequal), other);
        }
        Scalar cast = switch (other.type()) {
            case STRING -> nodes.as(AtomicType.STRING);
            case DECIMAL, DOUBLE -> nodes.then(XPathFunction.COMPARABLE, AtomicType.DOUBLE);
            default -> Functions.castTo(other.type(), nodes);
        };
        return compareAlike(cast, relation, unequal, other);
    }

    /** XPath 1.0 orders texts as numbers, and holds that what is no number differs from every number. */
    private Condition compareAsInXPath1(Scalar left, Relation relation, boolean unequal, Scalar right) {
        boolean ordered = relation != Relation.EQUAL;
        if (left.type() == AtomicType.UNTYPED && right.bare() && !unequal) {
            if (right.type().isNumeric() || (right.type() == AtomicType.UNKNOWN && !ordered)) {
                return compareNodes(left, relation, false, right);
            } else if (right.type() == AtomicType.UNKNOWN) {
                return test(
                        left,
                        new Check.Comparing(AtomicType.DOUBLE, relation, false),
                        facing(right, AtomicType.DOUBLE));
            }
        }
        Set<AtomicType> texts = Set.of(AtomicType.UNTYPED, AtomicType.STRING);
        if (!ordered
                && texts.contains(left.type())
                && texts.contains(facing(right, AtomicType.STRING).type())) {
            return compareGenerally(left, relation, unequal, facing(right, AtomicType.STRING));
        } else if (left.equals(Scalar.NO_NODE) || right.equals(Scalar.NO_NODE) || left.many() || right.many()) {
            throw new BeyondSubset();
        }
        return compareAlike(functions.compared(left), relation, unequal, functions.compared(right));
    }

    private Condition compareAlike(Scalar first, Relation relation, boolean unequal, Scalar second) {
        Scalar left = facing(first, second.type());
        Scalar right = facing(second, first.type());
        AtomicType type = commonType(left.type(), right.type());
        if (fixedness(left) > fixedness(right)) {
            return compareAlike(right, relation.swapped(), unequal, left);
        } else if (fixedness(right) > 0 || right.isConstant()) {
            return test(left, new Check.Comparing(type, relation, unequal), right);
        } else if (right.many() || type == AtomicType.FLOAT || type == AtomicType.BOOLEAN) {
            throw new BeyondSubset();
        } else if (type == AtomicType.STRING) {
            return compareAlike(left.then(XPathFunction.ORDER, AtomicType.DECIMAL, right), relation, unequal, ZERO);
        }
        return Sum.of(right) == null && Sum.of(left) != null
                ? compareChanging(right, relation.swapped(), unequal, left, type)
                : compareChanging(left, relation, unequal, right, type);
    }

    /**
     * Both sides change with the message or the clock. What a subscription adds of its own stays out of their difference,
     * so that others share that. Doubles round, so there the difference only bounds the answer.
     */
    private Condition compareChanging(Scalar left, Relation relation, boolean unequal, Scalar right, AtomicType type) {
        Check check = new Check.Comparing(type, relation, unequal);
        Sum sum = Sum.of(right);
        if (sum != null && type != AtomicType.DOUBLE) {
            return test(left.then(XPathFunction.DIFFERENCE, type, sum.base()), check, sum.offset());
        }
        Condition exact = test(left.then(XPathFunction.DIFFERENCE, type, right), check, ZERO);
        if (sum == null || unequal || right.type() != AtomicType.DOUBLE) {
            return exact;
        }
        boolean above = relation == Relation.GREATER || relation == Relation.AT_LEAST;
        boolean below = relation == Relation.LESS || relation == Relation.AT_MOST;
        return Condition.and(
                below ? Condition.Constant.TRUE : gap(left, XPathFunction.GREATEST_GAP, Relation.AT_LEAST, sum),
                above ? Condition.Constant.TRUE : gap(left, XPathFunction.LEAST_GAP, Relation.AT_MOST, sum),
                exact);
    }

    private Condition gap(Scalar left, XPathFunction gap, Relation relation, Sum sum) {
        return test(
                left.then(gap, AtomicType.DOUBLE, sum.base()),
                new Check.Comparing(AtomicType.DOUBLE, relation, false),
                sum.offset());
    }

    private static AtomicType commonType(AtomicType left, AtomicType right) {
        if (left == AtomicType.FLOAT && right == AtomicType.DECIMAL) {
            return AtomicType.FLOAT;
        } else if (left == AtomicType.UNTYPED
                || left == AtomicType.UNKNOWN
                || (left == AtomicType.FLOAT && right != AtomicType.DOUBLE)
                || right == AtomicType.FLOAT) {
            throw new BeyondSubset();
        } else if (left != right && !(left.isNumeric() && right.isNumeric())) {
            throw new BeyondSubset();
        }
        return left == right ? left : AtomicType.DOUBLE;
    }

    /** Has a variable checked against the type of the other side. */
    private static Scalar facing(Scalar side, AtomicType other) {
        if (side.type() != AtomicType.UNKNOWN) {
            return side;
        } else if (other.isNumeric()) {
            return side.then(XPathFunction.NUMBERS, AtomicType.DECIMAL);
        }
        return other == AtomicType.BOOLEAN
                ? side.then(XPathFunction.BOOLEANS, other)
                : other == AtomicType.STRING ? side.then(XPathFunction.TEXTS, other) : side;
    }

    /** In a value comparison, a node is a string. */
    private static Scalar atomic(Scalar side) {
        return (side.type() == AtomicType.UNTYPED ? side.as(AtomicType.STRING) : side).one();
    }

    private static int fixedness(Scalar side) {
        return side.isConstant() && !side.readsNoNode() ? 2 : side.soleVariable() != null ? 1 : 0;
    }

    private Condition test(Scalar subject, Check check, Scalar other) {
        Condition passes = passes(subject, check, other);
        String variable = other.soleVariable();
        Condition misfit =
                variable == null ? Condition.Constant.FALSE : gate(variable, new VariableUse.Misfit(other, check));
        Condition fails = subject.fallible() && !subject.isConstant()
                ? new Condition.Computed(
                        XPathFunction.FAILS.of(List.of(subject.operand())),
                        new ValueTest.TextIn(TextReading.STRING, Set.of("true")))
                : Condition.of(subject.fallible());
        return subject.fallible() || variable != null
                ? Condition.or(doubtIf(Condition.or(misfit, fails)), passes)
                : passes;
    }

    private Condition doubtIf(Condition unusual) {
        doubted |= unusual != Condition.Constant.FALSE;
        return Condition.and(unusual, doubt);
    }

    private static Condition passes(Scalar subject, Check check, Scalar other) {
        String variable = other.isConstant() ? null : other.soleVariable();
        if (variable == null && !other.isConstant()) {
            throw new BeyondSubset();
        }
        List<Value> values = other.values(List.of());
        if (variable == null) {
            BeyondSubset.require(!other.fallible() && check.accepts(values));
            return passesConstants(subject, check, values);
        }
        // An unset variable may still give a value, as it does the empty string to contains().
        Condition whileUnset = XPathFunction.isUndecided(values)
                ? Condition.Constant.FALSE
                : Condition.and(gate(variable, new VariableUse.Unset()), passesConstants(subject, check, values));
        return Condition.or(
                passes(subject, new ValueTest.Given(variable, new VariableUse.Tests(other, check))), whileUnset);
    }

    private static Condition passesConstants(Scalar subject, Check check, List<Value> values) {
        if (check instanceof Check.Comparing comparing
                && comparing.equals(new Check.Comparing(AtomicType.STRING, Relation.EQUAL, true))
                && values.size() == 1
                && isRead(subject.operand())) {
            return Condition.not(
                    passesConstants(subject, new Check.Comparing(AtomicType.STRING, Relation.EQUAL, false), values));
        }
        List<ValueTest> tests = check.tests(values);
        return tests.size() == 1
                ? passes(subject, tests.get(0))
                : Condition.or(tests.stream().map(test -> passes(subject, test)).toList());
    }

    private static Condition passes(Scalar subject, ValueTest test) {
        Operand operand = subject.operand();
        if (subject.isConstant() && !(test instanceof ValueTest.Given)) {
            return Condition.of(!subject.fallible()
                    && subject.values(List.of()).stream().anyMatch(value -> ValueTests.passes(test, value, NEVER)));
        } else if (subject.isConstant()) {
            List<Value> values = subject.values(List.of());
            boolean isEmptyText = subject.type() == AtomicType.STRING
                    && values.size() == 1
                    && values.get(0).text(TextReading.STRING).isEmpty();
            return values.isEmpty()
                    ? Condition.Constant.FALSE
                    : new Condition.Computed(isEmptyText ? ANY_TEXT : operand, test);
        } else if (!isRead(operand)) {
            return new Condition.Computed(operand, test);
        } else if (test == ValueTest.Holds.VALUE) {
            return Condition.Constant.TRUE;
        }
        ValueTest direct = operand.equals(NORMALIZED) ? normalized(test) : test;
        return direct == null ? new Condition.Computed(operand, test) : Condition.passes(direct);
    }

    /** Returns whether it is one of the ways in which a test can read the context node by itself. */
    private static boolean isRead(Operand operand) {
        return operand.equals(Scalar.HERE.operand()) || operand.equals(NORMALIZED);
    }

    private static @Nullable ValueTest normalized(ValueTest test) {
        if (test instanceof ValueTest.TextIn in) {
            return new ValueTest.TextIn(TextReading.NORMALIZED, in.texts());
        } else if (test instanceof ValueTest.TextRange range) {
            return new ValueTest.TextRange(TextReading.NORMALIZED, range.interval());
        }
        return test instanceof ValueTest.Substring part
                ? new ValueTest.Substring(TextReading.NORMALIZED, part.place(), part.part())
                : null;
    }

    private static Condition gate(String variable, VariableUse use) {
        return new Condition.Computed(ANY_TEXT, new ValueTest.Given(variable, use));
    }
}
