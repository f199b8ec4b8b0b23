package dev.tamis.engine.language.xpath;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Fetch;
import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.Step.Axis;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.scalar.Functions;
import dev.tamis.engine.language.xpath.Syntax.Route;
import dev.tamis.engine.language.xpath.Syntax.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Translates "some node of this expression satisfies ...". What follows a union is translated once for each branch, so
 * a chain of unions multiplies; an allowance of steps stops that, and leaves such a chain to Saxon.
 */
final class Routes {
    private static final int SPARE_STEPS = 256;

    /** What must hold at a node that was reached. */
    interface Then {
        Then NOTHING = focus -> Condition.Constant.TRUE;

        Condition at(Focus focus);
    }

    private final BiFunction<Syntax, Focus, Condition> predicate;
    private long allowance;

    Routes(int textLength, BiFunction<Syntax, Focus, Condition> predicate) {
        this.predicate = predicate;
        this.allowance = SPARE_STEPS + 2L * textLength;
    }

    /** Charges for parts of the condition being built. */
    void spend(long parts) {
        allowance -= parts;
        if (allowance < 0) {
            throw new BeyondSubset();
        }
    }

    long allowance() {
        return allowance;
    }

    /** Returns the expression as one path, or null if it has predicates or branches. */
    @Nullable
    Path plainPath(Syntax nodes, Focus focus) {
        if (!(nodes instanceof Route route)) {
            return null;
        }
        spend(route.segments().size());
        List<Step> steps = new ArrayList<>();
        Focus reached = route.absolute() ? Focus.DOCUMENT : focus;
        boolean anyDepth = false;
        for (Segment segment : route.segments()) {
            if (segment instanceof Syntax.Move move && move.predicates().isEmpty() && !reached.isLeaf()) {
                steps.add(anyDepth ? move.step().along(Axis.DESCENDANT) : move.step());
                reached = new Focus(move.step());
                anyDepth = false;
            } else if (segment instanceof Syntax.AnyDepth) {
                anyDepth = true;
            } else if (!segment.equals(new Syntax.Stay(null, List.of()))) {
                return null;
            }
        }
        BeyondSubset.require(!anyDepth && !(route.absolute() && steps.isEmpty()));
        return new Path(route.absolute() ? PathOrigin.DOCUMENT : PathOrigin.HERE, steps);
    }

    /** Returns the values that an operand gives at each of the nodes in turn. */
    Operand.Each each(Syntax nodes, Focus focus, Function<Focus, Operand> operand) {
        if (!(nodes instanceof Route route)) {
            throw new BeyondSubset();
        }
        List<Fetch> fetches = new ArrayList<>();
        Walk walk = new Walk(this, fetches, Fetch.DOCUMENT, route.absolute() ? Focus.DOCUMENT : focus);
        walk.follow(route.segments());
        BeyondSubset.require(!walk.focus().isDocument());
        return new Operand.Each(
                route.absolute() ? PathOrigin.DOCUMENT : PathOrigin.HERE,
                List.copyOf(fetches),
                operand.apply(walk.focus()));
    }

    Condition reach(Syntax nodes, Focus focus, Then then) {
        return reach(nodes, focus, false, then);
    }

    /** Translates {@code count(nodes) >= least}. */
    Condition atLeast(int least, Syntax nodes, Focus focus) {
        if (least <= 1) {
            return Condition.or(reach(nodes, focus, Then.NOTHING), Condition.of(least == 0));
        }
        if (nodes instanceof Route route && !route.absolute() && !focus.isLeaf()) {
            List<Segment> segments = route.segments();
            if (segments.size() == 1
                    && segments.get(0) instanceof Syntax.Move move
                    && move.step().axis() == Axis.CHILD) {
                Condition filter = all(move.predicates(), new Focus(move.step()));
                return new Ranks(least, least).select(move.step(), filter, Condition.Constant.TRUE);
            }
        }
        throw new BeyondSubset();
    }

    /** With {@code anyDepth}, a {@code //} is waiting for the next step. */
    private Condition reach(Syntax nodes, Focus focus, boolean anyDepth, Then then) {
        if (nodes instanceof Route route) {
            if (!route.absolute()) {
                return follow(route.segments(), 0, focus, anyDepth, then);
            }
            Condition fromTop = follow(route.segments(), 0, Focus.DOCUMENT, false, then);
            return focus.isDocument() ? fromTop : inDocument(fromTop);
        }
        List<Condition> alternatives = new ArrayList<>();
        for (Syntax branch : branches(nodes)) {
            alternatives.add(reach(branch, focus, anyDepth, then));
        }
        return Condition.or(alternatives);
    }

