package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.saxon.PrefilterPaths.Spot;
import dev.tamis.engine.saxon.PrefilterPaths.Then;
import java.util.Objects;
import net.sf.saxon.expr.AndExpression;
import net.sf.saxon.expr.BinaryExpression;
import net.sf.saxon.expr.BooleanExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.GeneralComparison;
import net.sf.saxon.expr.LetExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.QuantifiedExpression;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.ValueComparison;
import net.sf.saxon.expr.compat.GeneralComparison10;
import net.sf.saxon.expr.instruct.Choose;
import net.sf.saxon.type.BuiltInAtomicType;

/**
 * Derives a necessary condition from an expression as Saxon parsed it, before any rewriting, while its shape is still
 * that of the text.
 *
 * <p>Invariant: if the expression is true, so is the condition. Only what is understood in full is negated, so
 * whatever is
 * not understood can stand as {@code TRUE}.
 */
final class SaxonPrefilter {
    private static final Condition ANYTHING = Condition.Constant.TRUE;

    private final boolean xpath1;
    private final PrefilterPaths paths;

    SaxonPrefilter(Definition definition) {
        this.xpath1 = definition.xpath1();
        this.paths = new PrefilterPaths(definition, this::whenTrue);
    }

    /** Returns the condition, whose context is the document node. */
    Condition of(Expression whole) {
        return whenTrue(whole, Spot.DOCUMENT);
    }

    /** Like {@link #of} for an XQuery, which also matches with a result such as 0 or the empty string. */
    Condition ofQuery(Expression body) {
        if (body instanceof Choose choice) {
            return paths.chosen(choice, Spot.DOCUMENT, this::ofQuery);
        } else if (isFalse(body)) {
            return Condition.Constant.FALSE;
        }
        boolean givesBoolean = body instanceof BooleanExpression
                || body instanceof GeneralComparison
                || body instanceof ValueComparison
                || body instanceof QuantifiedExpression
                || (body instanceof SystemFunctionCall call
                        && BuiltInAtomicType.BOOLEAN.equals(
                                call.getTargetFunction().getResultItemType()));
        return givesBoolean ? of(body) : nonEmpty(body, Spot.DOCUMENT);
    }

    /** This serves for predicates too: a number that equals a position is not zero, and so is true. */
    private Condition whenTrue(Expression expression, Spot spot) {
        if (!paths.mayGoOn()) {
            return ANYTHING;
        } else if (expression instanceof BooleanExpression both) {
            Condition left = whenTrue(both.getLhsExpression(), spot);
            Condition right = whenTrue(both.getRhsExpression(), spot);
            return both instanceof AndExpression ? Condition.and(left, right) : Condition.or(left, right);
        } else if (expression instanceof GeneralComparison
                || expression instanceof GeneralComparison10
                || expression instanceof ValueComparison) {
            return comparison((BinaryExpression) expression, spot);
        } else if (expression instanceof QuantifiedExpression some
                && some.getOperator() == QuantifiedExpression.Qualifier.SOME) {
            paths.bindEach(some, some.getSequence(), spot);
            return Condition.and(nonEmpty(some.getSequence(), spot), whenTrue(some.getAction(), spot));
        } else if (expression instanceof Choose choice) {
            return paths.chosen(choice, spot, action -> whenTrue(action, spot));
        } else if (isFalse(expression)) {
            return Condition.Constant.FALSE;
        } else if (expression instanceof ContextVariable) {
            return atomic(expression, spot, ANYTHING);
        } else if (expression instanceof LetExpression let) {
            paths.bindAll(let, let.getSequence(), spot);
            return whenTrue(let.getAction(), spot);
        } else if (expression instanceof SystemFunctionCall call && call.getArity() > 0) {
            return call(call, spot);
        }
        return nonEmpty(expression, spot);
    }

    private Condition call(SystemFunctionCall call, Spot spot) {
        Expression first = call.getArg(0);
        return switch (AllowedFunctions.nameOf(call)) {
            case "boolean" -> whenTrue(first, spot);
            case "exists" -> nonEmpty(first, spot);
            case "not" ->
                switch (AllowedFunctions.nameOf(first)) {
                    case "not" -> whenTrue(argument(first), spot);
                    case "empty" -> nonEmpty(argument(first), spot);
                    default -> ANYTHING;
                };
            default -> atomic(call, spot, nonEmpty(call, spot));
        };
    }

    private Condition comparison(BinaryExpression comparison, Spot spot) {
        Condition understood = AtomicCheck.necessary(comparison, spot, paths, xpath1);
        if (understood != null) {
            return understood;
        }
        // In XPath 1.0 an empty node-set equals false().
        return xpath1
                ? ANYTHING
                : Condition.and(
                        nonEmpty(LenientComparisons.asWritten(comparison.getLhsExpression()), spot),
                        nonEmpty(LenientComparisons.asWritten(comparison.getRhsExpression()), spot));
    }

    private Condition atomic(Expression test, Spot spot, Condition otherwise) {
        return Objects.requireNonNullElse(AtomicCheck.necessary(test, spot, paths, xpath1), otherwise);
    }

    private static boolean isFalse(Expression expression) {
        return AllowedFunctions.nameOf(expression).equals("false") || Literal.isConstantBoolean(expression, false);
    }

    private Condition nonEmpty(Expression expression, Spot spot) {
        return paths.yields(expression, spot, Then.NOTHING);
    }

    private static Expression argument(Expression call) {
        Expression[] arguments = ((SystemFunctionCall) call).getArguments();
        return arguments.length == 0 ? new ContextItemExpression() : arguments[0];
    }
}
