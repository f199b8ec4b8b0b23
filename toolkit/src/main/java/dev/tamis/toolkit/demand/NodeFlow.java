package dev.tamis.toolkit.demand;

import dev.tamis.engine.saxon.AllowedFunctions;
import dev.tamis.toolkit.demand.PathDemand.Use;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.sf.saxon.expr.Assignation;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.Binding;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.LetExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.QuantifiedExpression;
import net.sf.saxon.expr.RootExpression;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.UserFunctionCall;
import net.sf.saxon.expr.VariableReference;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.flwor.Clause;
import net.sf.saxon.expr.flwor.CountClause;
import net.sf.saxon.expr.flwor.FLWORExpression;
import net.sf.saxon.expr.flwor.ForClause;
import net.sf.saxon.expr.flwor.GroupByClause;
import net.sf.saxon.expr.flwor.LetClause;
import net.sf.saxon.expr.flwor.LocalVariableBinding;
import net.sf.saxon.expr.flwor.OrderByClause;
import net.sf.saxon.expr.flwor.WhereClause;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.instruct.Choose;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.instruct.GlobalVariable;
import net.sf.saxon.expr.instruct.UserFunction;
import net.sf.saxon.expr.parser.OperatorSymbol;
import net.sf.saxon.ma.arrays.ArrayItem;
import net.sf.saxon.ma.map.MapItem;
import net.sf.saxon.om.FunctionItem;
import net.sf.saxon.om.Item;
import net.sf.saxon.om.NamespaceUri;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.sxpath.XPathVariable;
import net.sf.saxon.type.UType;

/**
 * Follows a document's nodes through an expression, as Marian and Siméon's path analysis does. Each subexpression gives
 * the paths of the nodes that may be in its value, and whoever takes that value marks how much of them it uses. Atomic
 * values and constructed nodes have no paths.
 */
final class NodeFlow {
    private static final Set<PathDemand> NO_NODES = Set.of();
    private static final int SPARE_WORK = 20_000;

    private final PathDemand document;
    private final IdentityHashMap<Binding, Set<PathDemand>> variables = new IdentityHashMap<>();
    private final Set<GlobalVariable> globals = new HashSet<>();
    /** The functions being followed, and whether each has called itself. */
    private final IdentityHashMap<UserFunction, Boolean> calls = new IdentityHashMap<>();
    /** Unions and calls multiply paths, so the work is bounded by the length of the text. */
    private long allowance;

    NodeFlow(PathDemand document, int textLength) {
        this.document = document;
        allowance = SPARE_WORK + 20L * textLength;
    }

    Set<PathDemand> use(Expression expression, Set<PathDemand> focus, Use use) {
        return need(nodes(expression, focus), use);
    }

    private static Set<PathDemand> need(Set<PathDemand> paths, Use use) {
        paths.forEach(path -> path.need(use));
        return paths;
    }

    private Set<PathDemand> nodes(Expression expression, Set<PathDemand> focus) {
        allowance -= 1 + focus.size();
        if (allowance < 0) {
            throw new Unprovable("it has too many paths to follow");
        } else if (expression instanceof AxisExpression step) {
            return AxisDemands.follow(step, focus, document);
        } else if (expression instanceof ContextItemExpression) {
            return focus;
        } else if (expression instanceof RootExpression) {
            return rootOf(focus);
        } else if (expression instanceof SlashExpression path) {
            return map(path.getStart(), path.getStep(), focus);
        } else if (expression instanceof ForEach loop) {
            return map(loop.getSelectExpression(), loop.getActionExpression(), focus);
        } else if (expression instanceof FilterExpression filter) {
            // Where the test is for nodes under the item, an item with none kept fails either way.
            Set<PathDemand> items =
                    use(filter.getBase(), focus, asksForNodesUnder(filter.getFilter()) ? Use.NONE : Use.NODE);
            use(filter.getFilter(), items, Use.NODE);
            return items;
        } else if (expression instanceof Choose choice) {
            return choose(choice, focus);
        } else if (expression instanceof Assignation binding) {
            variables.put(
                    binding, use(binding.getSequence(), focus, binding instanceof LetExpression ? Use.NONE : Use.NODE));
            boolean isTest = binding instanceof QuantifiedExpression;
            Set<PathDemand> results = use(binding.getAction(), focus, isTest ? Use.NODE : Use.NONE);
            return isTest ? NO_NODES : results;
        } else if (expression instanceof FLWORExpression flwor) {
            flwor.getClauseList().forEach(clause -> clause(clause, focus));
            return nodes(flwor.getReturnClause(), focus);
        } else if (expression instanceof VariableReference reference) {
            return variable(reference);
        } else if (expression instanceof UserFunctionCall call) {
            return declaredFunction(call, focus);
        } else if (expression instanceof SystemFunctionCall call) {
            return function(call, focus);
        }
        return operator(expression, focus);
    }

