package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.saxon.PrefilterPaths.Spot;
import dev.tamis.engine.saxon.PrefilterPaths.Then;
import java.util.Set;
import java.util.function.Function;
import net.sf.saxon.expr.AndExpression;
import net.sf.saxon.expr.BinaryExpression;
import net.sf.saxon.expr.BooleanExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.GeneralComparison;
import net.sf.saxon.expr.LetExpression;
import net.sf.saxon.expr.QuantifiedExpression;
import net.sf.saxon.expr.StringLiteral;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.ValueComparison;
import net.sf.saxon.expr.compat.GeneralComparison10;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.type.BuiltInAtomicType;
import org.jspecify.annotations.Nullable;

/**
 * Derives a necessary condition from an expression as Saxon parsed it, before any rewriting, while its shape is still
 * that of the text.
 *
 * <p>Invariant: if the expression is true, so is the condition. It uses no negation and no positions, so whatever is
 * not understood can stand as {@code TRUE}.
 */
final class SaxonPrefilter {
    private static final Condition ANYTHING = Condition.Constant.TRUE;

    /** Given no node, these give the empty string or zero. */
    private static final Set<String> EMPTY_FOR_NOTHING =
            Set.of("string", "normalize-space", "upper-case", "lower-case", "string-length", "count");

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
            return Condition.and(nonEmpty(some.getSequence(), spot), whenTrue(some.getAction(), spot));
        } else if (expression instanceof LetExpression let) {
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
            case "contains" -> substring(call, Place.ANYWHERE, spot);
            case "starts-with" -> substring(call, Place.START, spot);
            case "ends-with" -> substring(call, Place.END, spot);
            default -> substantial(call, spot);
        };
    }

    private Condition substring(SystemFunctionCall call, Place place, Spot spot) {
        // A third argument is a collation, under which other text may match.
        if (call.getArity() == 2
                && call.getArg(1) instanceof StringLiteral literal
                && !literal.stringify().isEmpty()) {
            return text(
                    call.getArg(0),
                    spot,
                    reading -> Condition.passes(new ValueTest.Substring(reading, place, literal.stringify())));
        }
        return ANYTHING;
    }

    private Condition comparison(BinaryExpression comparison, Spot spot) {
        Expression left = LenientComparisons.asWritten(comparison.getLhsExpression());
        Expression right = LenientComparisons.asWritten(comparison.getRhsExpression());
        LiteralList literals = LiteralList.of(right);
        LiteralList swapped = LiteralList.of(left);
        Relation relation = relation(comparison.getOperator());
        // Every node is compared as text by eq and its kin, whatever the other side.
        boolean general = !(comparison instanceof ValueComparison);
        if (relation != null && literals != null) {
            return against(left, relation, literals, general, spot);
        } else if (relation != null && swapped != null) {
            return against(right, relation.swapped(), swapped, general, spot);
        } else if (relation != null && comparison instanceof GeneralComparison && !xpath1) {
            if (right instanceof ContextVariable variable) {
                return given(left, relation, variable, spot);
            } else if (left instanceof ContextVariable variable) {
                return given(right, relation.swapped(), variable, spot);
            }
        }
        // In XPath 1.0 an empty node-set equals false().
        return xpath1 ? ANYTHING : Condition.and(nonEmpty(left, spot), nonEmpty(right, spot));
    }

    private Condition against(Expression subject, Relation relation, LiteralList literals, boolean general, Spot spot) {
        if (subject instanceof ContextVariable variable) {
            return xpath1 ? ANYTHING : literals.gate(variable.name(), relation);
        } else if (literals.texts().isEmpty()) {
            String function = AllowedFunctions.nameOf(subject);
            if (function.equals("count") || function.equals("string-length")) {
                return literals.acceptZero(relation) ? ANYTHING : substantial(subject, spot);
            }
            return paths.yields(subject, spot, Then.value(general ? literals.numberTest(relation) : ANYTHING));
        } else if (relation != Relation.EQUAL || literals.texts().contains("")) {
            return nonEmpty(subject, spot);
        }
        // As a number, XPath 1.0 would read the literal and not the subject.
        boolean isText = !AllowedFunctions.nameOf(subject).matches("count|string-length");
        return isText
                ? text(subject, spot, reading -> Condition.passes(new ValueTest.TextIn(reading, literals.texts())))
                : ANYTHING;
    }

    private Condition given(Expression subject, Relation relation, ContextVariable variable, Spot spot) {
        Condition test = Condition.passes(new ValueTest.Given(variable.name(), new Compares(relation)));
        return paths.yields(subject, spot, Then.value(test));
    }

    /** Derives from a text that passes a test which the empty string fails. */
    private Condition text(Expression text, Spot spot, Function<TextReading, Condition> test) {
        return switch (AllowedFunctions.nameOf(text)) {
            case "string" -> paths.yields(argument(text), spot, Then.value(test.apply(TextReading.STRING)));
            case "normalize-space" ->
                argument(text) instanceof SystemFunctionCall
                        ? substantial(text, spot)
                        : paths.yields(argument(text), spot, Then.value(test.apply(TextReading.NORMALIZED)));
            case "upper-case", "lower-case" -> substantial(text, spot);
            default -> paths.yields(text, spot, Then.value(test.apply(TextReading.STRING)));
        };
    }

    /** Derives from a result that is neither the empty string nor zero. */
    private Condition substantial(Expression expression, Spot spot) {
        String function = AllowedFunctions.nameOf(expression);
        if (!EMPTY_FOR_NOTHING.contains(function)) {
            return nonEmpty(expression, spot);
        }
        // The string of a number, and the count of an empty string, come from no node.
        Expression argument = argument(expression);
        boolean passesTextOn =
                !function.equals("count") && !AllowedFunctions.nameOf(argument).matches("count|string-length");
        return passesTextOn ? substantial(argument, spot) : nonEmpty(argument, spot);
    }

    private Condition nonEmpty(Expression expression, Spot spot) {
        return paths.yields(expression, spot, Then.NOTHING);
    }

    private static Expression argument(Expression call) {
        Expression[] arguments = ((SystemFunctionCall) call).getArguments();
        return arguments.length == 0 ? new ContextItemExpression() : arguments[0];
    }

    private static @Nullable Relation relation(OperatorSymbol operator) {
        return switch (operator) {
            case EQUALS, FEQ -> Relation.EQUAL;
            case LT, FLT -> Relation.LESS;
            case LE, FLE -> Relation.AT_MOST;
            case GT, FGT -> Relation.GREATER;
            case GE, FGE -> Relation.AT_LEAST;
            default -> null;
        };
    }
}
