package dev.tamis.toolkit.summary;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.ObjectDoubleHashMap;
import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;

/**
 * Guesses how often a message passes an atom, with no message to go by: a value is taken to be as common in messages as
 * it is in subscriptions. A wrong guess costs precision and nothing else.
 */
final class Odds {
    /** The share of messages taken to have a text that any of the subscriptions names. */
    private static final double NAMED = 1.0 / 16;

    /**
     * The share of numbers taken to lie beyond the bounds in the subscriptions, on each side. It is large because a
     * bucket or a branch holds one corner of the space: its outer bounds are the last that it should give up.
     */
    private static final double TAIL = 0.4;

    private static final double PRESENT = 0.8;

    /** Numbers that span more than this are more likely counted up from nothing, and are taken by rank alone. */
    private static final double WIDEST_RATIO = 100;

    private final Map<Field, ObjectIntHashMap<String>> mentions = new HashMap<>();
    private final ObjectDoubleHashMap<Field> totals = new ObjectDoubleHashMap<>();
    private final Map<Field, double[]> bounds = new HashMap<>();

    Odds(Collection<Box> boxes) {
        Map<Field, DoubleArrayList> found = new HashMap<>();
        for (Box box : boxes) {
            for (Atom atom : box.atoms()) {
                if (atom.values() instanceof Intervals intervals) {
                    addBounds(intervals, found.computeIfAbsent(atom.field(), field -> new DoubleArrayList()));
                } else if (atom.values() instanceof TextSet set) {
                    var counts = mentions.computeIfAbsent(atom.field(), field -> new ObjectIntHashMap<>());
                    set.texts().forEach(text -> counts.addTo(text, 1));
                }
            }
        }
        mentions.forEach((field, counts) -> totals.put(
                field,
                Arrays.stream(counts.values().toArray())
                        .sorted()
                        .mapToDouble(Odds::weight)
                        .sum()));
        found.forEach((field, numbers) -> {
            double[] sorted = numbers.toArray();
            Arrays.sort(sorted);
            bounds.put(field, sorted);
        });
    }

    double of(Atom atom) {
        if (atom.isPresence()) {
            return PRESENT;
        }
        double sum = 0;
        if (atom.values() instanceof Intervals intervals) {
            double[] sorted = Objects.requireNonNull(bounds.get(atom.field()));
            for (int i = 0; i < intervals.size(); i++) {
                sum += share(sorted, Math.nextUp(intervals.high(i))) - share(sorted, intervals.low(i));
            }
            return PRESENT * sum;
        }
        ObjectIntHashMap<String> counts = Objects.requireNonNull(mentions.get(atom.field()));
        for (String text : ((TextSet) atom.values()).texts()) {
            sum += weight(counts.get(text));
        }
        return NAMED * sum / totals.get(atom.field());
    }

    /** Returns the share of a field's numbers that are taken to lie below each number. */
    DoubleUnaryOperator positions(Field field) {
        double[] sorted = Objects.requireNonNull(bounds.get(field));
        return number -> share(sorted, number);
    }

    /** Grows faster than the mentions: the more bounds a key has, the closer the tightest lies to its usual values. */
    private static double weight(int mentions) {
        return mentions * Math.sqrt(mentions);
    }

    /** Positive numbers, such as prices, tend to vary by a share of their size, so their logarithm weighs in too. */
    private static double share(double[] sorted, double number) {
        if (Double.isInfinite(number)) {
            return number < 0 ? 0 : 1;
        }
        int below = 0;
        for (int above = sorted.length; below < above; ) {
            int middle = (below + above) >>> 1;
            if (sorted[middle] < number) {
                below = middle + 1;
            } else {
                above = middle;
            }
        }
        double rank = (double) below / sorted.length;
        double least = sorted[0];
        double most = sorted[sorted.length - 1];
        if (least > 0 && most > least && most < WIDEST_RATIO * least) {
            rank = (rank + 3 * Math.log(Math.max(least, Math.min(most, number)) / least) / Math.log(most / least)) / 4;
        }
        return TAIL + (1 - 2 * TAIL) * rank;
    }

    private static void addBounds(Intervals intervals, DoubleArrayList numbers) {
        for (int i = 0; i < intervals.size(); i++) {
            if (Double.isFinite(intervals.low(i))) {
                numbers.add(intervals.low(i));
            }
            if (Double.isFinite(intervals.high(i))) {
                numbers.add(intervals.high(i));
            }
        }
    }
}
