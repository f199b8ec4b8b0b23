package dev.tamis.toolkit.demand;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.saxon.PrefilterPaths;
import dev.tamis.toolkit.demand.PathDemand.Kind;
import java.util.LinkedHashSet;
import java.util.Set;
import net.sf.saxon.expr.AxisExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.HomogeneityChecker;
import net.sf.saxon.expr.SingleItemFilter;
import net.sf.saxon.expr.SlashExpression;
import net.sf.saxon.expr.UnaryExpression;
import net.sf.saxon.expr.VennExpression;
import net.sf.saxon.expr.sort.DocumentSorter;
import net.sf.saxon.om.AxisInfo;
import net.sf.saxon.type.UType;

/** Where steps lead in a tree of demands. One that goes up or sideways becomes paths down to all it may reach. */
final class AxisDemands {
    /** An element that is kept keeps its namespaces, so an attribute that none can have stands for them. */
    private static final PathDemand.Test NAMESPACES = new PathDemand.Test(Kind.ATTRIBUTE, "", "xmlns");

    private AxisDemands() {}

    static Set<PathDemand> follow(AxisExpression step, Set<PathDemand> focus, PathDemand document) {
        Set<PathDemand> reached = new LinkedHashSet<>();
        int axis = step.getAxis();
        for (PathDemand from : focus) {
            if (!goesDown(step)) {
                from.need(PathDemand.Use.NODE);
            }
            switch (axis) {
                case AxisInfo.CHILD, AxisInfo.ATTRIBUTE -> addChildren(from, step, reached);
                case AxisInfo.DESCENDANT -> addChildren(from.below(), step, reached);
                case AxisInfo.DESCENDANT_OR_SELF -> {
                    if (step.getNodeTest() == null || kinds(step).subsumes(UType.CHILD_NODE_KINDS)) {
                        reached.add(from.below());
                    } else {
                        reached.add(from);
                        addChildren(from.below(), step, reached);
                    }
                }
                case AxisInfo.SELF -> reached.add(from);
                case AxisInfo.NAMESPACE -> reached.add(from.then(NAMESPACES));
                case AxisInfo.PARENT -> reached.addAll(from.parents());
                case AxisInfo.FOLLOWING_SIBLING, AxisInfo.PRECEDING_SIBLING ->
                    from.parents().forEach(parent -> addChildren(parent, step, reached));
                case AxisInfo.FOLLOWING, AxisInfo.PRECEDING -> addChildren(document.below(), step, reached);
                case AxisInfo.ANCESTOR, AxisInfo.ANCESTOR_OR_SELF -> addAncestors(from, step, document, reached);
                default -> throw new Unprovable("it uses the axis " + AxisInfo.axisName[axis]);
            }
        }
        return reached;
    }

    /** Returns whether the expression gives only nodes under its context, and so nothing where none of them is kept. */
    static boolean staysUnder(Expression expression) {
        if (expression instanceof AxisExpression step) {
            int axis = step.getAxis();
            return axis == AxisInfo.CHILD || axis == AxisInfo.ATTRIBUTE || axis == AxisInfo.DESCENDANT;
        } else if (expression instanceof SlashExpression path) {
            return staysUnder(path.getStart()) || (goesDown(path.getStart()) && staysUnder(path.getStep()));
        } else if (expression instanceof VennExpression both) {
            return staysUnder(both.getLhsExpression()) && staysUnder(both.getRhsExpression());
        } else if (expression instanceof FilterExpression filter) {
            return staysUnder(filter.getBase());
        }
        return (expression instanceof SingleItemFilter || isTransparent(expression))
                && staysUnder(((UnaryExpression) expression).getBaseExpression());
    }

    /** Returns whether the expression gives the nodes of its one operand, and looks at nothing of theirs. */
    static boolean isTransparent(Expression expression) {
        return expression instanceof DocumentSorter || expression instanceof HomogeneityChecker;
    }

    /** Returns whether it gives only its context and nodes under that, so that what is used of them is enough. */
    static boolean goesDown(Expression expression) {
        if (expression instanceof AxisExpression step) {
            return staysUnder(step) || step.getAxis() == AxisInfo.DESCENDANT_OR_SELF || step.getAxis() == AxisInfo.SELF;
        } else if (expression instanceof SlashExpression path) {
            return staysUnder(path) || (goesDown(path.getStart()) && goesDown(path.getStep()));
        }
        return expression instanceof ContextItemExpression || staysUnder(expression);
    }

    private static void addAncestors(
            PathDemand from, AxisExpression step, PathDemand document, Set<PathDemand> reached) {
        if (step.getAxis() == AxisInfo.ANCESTOR_OR_SELF) {
            reached.add(from);
        }
        if (kinds(step).overlaps(UType.DOCUMENT)) {
            reached.add(document);
        }
        reached.add(document.below().then(test(Kind.ELEMENT, step)));
    }

    private static void addChildren(PathDemand parent, AxisExpression step, Set<PathDemand> reached) {
        if (step.getAxis() == AxisInfo.ATTRIBUTE) {
            reached.add(parent.then(test(Kind.ATTRIBUTE, step)));
            return;
        }
        UType kinds = kinds(step);
        if (kinds.overlaps(UType.ELEMENT)) {
            reached.add(parent.then(test(Kind.ELEMENT, step)));
        }
        if (kinds.overlaps(UType.TEXT)) {
            reached.add(parent.then(PathDemand.Test.any(Kind.TEXT)));
        }
        if (kinds.overlaps(UType.COMMENT.union(UType.PI))) {
            reached.add(parent.then(PathDemand.Test.any(Kind.REMARK)));
        }
    }

    private static UType kinds(AxisExpression step) {
        Step named = PrefilterPaths.test(step);
        if (named != null && named.kind() == NodeKind.ELEMENT) {
            return UType.ELEMENT;
        }
        return step.getNodeTest() == null ? UType.ANY : step.getNodeTest().getUType();
    }

    private static PathDemand.Test test(Kind kind, AxisExpression step) {
        Step named = PrefilterPaths.test(step);
        return named == null ? PathDemand.Test.any(kind) : new PathDemand.Test(kind, named.namespace(), named.name());
    }
}