    static Condition inDocument(Condition condition) {
        return Condition.some(Path.DOCUMENT, condition);
    }

    private static List<Syntax> branches(Syntax nodes) {
        if (nodes instanceof Syntax.Union union) {
            return union.branches();
        } else if (nodes instanceof Syntax.Sequence sequence
                && !sequence.items().isEmpty()) {
            return sequence.items();
        }
        throw new BeyondSubset();
    }

    private Condition follow(List<Segment> segments, int index, Focus focus, boolean anyDepth, Then then) {
        spend(1);
        Segment segment = index < segments.size() ? segments.get(index) : null;
        Then rest = reached -> follow(segments, index + 1, reached, false, then);
        if (segment instanceof Syntax.AnyDepth) {
            return follow(segments, index + 1, focus, true, then);
        } else if (segment instanceof Syntax.Move move) {
            Segment next = index + 1 < segments.size() ? segments.get(index + 1) : null;
            return move(narrowed(move, next), focus, anyDepth, rest);
        } else if (segment instanceof Syntax.Group group) {
            return reach(group.nodes(), focus, anyDepth, filtered(group.predicates(), rest));
        } else if (anyDepth || segment instanceof Syntax.Variable) {
            throw new BeyondSubset();
        } else if (segment instanceof Syntax.Stay stay) {
            Condition kept = filtered(stay.predicates(), rest).at(focus);
            return Condition.and(Condition.of(stay.test() == null || focus.passes(stay.test())), kept);
        }
        return then.at(focus);
    }

    /** Moves the name of a following {@code self::} step into a wildcard, unless positions count the wildcard's nodes. */
    private static Syntax.Move narrowed(Syntax.Move move, @Nullable Segment next) {
        if (next instanceof Syntax.Stay stay && stay.test() != null && positional(move.predicates()) < 0) {
            Step both = Focus.narrow(move.step(), stay.test());
            return both == null ? move : new Syntax.Move(both, move.predicates());
        }
        return move;
    }

    private Condition move(Syntax.Move move, Focus focus, boolean anyDepth, Then then) {
        if (focus.isLeaf()) {
            throw new BeyondSubset();
        }
        Step step = anyDepth ? move.step().along(Axis.DESCENDANT) : move.step();
        Focus reached = new Focus(step);
        List<Syntax> predicates = move.predicates();
        int at = positional(predicates);
        if (at < 0) {
            return Condition.some(
                    new Path(PathOrigin.HERE, List.of(step)),
                    filtered(predicates, then).at(reached));
        }
        // descendant::a[2] counts across the subtree, not among siblings, and attributes have no order.
        if (move.step().axis() == Axis.DESCENDANT || step.kind() == NodeKind.ATTRIBUTE) {
            throw new BeyondSubset();
        }
        Condition before = all(predicates.subList(0, at), reached);
        Condition after =
                filtered(predicates.subList(at + 1, predicates.size()), then).at(reached);
        return Objects.requireNonNull(Ranks.of(predicates.get(at))).select(step, before, after);
    }

    static int positional(List<Syntax> predicates) {
        for (int i = 0; i < predicates.size(); i++) {
            if (Ranks.of(predicates.get(i)) != null) {
                return i;
            }
        }
        return -1;
    }

    private Then filtered(List<Syntax> predicates, Then then) {
        return predicates.isEmpty() ? then : focus -> Condition.and(all(predicates, focus), then.at(focus));
    }

    Condition all(List<Syntax> predicates, Focus focus) {
        List<Condition> parts = new ArrayList<>(predicates.size());
        for (Syntax test : predicates) {
            BeyondSubset.require(!mayBeNumber(test));
            parts.add(predicate.apply(test, focus));
        }
        return Condition.and(parts);
    }

    /** As a predicate, a number is a position and not a truth value. */
    private static boolean mayBeNumber(Syntax test) {
        if (test instanceof Syntax.If choice) {
            return mayBeNumber(choice.then()) || mayBeNumber(choice.otherwise());
        }
        return test instanceof Syntax.Apply apply
                ? Functions.mayGiveNumber(apply.function())
                : test instanceof Syntax.Numeral
                        || test instanceof Syntax.Given
                        || (test instanceof Syntax.Sequence && !Syntax.mayBeNodes(test));
    }
}
