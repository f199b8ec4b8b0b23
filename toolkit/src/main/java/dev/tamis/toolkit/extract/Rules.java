package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.xpath.NativeXPath;
import dev.tamis.toolkit.extract.Rule.Purpose;
import dev.tamis.toolkit.extract.Rule.Search;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of all the queries that stream, made from their {@linkplain NativeXPath#selection selections}. */
final class Rules {
    /** Says why a selection cannot be decided in one pass. */
    static final class CannotStream extends RuntimeException {
        CannotStream(String reason) {
            super(reason, null, false, false);
        }
    }

    private final List<Rule> roots = new ArrayList<>();
    private final List<Search> searches = new ArrayList<>();
    private int query;

    /** Returns what to do at the document node. */
    Rule root() {
        return new Rule.Fork(roots);
    }

    /** Returns every search, by its number. */
    List<Search> searches() {
        return searches;
    }

    void add(int number, Condition selection) {
        int known = searches.size();
        query = number;
        try {
            if (selectsContext(selection)) {
                throw new CannotStream("it selects the document node");
            }
            roots.add(spine(selection));
        } catch (CannotStream e) {
            searches.subList(known, searches.size()).clear();
            throw e;
        }
    }

    private static boolean selectsContext(Condition condition) {
        List<Condition> parts = condition instanceof Condition.And and
                ? and.parts()
                : condition instanceof Condition.Or or ? or.parts() : List.of();
        return condition.equals(NativeXPath.SELECTED) || parts.stream().anyMatch(Rules::selectsContext);
    }

    private Rule spine(Condition condition) {
        if (condition.equals(NativeXPath.SELECTED)) {
            return new Rule.Select(query);
        } else if (condition instanceof Condition.Or or) {
            return new Rule.Fork(or.parts().stream().map(this::spine).toList());
        } else if (condition instanceof Condition.And and) {
            // The translation puts a step's predicates before the steps that follow it.
            int last = and.parts().size() - 1;
            return new Rule.Guarded(
                    predicate(Condition.and(and.parts().subList(0, last))),
                    spine(and.parts().get(last)));
        } else if (condition instanceof Condition.Some some) {
            return along(some.path(), Purpose.SPINE, spine(some.then()));
        } else if (condition instanceof Condition.Ranked ranked) {
            return ranked(ranked, Purpose.SPINE, spine(ranked.then()));
        }
        return new Rule.Fork(List.of());
    }

    private Rule predicate(Condition condition) {
        if (condition instanceof Condition.And and) {
            return new Rule.And(predicates(and.parts()));
        } else if (condition instanceof Condition.Or or) {
            return new Rule.Or(predicates(or.parts()));
        } else if (condition instanceof Condition.Not not) {
            return new Rule.Not(predicate(not.part()));
        } else if (condition instanceof Condition.Passes passes) {
            return new Rule.Value(passes.test(), Reading.longest(passes.test()));
        } else if (condition instanceof Condition.Some some) {
            return along(some.path(), Purpose.SOME, predicate(some.then()));
        } else if (condition instanceof Condition.Ranked ranked) {
            return ranked(ranked, Purpose.SOME, predicate(ranked.then()));
        } else if (condition instanceof Condition.Sole sole) {
            // With two such steps a node can be reached in several ways, and would be counted for each.
            if (sole.path().steps().stream()
                            .filter(step -> step.axis() == Step.Axis.DESCENDANT)
                            .count()
                    > 1) {
                throw new CannotStream("a function's argument has // twice");
            }
            return new Rule.Only(along(sole.path(), Purpose.ONE, predicate(sole.then())));
        }
        return new Rule.Fixed((Condition.Constant) condition == Condition.Constant.TRUE);
    }

    /** Tests of attributes come first, since they often spare the others. */
    private List<Rule> predicates(List<Condition> parts) {
        return parts.stream()
                .map(this::predicate)
                .sorted(Comparator.comparing(rule -> !(rule instanceof Rule.Attribute)))
                .toList();
    }

    private Rule along(Path path, Purpose purpose, Rule then) {
        if (path.origin() != PathOrigin.HERE) {
            throw new CannotStream("a path within it starts again from the root");
        }
        Rule rule = then;
        for (int i = path.steps().size() - 1; i >= 0; i--) {
            Step step = path.steps().get(i);
            boolean inStartTag = step.kind() == NodeKind.ATTRIBUTE && step.axis() == Step.Axis.CHILD;
            rule = inStartTag && purpose == Purpose.SOME
                    ? new Rule.Attribute(step, rule)
                    : search(purpose, step, null, rule);
        }
        return rule;
    }

    private Rule ranked(Condition.Ranked ranked, Purpose purpose, Rule then) {
        return search(
                purpose,
                ranked.step(),
                new Rule.Ranks(predicate(ranked.filter()), ranked.first(), ranked.last()),
                then);
    }

    private Search search(Purpose purpose, Step step, Rule.@Nullable Ranks ranks, Rule then) {
        Search search = new Search(searches.size(), purpose, step, ranks, then);
        searches.add(search);
        return search;
    }
}
