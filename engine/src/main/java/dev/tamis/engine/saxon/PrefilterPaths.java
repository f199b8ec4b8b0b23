package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.language.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import net.sf.saxon.expr.ArithmeticExpression;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.Atomizer;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Binding;
import net.sf.saxon.expr.CastExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.ContextSwitchingExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.ForExpression;
import net.sf.saxon.expr.HomogeneityChecker;
import net.sf.saxon.expr.LetExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.LocalVariableReference;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.flwor.Clause;
import net.sf.saxon.expr.flwor.FLWORExpression;
import net.sf.saxon.expr.flwor.ForClause;
import net.sf.saxon.expr.flwor.LetClause;
import net.sf.saxon.expr.flwor.WhereClause;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.instruct.Choose;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.pattern.nodetest.NodeTest;
import net.sf.saxon.pattern.nodetest.NodeTestStar;
import net.sf.saxon.pattern.qname.LocalQNameTest;
import net.sf.saxon.pattern.qname.NamespaceQNameTest;
import net.sf.saxon.pattern.qname.QNameTest;
import net.sf.saxon.pattern.qname.SpecificQNameTest;
import net.sf.saxon.type.Type;
import net.sf.saxon.type.gnode.NamedXNodeType;
import net.sf.saxon.type.gnode.NodeKindType;
import org.jspecify.annotations.Nullable;

/** The half of {@link SaxonPrefilter} that follows paths: what a message must hold for an expression to give any item. */
public final class PrefilterPaths {
    private static final int SPARE_VISITS = 64;

    /** What is known of an item, and of how it relates to the context of the condition being built. */
    enum Spot {
        /** It is the context, and the document node. */
        DOCUMENT,
        /** It is the context: an element, an attribute or a text node. */
        NODE,
        /** It is the context or a node under it. */
        BELOW,
        /** It is some node of the message. */
        ELSEWHERE,
        /** It may be anything, even a node of a tree that the expression made. */
        UNKNOWN
    }

    /** What must hold of an item. */
    interface Then {
        Then NOTHING = spot -> Condition.Constant.TRUE;

        Condition at(Spot spot);

        static Then value(Condition test) {
            return spot -> spot == Spot.NODE ? test : Condition.Constant.TRUE;
        }
    }

    private final boolean xpath1;
    private final BiFunction<Expression, Spot, Condition> whenTrue;

    /** For variables that were bound with the document node as context, what gives their items. */
    private final IdentityHashMap<Binding, Expression> sources = new IdentityHashMap<>();

    /** Those of them that hold all the items, where others take each in turn. */
    private final Set<Binding> lets = Collections.newSetFromMap(new IdentityHashMap<>());

    /** What follows a union is visited once for each branch. Past this allowance, nothing more is derived. */
    private long visits;

    PrefilterPaths(Definition definition, BiFunction<Expression, Spot, Condition> whenTrue) {
        this.xpath1 = definition.xpath1();
        this.whenTrue = whenTrue;
        this.visits = SPARE_VISITS + 2L * Math.min(definition.text().length(), 1 << 16);
    }

    boolean mayGoOn() {
        return visits-- > 0;
    }

