package dev.tamis.engine.screen;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Condition.And;
import dev.tamis.engine.condition.Condition.Constant;
import dev.tamis.engine.condition.Condition.Delegated;
import dev.tamis.engine.condition.Condition.Not;
import dev.tamis.engine.condition.Condition.Or;
import dev.tamis.engine.condition.Condition.Passes;
import dev.tamis.engine.condition.Condition.Some;
import dev.tamis.engine.condition.Origin;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.Rereading;
import dev.tamis.engine.condition.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restates a condition as a {@link Screen} that means exactly the same.
 *
 * <p>{@code kind = 'art' AND price < 20} becomes a term and a range, with nothing to prove. {@code //a[@x = 1]/b}
 * becomes the terms "{@code //a/@x} is 1" and "there is an {@code //a/b}", and a proof of the whole.
 */
public final class Screens {
    private Screens() {}

    public static Screen of(Condition condition) {
        if (condition instanceof Constant) {
            return condition == Constant.TRUE ? Screen.TRUE : Screen.FALSE;
        } else if (condition instanceof And and) {
            Conjunction conjunction = new Conjunction(and.parts().size());
            for (int i = 0; i < and.parts().size(); i++) {
                conjunction.add(of(and.parts().get(i)));
            }
            return conjunction.ordered();
        } else if (condition instanceof Or or) {
            return Screen.any(ofEach(or.parts()));
        } else if (condition instanceof Not not) {
            return new Screen.Not(of(not.part()));
        } else if (condition instanceof Some some) {
            Screen restated = restate(some);
            if (restated != null) {
                return restated;
            }
        } else if (condition instanceof Condition.Computed computed) {
            Condition direct = Rereading.of(computed);
            if (direct != null) {
                return of(direct);
            }
        }
        return both(Implications.of(condition), new Screen.Proof(condition));
    }

    /** Returns terms and ranges that a message has whenever the condition holds at a node of the path. */
    public static Screen impliedBy(Condition condition, Path context) {
        return Implications.implied(condition, context);
    }

    /** Returns a screen that holds when all the parts do, with its thresholds joined into ranges. */
    public static Screen allOf(List<Screen> parts) {
        Conjunction conjunction = new Conjunction(parts.size());
        parts.forEach(conjunction::add);
        return conjunction.ordered();
    }

    /** Returns the path, if the condition is no more than that it reaches a node. */
    public static @Nullable Path purePath(Condition condition) {
        return condition instanceof Some some
                        && some.then() == Constant.TRUE
                        && !some.path().hasSubscripts()
                ? some.path()
                : null;
    }

    /** Returns whether the condition is a branching path over an XML message that tests no value and no position. */
    public static boolean isShape(Condition condition) {
        return condition instanceof Some some
                && some.path().origin() == Origin.DOCUMENT
                && some.then() != Constant.TRUE
                && testsOnlyShape(some.then());
    }

    private static boolean testsOnlyShape(Condition condition) {
        if (condition instanceof And and) {
            return and.parts().stream().allMatch(Screens::testsOnlyShape);
        } else if (condition instanceof Or or) {
            return or.parts().stream().allMatch(Screens::testsOnlyShape);
        } else if (condition instanceof Not not) {
            return testsOnlyShape(not.part());
        } else if (condition instanceof Some some) {
            return some.path().origin() == Origin.HERE && testsOnlyShape(some.then());
        }
        return condition instanceof Constant;
    }

    private static @Nullable Screen restate(Some some) {
        Path path = some.path();
        if (path.hasSubscripts()) {
            return null;
        } else if (some.then() == Constant.TRUE) {
            return new Screen.Present(path);
        } else if (some.then() instanceof Passes passes) {
            return Implications.isPlain(path) && Atoms.areExact(passes.test()) ? Atoms.of(path, passes.test()) : null;
        } else if (!reachesOneNode(path) || isShape(some)) {
            return null;
        }
        Condition lifted = lift(path, some.then());
        if (lifted == null) {
            return null;
        }
        // Under the root element, splitting pays only if it leaves nothing to prove.
        Screen screen = both(new Screen.Present(path), of(lifted));
        return path.steps().isEmpty() || Conjunction.cost(screen) == 0 ? screen : null;
    }

    /** Restates a condition on the one node at a path so that it needs no context, or returns null. */
    private static @Nullable Condition lift(Path path, Condition condition) {
        if (condition instanceof And and) {
            List<Condition> parts = liftEach(path, and.parts());
            return parts == null ? null : Condition.and(parts);
        } else if (condition instanceof Or or) {
            List<Condition> parts = liftEach(path, or.parts());
            return parts == null ? null : Condition.or(parts);
        } else if (condition instanceof Not not) {
            Condition part = lift(path, not.part());
            return part == null ? null : Condition.not(part);
        } else if (condition instanceof Some some) {
            return some.path().origin() == Origin.HERE ? Condition.some(path, some) : some;
        } else if (condition instanceof Passes) {
            return Condition.some(path, condition);
        }
        return condition instanceof Delegated ? condition : null;
    }

    private static @Nullable List<Condition> liftEach(Path path, List<Condition> parts) {
        List<Condition> lifted = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            Condition one = lift(path, part);
            if (one == null) {
                return null;
            }
            lifted.add(one);
        }
        return lifted;
    }

    private static boolean reachesOneNode(Path path) {
        List<Step> steps = path.steps();
        return steps.isEmpty()
                || (path.origin() == Origin.DOCUMENT
                        && steps.size() == 1
                        && steps.get(0).axis() == Step.Axis.CHILD);
    }

    private static List<Screen> ofEach(List<Condition> conditions) {
        List<Screen> screens = new ArrayList<>(conditions.size());
        for (Condition condition : conditions) {
            screens.add(of(condition));
        }
        return screens;
    }

    private static Screen both(Screen first, Screen second) {
        return new Conjunction(2).add(first).add(second).ordered();
    }
}
