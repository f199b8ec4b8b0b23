package dev.tamis.toolkit.project;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.xpath.NativeXPath;
import dev.tamis.toolkit.demand.PathDemand;
import dev.tamis.toolkit.demand.PathDemand.Kind;
import dev.tamis.toolkit.demand.PathDemand.Use;
import dev.tamis.toolkit.demand.Unprovable;

/** Adds to a tree of demands all that a native condition can see. */
final class ConditionDemands {
    private final PathDemand document;

    ConditionDemands(PathDemand document) {
        this.document = document;
    }

    void add(Condition condition) {
        add(condition, document);
    }

    private void add(Condition condition, PathDemand context) {
        if (condition.equals(NativeXPath.SELECTED)) {
            context.need(Use.WHOLE);
        } else if (condition instanceof Condition.And and) {
            and.parts().forEach(part -> add(part, context));
        } else if (condition instanceof Condition.Or or) {
            or.parts().forEach(part -> add(part, context));
        } else if (condition instanceof Condition.Not not) {
            add(not.part(), context);
        } else if (condition instanceof Condition.Some some) {
            add(some.then(), reach(some.path(), context, failsWhenBare(some.then()) ? Use.NONE : Use.NODE));
        } else if (condition instanceof Condition.Sole sole) {
            add(sole.then(), reach(sole.path(), context, Use.NODE));
        } else if (condition instanceof Condition.Ranked ranked) {
            PathDemand sibling = reach(Path.of(PathOrigin.HERE, ranked.step()), context, Use.NODE);
            add(ranked.filter(), sibling);
            add(ranked.then(), sibling);
        } else if (condition instanceof Condition.Passes passes) {
            context.need(useBy(passes.test()));
        } else if (condition instanceof Condition.Computed computed) {
            add(computed.operand(), context, computed.test().searchesWords() ? Use.WHOLE : Use.VALUE);
        } else if (condition instanceof Condition.Compared compared) {
            add(compared.subject(), context, Use.VALUE);
            compared.comparisons().forEach(comparison -> add(comparison.other(), context, Use.VALUE));
        } else if (!(condition instanceof Condition.Constant || condition instanceof Condition.Assigned)) {
            throw new Unprovable("it has a test that looks at the whole message");
        }
    }

    private void add(Operand operand, PathDemand context, Use use) {
        if (operand instanceof Operand.Values values) {
            reach(values.path(), context, use);
        } else if (operand instanceof Operand.Count count) {
            reach(count.path(), context, Use.NODE);
        } else if (operand instanceof Operand.Call call) {
            call.arguments().forEach(argument -> add(argument, context, use));
        }
    }

    /** A phrase sees a blank for each tag, so even empty elements matter to it. */
    private static Use useBy(ValueTest test) {
        return test.searchesWords() ? Use.WHOLE : test instanceof ValueTest.Holds ? Use.NODE : Use.VALUE;
    }

    /** Returns whether the condition is false at a node under which nothing is kept. Such a node can go as well. */
    private static boolean failsWhenBare(Condition condition) {
        if (condition instanceof Condition.And and) {
            return and.parts().stream().anyMatch(ConditionDemands::failsWhenBare);
        } else if (condition instanceof Condition.Or or) {
            return or.parts().stream().allMatch(ConditionDemands::failsWhenBare);
        } else if (condition instanceof Condition.Some some) {
            return some.path().origin() == PathOrigin.HERE
                    && !some.path().steps().isEmpty();
        }
        return condition instanceof Condition.Ranked;
    }

    private PathDemand reach(Path path, PathDemand context, Use use) {
        PathDemand reached = switch (path.origin()) {
            case HERE -> context;
            case DOCUMENT -> document;
            // The message may become a previous one.
            case BODY, PREVIOUS -> document.then(PathDemand.Test.any(Kind.ELEMENT));
            // These are no part of the document, so their demands go to a tree that nobody reads.
            case ENVELOPE, PREVIOUS_ENVELOPE, EVENT -> PathDemand.document();
        };
        for (Step step : path.steps()) {
            if (step.kind() == NodeKind.JSON) {
                reached.need(Use.VALUE);
                return PathDemand.document();
            }
            Kind kind = switch (step.kind()) {
                case ATTRIBUTE -> Kind.ATTRIBUTE;
                case TEXT -> Kind.TEXT;
                default -> Kind.ELEMENT;
            };
            PathDemand from = step.axis() == Step.Axis.DESCENDANT ? reached.below() : reached;
            reached = from.then(new PathDemand.Test(kind, step.namespace(), step.name()));
            reached.need(step.indexes().isEmpty() ? Use.NONE : Use.NODE);
        }
        reached.need(use);
        return reached;
    }
}
