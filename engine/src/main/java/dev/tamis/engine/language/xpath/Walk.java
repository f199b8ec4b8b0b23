package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.xpath.Syntax.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Translates a path into fetches, which give all its nodes where a condition stops at the first that serves. */
final class Walk {
    private final Routes routes;
    private final List<Fetch> fetches;
    private final List<Integer> taken = new ArrayList<>();
    private Focus focus;
    private int source;

    /** Takes the list to add to, and the position in it of the fetch to start from. */
    Walk(Routes routes, List<Fetch> fetches, int source, Focus focus) {
        this.routes = routes;
        this.fetches = fetches;
        this.source = source;
        this.focus = focus;
    }

    Focus focus() {
        return focus;
    }

    /** Returns the position of the fetch that gives the nodes reached so far. */
    int source() {
        return source;
    }

    List<Integer> taken() {
        return List.copyOf(taken);
    }

    void follow(List<Segment> path) {
        boolean anyDepth = false;
        for (Segment segment : path) {
            if (segment instanceof Syntax.Move move) {
                move(move, anyDepth);
            } else if (segment instanceof Syntax.Stay stay && stay.test() == null && !anyDepth) {
                filter(routes.all(stay.predicates(), focus));
            } else {
                BeyondSubset.require(segment instanceof Syntax.AnyDepth);
            }
            anyDepth = segment instanceof Syntax.AnyDepth;
        }
        BeyondSubset.require(!anyDepth);
    }

    void filter(Condition test) {
        if (test != Condition.Constant.TRUE) {
            add(Fetch.of(source, null, test));
        }
    }

    private void move(Syntax.Move move, boolean anyDepth) {
        Step step = anyDepth ? move.step().along(Step.Axis.DESCENDANT) : move.step();
        List<Syntax> predicates = move.predicates();
        int at = Routes.positional(predicates);
        boolean hasSiblings = step.axis() == Step.Axis.CHILD && step.kind() != NodeKind.ATTRIBUTE;
        BeyondSubset.require(!focus.isLeaf() && (at < 0 || hasSiblings));
        focus = new Focus(step);
        if (at < 0) {
            add(Fetch.of(source, step, routes.all(predicates, focus)));
            return;
        }
        Ranks ranks = Objects.requireNonNull(Ranks.of(predicates.get(at)));
        BeyondSubset.require(ranks.first() <= ranks.last());
        Condition before = routes.all(predicates.subList(0, at), focus);
        add(new Fetch(source, step, before, ranks.first(), ranks.last(), Fetch.Keep.NODE));
        filter(routes.all(predicates.subList(at + 1, predicates.size()), focus));
    }

    private void add(Fetch fetch) {
        routes.spend(1);
        source = fetches.size();
        taken.add(source);
        fetches.add(fetch);
    }
}