    private static boolean asksForNodesUnder(Expression predicate) {
        return AxisDemands.staysUnder(predicate)
                && UType.XNODE.subsumes(predicate.getItemType().getUType());
    }

    private Set<PathDemand> rootOf(Set<PathDemand> paths) {
        return need(paths, Use.NODE).isEmpty() ? NO_NODES : Set.of(document);
    }

    private Set<PathDemand> map(Expression items, Expression action, Set<PathDemand> focus) {
        return nodes(action, use(items, focus, AxisDemands.goesDown(action) ? Use.NONE : Use.NODE));
    }

    private Set<PathDemand> choose(Choose choice, Set<PathDemand> focus) {
        Set<PathDemand> results = new LinkedHashSet<>();
        for (int i = 0; i < choice.size(); i++) {
            use(choice.getCondition(i), focus, Use.NODE);
            results.addAll(nodes(choice.getAction(i), focus));
        }
        return results;
    }

    private void clause(Clause clause, Set<PathDemand> focus) {
        if (clause instanceof ForClause loop) {
            Set<PathDemand> items = use(loop.getSequence(), focus, Use.NODE);
            Arrays.stream(loop.getRangeVariables()).forEach(variable -> variables.put(variable, NO_NODES));
            variables.put(loop.getRangeVariable(), items);
        } else if (clause instanceof LetClause let) {
            variables.put(let.getRangeVariable(), nodes(let.getSequence(), focus));
        } else if (clause instanceof WhereClause where) {
            use(where.getPredicate(), focus, Use.NODE);
        } else if (clause instanceof OrderByClause order) {
            order.getSortKeyDefinitions().forEach(key -> use(key.getSortKey(), focus, Use.VALUE));
        } else if (clause instanceof GroupByClause group) {
            for (Operand key : group.getGroupingTupleExpression().operands()) {
                use(key.getChildExpression(), focus, Use.VALUE);
            }
            Arrays.stream(group.getRangeVariables()).forEach(this::regroup);
        } else if (clause instanceof CountClause count) {
            variables.put(count.getRangeVariable(), NO_NODES);
        } else {
            throw new Unprovable("it has a " + clause.getClauseKey().name().toLowerCase(Locale.ROOT) + " clause");
        }
    }

    /** Grouping binds each variable anew, under the same name, to nodes that it had before. */
    private void regroup(LocalVariableBinding regrouped) {
        StructuredQName name = regrouped.getVariableQName();
        Set<PathDemand> paths = new LinkedHashSet<>();
        variables.forEach(
                (variable, bound) -> paths.addAll(name.equals(variable.getVariableQName()) ? bound : NO_NODES));
        variables.put(regrouped, paths);
    }

