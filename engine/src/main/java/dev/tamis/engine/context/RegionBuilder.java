package dev.tamis.engine.context;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Variables;
import dev.tamis.engine.context.Region.Assumption;
import dev.tamis.engine.prefilter.Span;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Datum;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses an entry's next region around the current context, as its cover asks about each variable. What no cover asks
 * about stays unbounded, and its updates cost nothing.
 */
final class RegionBuilder {

    /** How many former values a widened list keeps, beyond as many as it has. */
    private static final int SPARE_VALUES = 8;

    /** Any part of a list of exclusions is right, and a long one seldom excludes enough to pay for its terms. */
    private static final int MOST_KEPT = 256;

    private static final int MAX_NUMBERS = 64;

    /** So many characters of a text count as one more value, since a phrase or a pattern is many terms. */
    private static final int CHARACTERS_FOR_A_VALUE = 32;

    private static final Object AS_SET = new Object();

    private final Context context;
    private final Region former;
    private final double growth;
    private final Paces paces;
    private final long allowance;
    private long spent;
    private boolean sharp = true;
    private final List<String> names = new ArrayList<>();
    private final DoubleArrayList numbers = new DoubleArrayList(16);
    private final Map<String, Set<Object>> lists = new HashMap<>();
    private final List<Assumption> others = new ArrayList<>();

    /**
     * @param growth by how much to scale the former region: 0 makes the new one sharp
     * @param allowance how many values of lists the cover may spell out
     */
    RegionBuilder(Context context, Region former, double growth, Paces paces, long allowance) {
        this.allowance = allowance;
        this.context = context;
        this.former = former;
        this.growth = growth;
        this.paces = paces;
    }

    /** Returns about what spelling out each of a context's lists once would spend. */
    static long valuesIn(Context context) {
        return context.sum(datum -> datum.items().size() + datum.bytes() / (2 * CHARACTERS_FOR_A_VALUE));
    }

    Context context() {
        return context;
    }

    boolean isNumber(String name) {
        return !Double.isNaN(context.number(name));
    }

    /** Bounds a variable that is one number, and returns where it may be. */
    Span span(String name) {
        int position = names.indexOf(name);
        if (position < 0 && names.size() == MAX_NUMBERS) {
            return Span.ALL;
        } else if (position < 0) {
            position = names.size();
            names.add(name);
            numbers.add(context.number(name), growth == 0 ? 0 : slackFor(name));
            sharp &= numbers.get(2 * position + 1) == 0;
        }
        double slack = numbers.get(2 * position + 1);
        return Span.of(numbers.get(2 * position)).plus(Span.outward(-slack, slack));
    }

    /** Bounds any variable, and returns the values that it may have, or null if they are too many. */
    @Nullable
    Set<Object> values(String name) {
        Set<Object> values = lists.get(name);
        if (values == null && context.get(name).items().size() > allowance - spent) {
            return null;
        }
        values = values == null ? valuesFor(name) : values;
        if (!spend(values)) {
            return null;
        }
        if (lists.put(name, values) == null) {
            others.add(new Region.Among(name, values));
            sharp &= values.size() <= context.get(name).items().size();
        }
        return values;
    }

    /** Returns values that a variable must keep: none above the lowest levels, where it may change at will. */
    List<Object> kept(String name) {
        List<Object> values = context.get(name).values();
        List<Object> kept = List.copyOf(values.subList(0, Math.min(MOST_KEPT, values.size())));
        sharp &= growth <= 1;
        if (growth > 1 || kept.isEmpty() || !spend(kept)) {
            return List.of();
        }
        others.add(new Region.Including(name, kept));
        return kept;
    }

    /** Returns whether a gate is shut, which it must then stay. */
    boolean isShut(Condition gate, ContextGates gates) {
        boolean shut = gates.isShut(gate, context);
        if (shut) {
            others.add(new Region.Shut(gate, Variables.in(gate), gates));
        }
        return shut;
    }

    /** Returns how much of the allowance has gone. */
    int spent() {
        return (int) spent;
    }

    boolean isSharp() {
        return sharp;
    }

    void assume(Assumption assumption) {
        others.add(assumption);
    }

    /** Takes a region that is likely to have the same names. */
    Region build(Region like) {
        return new Region(like.namesLike(names), numbers.toArray(), List.copyOf(others));
    }

    private boolean spend(Collection<Object> values) {
        long cost = 0;
        for (Object value : values) {
            cost += 1 + (value instanceof String text ? text.length() / CHARACTERS_FOR_A_VALUE : 0);
        }
        boolean affordable = cost <= allowance - spent;
        spent += affordable ? cost : 0;
        return affordable;
    }

    /**
     * A first slack is two or four steps; a random walk leaves it after about the square of that many. A number that has
     * not moved yet goes by the steps that others of its name took, which saves a filing for each.
     */
    private double slackFor(String name) {
        double moved = Math.abs(context.number(name) - former.centre(name));
        double slack = former.slack(name);
        if (!Double.isFinite(moved)) {
            return 0;
        } else if (growth <= 1) {
            return slack * growth;
        } else if (slack == 0) {
            return growth * Math.max(moved, paces.after(name, moved));
        }
        return moved == 0 ? slack : Math.max(2 * slack, moved);
    }

    /** What comes back, as a zone or a state does, is then covered already. */
    private Set<Object> valuesFor(String name) {
        Datum datum = context.get(name);
        Set<Object> current = datum.derive(AS_SET, values -> new LinkedHashSet<>(datum.items()));
        if (growth < 1 || current.containsAll(former.values(name))) {
            return current;
        }
        Set<Object> widened = new LinkedHashSet<>(current);
        former.values(name).stream()
                .filter(value -> !current.contains(value))
                .limit(current.size() + SPARE_VALUES)
                .forEach(widened::add);
        return widened;
    }
}
