package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.scalar.Functions;
import dev.tamis.engine.language.scalar.Predicates;
import dev.tamis.engine.language.scalar.Scalar;
import dev.tamis.engine.language.scalar.Scalar.AtomicType;
import dev.tamis.engine.saxon.PrefilterPaths.Spot;
import dev.tamis.engine.saxon.PrefilterPaths.Then;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.sf.saxon.expr.ArithmeticExpression;
import net.sf.saxon.expr.Atomizer;
import net.sf.saxon.expr.BinaryExpression;
import net.sf.saxon.expr.CastExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.ValueComparison;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.value.BooleanValue;
import net.sf.saxon.value.DecimalValue;
import net.sf.saxon.value.DoubleValue;
import org.jspecify.annotations.Nullable;

/**
 * One test of atomic values in Saxon's tree, read as the native subset would read it. It may have one <em>input</em>,
 * any expression that is not understood here. Then the test can only hold if some item of the input passes it, or if it
 * holds without any. Where the native subset would ask Saxon, anything may be true.
 */
final class AtomicCheck {
    private static final Set<String> WITHOUT_ARGUMENTS = Set.of("current-date", "current-dateTime");

    private final Expression test;
    private final PrefilterPaths paths;
    private final Functions functions;
    private final Predicates predicates;
    private @Nullable Expression input;
    private Scalar standIn = Scalar.HERE;
    private boolean inputIsAtDocument;
    private boolean aggregates;

    private AtomicCheck(Expression test, PrefilterPaths paths, boolean xpath1) {
        this.test = test;
        this.paths = paths;
        this.functions = new Functions(xpath1);
        this.predicates = new Predicates(xpath1, Condition.Constant.TRUE);
    }

    /** Returns what must hold for a comparison or a call to be true, or null if it is beyond the subset. */
    static @Nullable Condition necessary(Expression test, Spot spot, PrefilterPaths paths, boolean xpath1) {
        try {
            return new AtomicCheck(test, paths, xpath1).necessary(spot);
        } catch (BeyondSubset e) {
            return null;
        }
    }

    private Condition necessary(Spot spot) {
        Condition atNode = translate();
        Expression items = input;
        if (items == null) {
            return atNode;
        }
        Then then = aggregates ? Then.NOTHING : Then.value(atNode);
        Condition ifSome =
                inputIsAtDocument ? paths.yieldsFromDocument(items, spot, then) : paths.yields(items, spot, then);
        if (test instanceof BinaryExpression comparison
                && (isSide(comparison.getLhsExpression()) || isSide(comparison.getRhsExpression()))) {
            return ifSome;
        }
        input = null;
        standIn = Scalar.NO_NODE;
        return Condition.or(ifSome, translate());
    }

    @SuppressWarnings("ReferenceEquality") // It is that very place in the tree.
    private boolean isSide(Expression side) {
        return LenientComparisons.asWritten(side) == input;
    }

    private Condition translate() {
        if (test instanceof BinaryExpression comparison) {
            OperatorSymbol operator = comparison.getOperator();
            return predicates.compare(
                    scalar(LenientComparisons.asWritten(comparison.getLhsExpression()), false),
                    relation(operator),
                    operator == OperatorSymbol.NE || operator == OperatorSymbol.FNE,
                    !(comparison instanceof ValueComparison),
                    scalar(LenientComparisons.asWritten(comparison.getRhsExpression()), false));
        } else if (test instanceof SystemFunctionCall call && Predicates.isSearch(AllowedFunctions.nameOf(call))) {
            return predicates.search(AllowedFunctions.nameOf(call), scalars(List.of(call.getArguments()), false));
        }
        return predicates.truth(scalar(test, false));
    }

    private List<Scalar> scalars(List<Expression> expressions, boolean atDocument) {
        return expressions.stream().map(each -> scalar(each, atDocument)).toList();
    }

    /** With {@code atDocument}, the expression is the value of a variable that was bound with the document as context. */
    private Scalar scalar(Expression expression, boolean atDocument) {
        BeyondSubset.require(paths.mayGoOn());
        Expression bound = paths.valueOfLet(expression);
        Scalar literals = literals(expression);
        if (bound != null) {
            return scalar(bound, true);
        } else if (literals != null) {
            return literals;
        } else if (expression instanceof ContextVariable variable) {
            return Scalar.variable(variable.name());
        } else if (expression instanceof Atomizer atomizer) {
            return scalar(atomizer.getBaseExpression(), atDocument).computed();
        } else if (expression instanceof CastExpression cast) {
            String type = "xs:" + cast.getTargetType().getStructuredQName().getLocalPart();
            return functions.call(type, List.of(scalar(cast.getBaseExpression(), atDocument)));
        } else if (expression instanceof ArithmeticExpression arithmetic) {
            return functions.call(
                    sign(arithmetic.getOperator()),
                    scalars(List.of(arithmetic.getLhsExpression(), arithmetic.getRhsExpression()), atDocument));
        } else if (expression instanceof SystemFunctionCall call) {
            String name = AllowedFunctions.nameOf(call);
            aggregates |= Functions.aggregates(name);
            boolean onContext = call.getArity() == 0 && !WITHOUT_ARGUMENTS.contains(name);
            return functions.call(
                    name,
                    scalars(
                            onContext ? List.of(new ContextItemExpression()) : List.of(call.getArguments()),
                            atDocument));
        }
        BeyondSubset.require(input == null);
        input = expression;
        inputIsAtDocument = atDocument;
        return standIn;
    }

    /** Returns null unless it is literals of one type. */
    private static @Nullable Scalar literals(Expression expression) {
        List<Expression> items = expression instanceof Block block
                ? Arrays.stream(block.getOperanda())
                        .map(net.sf.saxon.expr.Operand::getChildExpression)
                        .toList()
                : List.of(expression);
        List<Object> values = new ArrayList<>();
        Set<AtomicType> types = new HashSet<>();
        for (Expression item : items) {
            Object value = item instanceof Literal literal ? literal.getGroundedValue() : null;
            if (item instanceof StringLiteral text) {
                types.add(AtomicType.STRING);
                values.add(text.stringify());
            } else if (value instanceof DecimalValue number) {
                types.add(AtomicType.DECIMAL);
                values.add(number.getDecimalValue());
            } else if (value instanceof DoubleValue number && Double.isFinite(number.getDoubleValue())) {
                types.add(AtomicType.DOUBLE);
                values.add(Double.toString(number.getDoubleValue()));
            } else if (value instanceof BooleanValue truth) {
                types.add(AtomicType.BOOLEAN);
                values.add(truth.getBooleanValue());
            } else {
                return null;
            }
        }
        return types.size() == 1 ? Scalar.constants(values, types.iterator().next()) : null;
    }

    private static String sign(OperatorSymbol operator) {
        return switch (operator) {
            case PLUS -> "+";
            case MINUS -> "-";
            case TIMES -> "*";
            case DIV -> "div";
            case MOD -> "mod";
            default -> throw new BeyondSubset();
        };
    }

    private static Relation relation(OperatorSymbol operator) {
        return switch (operator) {
            case EQUALS, FEQ, NE, FNE -> Relation.EQUAL;
            case LT, FLT -> Relation.LESS;
            case LE, FLE -> Relation.AT_MOST;
            case GT, FGT -> Relation.GREATER;
            case GE, FGE -> Relation.AT_LEAST;
            default -> throw new BeyondSubset();
        };
    }
}
