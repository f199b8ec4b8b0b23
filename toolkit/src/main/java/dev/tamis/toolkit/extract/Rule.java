package dev.tamis.toolkit.extract;

import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.ValueTest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to do at a node. Rules that lead to {@link Select} are a query's spine, and all others are its predicates. */
sealed interface Rule {
    /** The node is a result of this query, if the predicates on the way to it hold. */
    record Select(int query) implements Rule {}

    /** Follows the spine if the predicate holds. */
    record Guarded(Rule predicate, Rule spine) implements Rule {}

    /** Follows each spine. */
    record Fork(List<Rule> spines) implements Rule {}

    record Fixed(boolean holds) implements Rule {}

    record And(List<Rule> parts) implements Rule {}

    record Or(List<Rule> parts) implements Rule {}

    record Not(Rule part) implements Rule {}

    /** Tests the node's string value, which fails if it is longer than {@code longest}. */
    record Value(ValueTest test, int longest) implements Rule {}

    /** Holds if {@code then} does at one of the element's own attributes, which its start tag settles. */
    record Attribute(Step step, Rule then) implements Rule {}

    /** Turns the finding of {@link Purpose#ONE} searches into a truth: with no node it is false. */
    record Only(Rule search) implements Rule {}

    /** Applies {@code then} to the nodes that one step reaches. Searches are numbered from 0. */
    record Search(
            int id, Purpose purpose, Step step, @Nullable Ranks ranks, Rule then) implements Rule {}

    /** The positions that a step takes, as {@link Condition.Ranked} counts them. */
    record Ranks(Rule filter, int first, int last) {}

    enum Purpose {
        SPINE,
        /** Some node must pass. */
        SOME,
        /** There must be at most one node. */
        ONE
    }

    static boolean fits(Step step, @Nullable String namespace, String name) {
        return (step.name() == null || step.name().equals(name))
                && (step.namespace() == null || step.namespace().equals(namespace == null ? "" : namespace));
    }
}
