package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Relation;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.xpath.Routes.Then;
import java.util.ArrayList;
import java.util.List;

/** Translates the effective boolean value of one parsed expression, or throws {@link BeyondSubset}. */
final class Translator {
    private final boolean xpath1;
    private final Routes routes;
    private boolean needsFallback;

    Translator(Definition definition) {
        this.xpath1 = definition.xpath1();
        this.routes = new Routes(
                definition.text().length() + definition.params().json().length(), this::truth);
    }

    Condition translate(Syntax whole) {
        return Routes.inDocument(truth(whole, Focus.DOCUMENT));
    }

    /** Translates "{@code then} holds at some node of this expression", with the document node as the context. */
    Condition select(Syntax nodes, Condition then) {
        return routes.reach(nodes, Focus.DOCUMENT, reached -> then);
    }

    /** Returns whether the translation holds a {@link Condition.Sole}. */
    boolean needsFallback() {
        return needsFallback;
    }

    Condition predicates(List<Syntax> predicates, Focus focus) {
        return routes.all(predicates, focus);
    }

    void spend(int parts) {
        routes.spend(parts);
    }

    Condition truth(Syntax syntax, Focus focus) {
        routes.spend(1);
        if (syntax instanceof Syntax.Or or) {
            return Condition.or(truths(or.parts(), focus));
        } else if (syntax instanceof Syntax.And and) {
            return Condition.and(truths(and.parts(), focus));
        } else if (syntax instanceof Syntax.Compare compare) {
            return compare(LiteralTests.isLiteral(compare.right()) ? compare : compare.swapped(), focus);
        } else if (syntax instanceof Syntax.Call call) {
            return call(call, focus);
        }
        return routes.reach(syntax, focus, Then.NOTHING);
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
            case EXISTS, COUNT -> routes.reach(arguments.get(0), focus, Then.NOTHING);
            case EMPTY -> Condition.not(routes.reach(arguments.get(0), focus, Then.NOTHING));
            case STRING, NORMALIZE_SPACE ->
                compare(new Syntax.Compare(call, Relation.EQUAL, true, new Syntax.Text("")), focus);
            case CONTAINS -> substring(arguments, Place.ANYWHERE, focus);
            case STARTS_WITH -> substring(arguments, Place.START, focus);
            case ENDS_WITH -> substring(arguments, Place.END, focus);
            case POSITION, LAST -> throw new BeyondSubset();
        };
    }

    /** Expects the literals on the right. */
    private Condition compare(Syntax.Compare compare, Focus focus) {
        int literals = LiteralTests.items(compare.right()).size();
        boolean numeric = literals > 0 && LiteralTests.isNumeric(compare.right());
        if (compare.left() instanceof Syntax.Call call && call.function() == Builtin.COUNT) {
            return count(call.arguments().get(0), compare, focus);
        }
        // XPath 1.0 orders texts as numbers, and holds that what is no number differs from every number.
        if (xpath1 && (numeric ? compare.unequal() : compare.relation() != Relation.EQUAL)) {
            throw new BeyondSubset();
        }
        if (compare.left() instanceof Syntax.Call call) {
            routes.spend(literals);
            TextArgument text = TextArgument.of(call);
            Condition test = LiteralTests.onText(compare, text.reading());
            return onOneText(text, test, LiteralTests.acceptsEmptyText(compare), focus);
        }
        Condition test = numeric ? LiteralTests.onNumber(compare) : LiteralTests.onText(compare, TextReading.STRING);
        return routes.reach(compare.left(), focus, reached -> {
            routes.spend(literals);
            return reached.valueMeets(test);
        });
    }

    private Condition count(Syntax nodes, Syntax.Compare compare, Focus focus) {
        if (!(compare.right() instanceof Syntax.Numeral number)) {
            throw new BeyondSubset();
        }
        int count = Ranks.whole(number.value());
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

    private Condition substring(List<Syntax> arguments, Place place, Focus focus) {
        if (!(arguments.get(1) instanceof Syntax.Text part)) {
            throw new BeyondSubset();
        }
        TextArgument text = TextArgument.of(arguments.get(0));
        boolean always = part.value().isEmpty();
        Condition test = always
                ? Condition.Constant.TRUE
                : Condition.passes(new ValueTest.Substring(text.reading(), place, part.value()));
        return onOneText(text, test, always, focus);
    }

    /** A missing node reads as the empty string, so a test that accepts that means "no node fails it". */
    private Condition onOneText(TextArgument text, Condition test, boolean acceptsEmpty, Focus focus) {
        Path path = text.path(focus);
        routes.spend(path.steps().size());
        if (path.steps().isEmpty()) {
            return focus.valueMeets(test);
        }
        return acceptsEmpty ? Condition.not(only(path, Condition.not(test))) : only(path, test);
    }

    private Condition only(Path path, Condition then) {
        if (TextArgument.isSingle(path)) {
            return Condition.some(path, then);
        }
        needsFallback = true;
        return new Condition.Sole(path, then);
    }
}