    /** Returns what must hold if the expression gives an item of which {@code then} holds. */
    Condition yields(Expression expression, Spot spot, Then then) {
        if (spot == Spot.UNKNOWN || !mayGoOn()) {
            return Condition.Constant.TRUE;
        } else if (expression instanceof AxisExpression axis) {
            return step(axis, spot, then);
        } else if (expression instanceof ContextItemExpression) {
            return then.at(spot);
        } else if (expression instanceof RootExpression) {
            Condition atRoot = then.at(Spot.DOCUMENT);
            return spot == Spot.DOCUMENT ? atRoot : Condition.some(Path.DOCUMENT, atRoot);
        } else if (expression instanceof LocalVariableReference variable
                && sources.containsKey(variable.getBinding())) {
            return yieldsFromDocument(Objects.requireNonNull(sources.get(variable.getBinding())), spot, then);
        } else if (expression instanceof Choose choice) {
            return chosen(choice, spot, action -> yields(action, spot, then));
        } else if (Literal.isEmptySequence(expression)) {
            return Condition.Constant.FALSE;
        } else if (expression instanceof FLWORExpression flwor) {
            return flwor(flwor, spot, then);
        } else if (expression instanceof Metered metered) {
            return yields(metered.getBaseExpression(), spot, then);
        } else if (expression instanceof HomogeneityChecker checker) {
            return yields(checker.getBaseExpression(), spot, then);
        } else if (AllowedFunctions.nameOf(expression).equals("reverse")) {
            // Saxon's parser puts this around a filtered step on a reverse axis.
            return yields(((SystemFunctionCall) expression).getArg(0), spot, then);
        } else if (expression instanceof SlashExpression || expression instanceof ForEach) {
            ContextSwitchingExpression mapping = (ContextSwitchingExpression) expression;
            Expression action = mapping.getActionExpression();
            return yields(mapping.getSelectExpression(), spot, reached -> yields(action, reached, then));
        } else if (expression instanceof FilterExpression filter) {
            return yields(
                    filter.getBase(),
                    spot,
                    reached -> Condition.and(whenTrue.apply(filter.getFilter(), reached), then.at(reached)));
        }
        return combination(expression, spot, then);
    }

    /** As {@link #yields}, for an expression whose context is the document node, wherever the condition's is. */
    Condition yieldsFromDocument(Expression expression, Spot spot, Then then) {
        Condition atRoot = yields(expression, Spot.DOCUMENT, then);
        return spot == Spot.DOCUMENT ? atRoot : Condition.some(Path.DOCUMENT, atRoot);
    }

    /** Returns what must hold if some branch is taken, and gives what is wanted of it. */
    Condition chosen(Choose choice, Spot spot, Function<Expression, Condition> wanted) {
        List<Condition> branches = new ArrayList<>();
        for (int i = 0; i < choice.size(); i++) {
            branches.add(
                    Condition.and(whenTrue.apply(choice.getCondition(i), spot), wanted.apply(choice.getAction(i))));
        }
        return Condition.or(branches);
    }

    /** Returns the value of a variable that a {@code let} has bound, or null for any other expression. */
    @Nullable
    Expression valueOfLet(Expression expression) {
        return expression instanceof LocalVariableReference variable && lets.contains(variable.getBinding())
                ? sources.get(variable.getBinding())
                : null;
    }

    private Condition combination(Expression expression, Spot spot, Then then) {
        if (expression instanceof VennExpression venn && venn.getOperator() != OperatorSymbol.UNION) {
            return yields(venn.getLhsExpression(), spot, then);
        } else if (expression instanceof VennExpression || expression instanceof Block) {
            return Condition.or(ofOperands(expression, spot, then));
        } else if (expression instanceof ForExpression || expression instanceof LetExpression) {
            Assignation binding = (Assignation) expression;
            if (binding instanceof ForExpression) {
                bindEach(binding, binding.getSequence(), spot);
            } else {
                bindAll(binding, binding.getSequence(), spot);
            }
            Condition loops = binding instanceof ForExpression
                    ? yields(binding.getSequence(), spot, Then.NOTHING)
                    : Condition.Constant.TRUE;
            return Condition.and(loops, yields(binding.getAction(), spot, then));
        }
        // These give nothing if an operand does, except that XPath 1.0 makes NaN of it.
        boolean strict = expression instanceof CastExpression
                || expression instanceof Atomizer
                || expression instanceof ArithmeticExpression;
        return strict && !xpath1 ? Condition.and(ofOperands(expression, spot, Then.NOTHING)) : Condition.Constant.TRUE;
    }

