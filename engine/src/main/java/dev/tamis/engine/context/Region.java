package dev.tamis.engine.context;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.table.Prefetch;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Datum;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The contexts for which an entry's cover is right: AGILE's node. Each number may lie within some slack of a centre,
 * each list among a set of values, and each shut gate must stay shut. It is immutable.
 */
class Region {
    static final Region EVERYWHERE = new Region(new String[0], new double[0], List.of());

    /** Leaves room for rounding. */
    private static final double SURELY = 0.999;

    private final String[] names;
    /** For each name, the centre and then the slack. */
    private final double[] numbers;

    private final List<Assumption> others;

    /** Something besides a number's place that a cover relies on. */
    sealed interface Assumption {
        /** Takes a context for which it held, so that what has not changed need not be looked at. */
        boolean holds(Context before, Context after);
    }

    /** The variable has no {@linkplain Datum#items items} but these. */
    record Among(String name, Set<Object> values) implements Assumption {
        @Override
        public boolean holds(Context before, Context after) {
            return after.agreesWith(before, name)
                    || values.containsAll(after.get(name).items());
        }
    }

    /** The variable has these {@linkplain Datum#values values}, and perhaps more. */
    record Including(String name, List<Object> values) implements Assumption {
        @Override
        public boolean holds(Context before, Context after) {
            return after.agreesWith(before, name)
                    || new HashSet<>(after.get(name).values()).containsAll(values);
        }
    }

    /** The variable is no text, which a number's place does not tell. */
    record NoText(String name) implements Assumption {
        @Override
        public boolean holds(Context before, Context after) {
            return !after.isText(name);
        }
    }

    /** The condition on context alone is false. */
    record Shut(Condition gate, Set<String> names, ContextGates gates) implements Assumption {
        @Override
        public boolean holds(Context before, Context after) {
            return names.stream().allMatch(name -> after.agreesWith(before, name)) || gates.isShut(gate, after);
        }
    }

    Region(String[] names, double[] numbers, List<Assumption> others) {
        this.names = names;
        this.numbers = numbers;
        this.others = others;
    }

    Region(Region other) {
        this(other.names, other.numbers, other.others);
    }

    boolean isEverywhere() {
        return names.length == 0 && others.isEmpty();
    }

    /** Returns its own array if it has these names, so that regions can share one. */
    String[] namesLike(List<String> wanted) {
        return Arrays.asList(names).equals(wanted) ? names : wanted.toArray(String[]::new);
    }

    /** Reads its numbers into the cache, and returns one of no meaning. */
    double touch() {
        return Prefetch.touch(numbers);
    }

    /** Returns whether a context lies in it, given an earlier one that did. */
    boolean holds(Context before, Context after) {
        for (int i = 0; i < names.length; i++) {
            if (!(Math.abs(after.number(names[i]) - numbers[2 * i]) <= numbers[2 * i + 1])) {
                return false;
            }
        }
        for (int i = 0; i < others.size(); i++) {
            if (!others.get(i).holds(before, after)) {
                return false;
            }
        }
        return true;
    }

    /** Returns how far all numbers of a context can surely move without leaving it. Outside it, that is not above 0. */
    double headroom(Context context) {
        double least = others.isEmpty() ? Double.MAX_VALUE : 0;
        for (int i = 0; i < names.length && least > 0; i++) {
            least = Math.min(least, SURELY * numbers[2 * i + 1] - Math.abs(context.number(names[i]) - numbers[2 * i]));
        }
        return least;
    }

    /** Returns the centre for a number, or NaN if the region does not bound it. */
    double centre(String name) {
        int position = Arrays.asList(names).indexOf(name);
        return position < 0 ? Double.NaN : numbers[2 * position];
    }

    double slack(String name) {
        int position = Arrays.asList(names).indexOf(name);
        return position < 0 ? 0 : numbers[2 * position + 1];
    }

    /** Returns the values that a list may have, or none if the region does not bound it. */
    Set<Object> values(String name) {
        for (Assumption assumption : others) {
            if (assumption instanceof Among among && among.name().equals(name)) {
                return among.values();
            }
        }
        return Set.of();
    }
}