    private Set<PathDemand> variable(VariableReference reference) {
        Binding binding = reference.getBinding();
        Set<PathDemand> paths = variables.get(binding);
        if (paths != null) {
            return paths;
        } else if (binding instanceof XPathVariable) {
            return NO_NODES;
        } else if (binding instanceof GlobalVariable global && globals.add(global)) {
            paths = global.getBody() == null ? NO_NODES : nodes(global.getBody(), Set.of(document));
            variables.put(global, paths);
            return paths;
        }
        throw new Unprovable("what $" + reference.getDisplayName() + " holds cannot be followed");
    }

    /** A function may call itself only as long as no node goes in or comes out. */
    private Set<PathDemand> declaredFunction(UserFunctionCall call, Set<PathDemand> focus) {
        UserFunction function = call.getFunction();
        List<Set<PathDemand>> arguments = Arrays.stream(call.getArguments())
                .map(argument -> use(argument, focus, Use.NODE))
                .toList();
        if (calls.containsKey(function)) {
            calls.put(function, true);
            return arguments.stream().allMatch(Set::isEmpty) ? NO_NODES : recursion(call);
        }
        for (int i = 0; i < arguments.size(); i++) {
            variables.put(function.getParameterDefinitions()[i], arguments.get(i));
        }
        calls.put(function, false);
        Set<PathDemand> results = nodes(function.getBody(), NO_NODES);
        return Boolean.TRUE.equals(calls.remove(function)) && !results.isEmpty() ? recursion(call) : results;
    }

    private static Set<PathDemand> recursion(UserFunctionCall call) {
        throw new Unprovable(call.getDisplayName() + "() passes nodes through a recursion");
    }

    private Set<PathDemand> function(SystemFunctionCall call, Set<PathDemand> focus) {
        Set<PathDemand> given = operands(call, focus);
        if ((call.getIntrinsicDependencies() & StaticProperty.DEPENDS_ON_FOCUS) != 0) {
            given.addAll(focus);
        }
        String name = AllowedFunctions.nameOf(call);
        NodeUses.Effect effect = NodeUses.ofFunction(name);
        if (name.equals("root")) {
            return rootOf(given);
        } else if (name.equals("lang") || name.equals("base-uri")) {
            String attribute = name.equals("lang") ? "lang" : "base";
            document.below()
                    .then(new PathDemand.Test(PathDemand.Kind.ATTRIBUTE, NamespaceUri.XML.toString(), attribute))
                    .need(Use.NODE);
            need(given, Use.NODE);
            return NO_NODES;
        } else if (effect == null && !given.isEmpty()) {
            throw new Unprovable(name + "() may reach any node from those that it is given");
        }
        return effect == null ? NO_NODES : apply(effect, given);
    }

    private Set<PathDemand> operator(Expression expression, Set<PathDemand> focus) {
        if (expression instanceof Literal literal) {
            for (Item item : literal.getGroundedValue().asIterable()) {
                if (item instanceof FunctionItem && !(item instanceof MapItem || item instanceof ArrayItem)) {
                    throw new Unprovable("it uses a function as a value");
                }
            }
            return NO_NODES;
        } else if (expression instanceof Block
                || AxisDemands.isTransparent(expression)
                || (expression instanceof VennExpression venn && venn.getOperator() == OperatorSymbol.UNION)) {
            return operands(expression, focus);
        }
        NodeUses.Effect effect = NodeUses.ofOperator(expression);
        if (effect == null) {
            throw new Unprovable("nodes cannot be followed through " + expression.toShortString());
        }
        return apply(effect, operands(expression, focus));
    }

    private static Set<PathDemand> apply(NodeUses.Effect effect, Set<PathDemand> given) {
        need(given, effect.use());
        return effect.passesOn() ? given : NO_NODES;
    }

    private Set<PathDemand> operands(Expression expression, Set<PathDemand> focus) {
        Set<PathDemand> paths = new LinkedHashSet<>();
        for (Operand operand : expression.operands()) {
            paths.addAll(nodes(operand.getChildExpression(), focus));
        }
        return paths;
    }
}