    /** Some tuple must reach the return clause. Each use of a variable may be met by another item of its source. */
    private Condition flwor(FLWORExpression flwor, Spot spot, Then then) {
        List<Condition> parts = new ArrayList<>();
        for (Clause clause : flwor.getClauseList()) {
            if (clause instanceof ForClause loop && !loop.isAllowingEmpty()) {
                parts.add(yields(loop.getSequence(), spot, Then.NOTHING));
                bindEach(loop.getRangeVariable(), loop.getSequence(), spot);
            } else if (clause instanceof LetClause let) {
                bindAll(let.getRangeVariable(), let.getSequence(), spot);
            } else if (clause instanceof WhereClause where) {
                parts.add(whenTrue.apply(where.getPredicate(), spot));
            }
        }
        parts.add(yields(flwor.getReturnClause(), spot, then));
        return Condition.and(parts);
    }

    void bindAll(Binding variable, Expression source, Spot spot) {
        lets.add(variable);
        bindEach(variable, source, spot);
    }

    void bindEach(Binding variable, Expression source, Spot spot) {
        if (spot == Spot.DOCUMENT) {
            sources.put(variable, source);
        }
    }

    private List<Condition> ofOperands(Expression expression, Spot spot, Then then) {
        List<Condition> parts = new ArrayList<>();
        for (Operand operand : expression.operands()) {
            parts.add(yields(operand.getChildExpression(), spot, then));
        }
        return parts;
    }

    private Condition step(AxisExpression expression, Spot spot, Then then) {
        int axis = expression.getAxis();
        boolean downward = spot != Spot.ELSEWHERE
                && (axis == AxisInfo.CHILD || axis == AxisInfo.ATTRIBUTE || axis == AxisInfo.DESCENDANT);
        Step step = test(expression);
        if (axis == AxisInfo.SELF) {
            return then.at(spot);
        } else if (axis == AxisInfo.DESCENDANT_OR_SELF && spot != Spot.ELSEWHERE) {
            return then.at(Spot.BELOW);
        } else if (step == null) {
            return then.at(downward ? Spot.BELOW : Spot.ELSEWHERE);
        } else if (!downward) {
            // Whichever way it was reached, the node is somewhere in the message.
            return Condition.some(Path.of(PathOrigin.DOCUMENT, step.along(Axis.DESCENDANT)), then.at(Spot.NODE));
        }
        boolean anyDepth = axis == AxisInfo.DESCENDANT || spot == Spot.BELOW;
        return Condition.some(
                Path.of(PathOrigin.HERE, anyDepth ? step.along(Axis.DESCENDANT) : step), then.at(Spot.NODE));
    }

    /** Returns a step that accepts every node that the test does, or null if there is none. */
    public static @Nullable Step test(AxisExpression expression) {
        NodeTest test = expression.getNodeTest();
        if (test instanceof NodeTestStar && expression.getAxis() != AxisInfo.NAMESPACE) {
            NodeKind kind = expression.getAxis() == AxisInfo.ATTRIBUTE ? NodeKind.ATTRIBUTE : NodeKind.ELEMENT;
            return new Step(Axis.CHILD, kind, null, null);
        } else if (NodeKindType.TEXT.equals(test)) {
            return new Step(Axis.CHILD, NodeKind.TEXT, null, null);
        } else if (test instanceof NamedXNodeType named && named.getNodeKind() == Type.ELEMENT) {
            return named(NodeKind.ELEMENT, named.getQNameTest());
        } else if (test instanceof NamedXNodeType named && named.getNodeKind() == Type.ATTRIBUTE) {
            return named(NodeKind.ATTRIBUTE, named.getQNameTest());
        }
        return null;
    }

    private static Step named(NodeKind kind, QNameTest test) {
        if (test instanceof SpecificQNameTest specific) {
            StructuredQName name = specific.getStructuredQName();
            return new Step(Axis.CHILD, kind, name.getNamespaceUri().toString(), name.getLocalPart());
        } else if (test instanceof NamespaceQNameTest any) {
            return new Step(Axis.CHILD, kind, any.getNamespace().toString(), null);
        }
        return new Step(Axis.CHILD, kind, null, test instanceof LocalQNameTest local ? local.getLocalName() : null);
    }
}
