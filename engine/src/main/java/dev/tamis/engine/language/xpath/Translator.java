package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.xpath.Routes.Then;
import java.util.ArrayList;
import java.util.List;

/** Translates the effective boolean value of one parsed expression, or throws {@link BeyondSubset}. */
final class Translator {
    private final Routes routes;
    private final ValueTranslator values;
    private final boolean streams;

    /** Takes whether the condition is for a reader that streams, and so can count siblings, but compute nothing. */
    Translator(Definition definition, boolean streams) {
        this.routes = new Routes(
                definition.text().length() + definition.params().json().length(), this::truth);
        this.values = new ValueTranslator(routes, definition.xpath1());
        this.streams = streams;
    }

    Condition translate(Syntax whole) {
        return Routes.inDocument(truth(whole, Focus.DOCUMENT));
    }

    /** Translates "{@code then} holds at some node of this expression", with the document node as the context. */
    Condition select(Syntax nodes, Condition then) {
        return routes.reach(nodes, Focus.DOCUMENT, reached -> then);
    }

    /** Returns whether the translation holds a {@link Condition.Sole} or a {@link Condition.Doubt}. */
    boolean needsFallback() {
        return values.needsFallback();
    }

    Routes routes() {
        return routes;
    }

    Condition truth(Syntax syntax, Focus focus) {
        routes.spend(1);
        if (syntax instanceof Syntax.Or or) {
            return Condition.or(truths(or.parts(), focus));
        } else if (syntax instanceof Syntax.And and) {
            return Condition.and(truths(and.parts(), focus));
        } else if (syntax instanceof Syntax.Compare compare) {
            return compare(
                    Syntax.mayBeNodes(compare.right()) || isCount(compare.right()) ? compare.swapped() : compare,
                    focus);
        } else if (syntax instanceof Syntax.Call call) {
            return call(call, focus);
        } else if (syntax instanceof Syntax.If choice) {
            return choose(choice, focus);
        } else if (syntax instanceof Syntax.SomeValue some) {
            return values.forSomeValue(some, focus);
        } else if (syntax instanceof Syntax.Apply count && isCount(count)) {
            return routes.reach(count.arguments().get(0), focus, Then.NOTHING);
        } else if (syntax instanceof Syntax.Sequence list && list.items().isEmpty()) {
            return Condition.Constant.FALSE;
        }
        return Syntax.mayBeNodes(syntax) ? routes.reach(syntax, focus, Then.NOTHING) : values.test(syntax, focus);
    }

    private Condition choose(Syntax.If choice, Focus focus) {
        Condition then = truth(choice.then(), focus);
        Condition otherwise = truth(choice.otherwise(), focus);
        Condition test = truth(choice.test(), focus);
        if (then == Condition.Constant.TRUE || otherwise == Condition.Constant.FALSE) {
            return Condition.or(Condition.and(test, then), otherwise);
        }
        return Condition.or(
                Condition.and(test, then), Condition.and(Condition.not(truth(choice.test(), focus)), otherwise));
    }

    private List<Condition> truths(List<Syntax> parts, Focus focus) {
        List<Condition> truths = new ArrayList<>(parts.size());
        for (Syntax part : parts) {
            truths.add(truth(part, focus));
        }
        return truths;
    }

    private Condition call(Syntax.Call call, Focus focus) {
        List<Syntax> arguments = call.arguments();
        return switch (call.function()) {
            case TRUE -> Condition.Constant.TRUE;
            case FALSE -> Condition.Constant.FALSE;
            case BOOLEAN -> truth(arguments.get(0), focus);
            case NOT -> Condition.not(truth(arguments.get(0), focus));
            case EXISTS -> exists(arguments.get(0), focus);
            case EMPTY -> Condition.not(exists(arguments.get(0), focus));
            case POSITION, LAST -> throw new BeyondSubset();
        };
    }

    private Condition exists(Syntax items, Focus focus) {
        return items instanceof Syntax.Given
                ? values.test(new Syntax.Apply("count", List.of(items)), focus)
                : routes.reach(items, focus, Then.NOTHING);
    }

    /** Expects nodes, or their count, on the left if anywhere. */
    private Condition compare(Syntax.Compare compare, Focus focus) {
        if (compare.left() instanceof Syntax.Route route && route.mapping() != null) {
            BeyondSubset.require(compare.general() && !values.readsMessage(compare.right()));
            Syntax each =
                    new Syntax.Compare(route.mapping(), compare.relation(), compare.unequal(), true, compare.right());
            return routes.reach(route.mapped(), focus, reached -> truth(each, reached));
        }
        // A count that is worked out has its place in the index, but one of up to 1 is just a path.
        if (compare.left() instanceof Syntax.Apply count
                && isCount(count)
                && compare.right() instanceof Syntax.Numeral number
                && (streams || asksIfAny(compare.relation(), number.value()))) {
            return count(count.arguments().get(0), compare, Ranks.whole(number.value()), focus);
        }
        return values.test(compare, focus);
    }

    private static boolean isCount(Syntax syntax) {
        return syntax instanceof Syntax.Apply apply
                && apply.function().equals("count")
                && apply.arguments().size() == 1
                && Syntax.mayBeNodes(apply.arguments().get(0));
    }

    private static boolean asksIfAny(Relation relation, double count) {
        return count == 0 || (count == 1 && (relation == Relation.AT_LEAST || relation == Relation.LESS));
    }

    private Condition count(Syntax nodes, Syntax.Compare compare, int count, Focus focus) {
        Condition holds = switch (compare.relation()) {
            case AT_LEAST -> routes.atLeast(count, nodes, focus);
            case GREATER -> routes.atLeast(count + 1, nodes, focus);
            case LESS -> Condition.not(routes.atLeast(count, nodes, focus));
            case AT_MOST -> Condition.not(routes.atLeast(count + 1, nodes, focus));
            case EQUAL ->
                Condition.and(
                        routes.atLeast(count, nodes, focus), Condition.not(routes.atLeast(count + 1, nodes, focus)));
        };
        return compare.unequal() ? Condition.not(holds) : holds;
    }
}
