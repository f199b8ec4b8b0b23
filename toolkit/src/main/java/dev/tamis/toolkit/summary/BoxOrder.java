package dev.tamis.toolkit.summary;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lines up boxes of one shape so that those worth merging stand close, which spares a look at every pair. */
final class BoxOrder {
    private BoxOrder() {}

    /** A box as a point, with two coordinates for each of its numeric atoms. */
    private static final class Point<T> {
        final T item;
        final double[] coordinates;

        Point(T item, double[] coordinates) {
            this.item = item;
            this.coordinates = coordinates;
        }
    }

    /** Returns the order of a k-d tree over their numbers, and where they have several texts, an order by each. */
    static <T> List<List<T>> orders(List<T> items, Function<T, Box> box, Odds odds) {
        if (items.size() <= 2) {
            return List.of(items);
        }
        List<Point<T>> points = new ArrayList<>(items.size());
        items.forEach(item -> points.add(new Point<>(item, coordinates(box.apply(item), odds))));
        arrange(points);
        List<T> byNumbers = points.stream().map(point -> point.item).toList();
        List<Atom> sample = box.apply(items.get(0)).atoms();
        int[] texts = IntStream.range(0, sample.size())
                .filter(i -> sample.get(i).values() instanceof TextSet
                        && !sample.get(i).isPresence())
                .toArray();
        if (texts.length < 2) {
            return List.of(byNumbers);
        }
        return Arrays.stream(texts)
                .mapToObj(index -> byNumbers.stream()
                        .sorted(Comparator.comparing(
                                item -> box.apply(item).atoms().get(index).values()))
                        .toList())
                .toList();
    }

    /** Takes the outermost finite bounds. Which ends are open matters more than any of them, so it moves them far. */
    private static double[] coordinates(Box box, Odds odds) {
        DoubleArrayList coordinates = new DoubleArrayList();
        for (Atom atom : box.atoms()) {
            if (atom.values() instanceof Intervals intervals) {
                int last = intervals.size() - 1;
                boolean openBelow = Double.isInfinite(intervals.low(0));
                boolean openAbove = Double.isInfinite(intervals.high(last));
                var position = odds.positions(atom.field());
                coordinates.add(
                        position.applyAsDouble(openBelow ? intervals.high(0) : intervals.low(0)) + (openBelow ? 4 : 0),
                        position.applyAsDouble(openAbove ? intervals.low(last) : intervals.high(last))
                                + (openAbove ? 4 : 0));
            }
        }
        return coordinates.toArray();
    }

    private static <T> void arrange(List<Point<T>> points) {
        if (points.size() <= 2) {
            return;
        }
        int widest = -1;
        double widestSpread = 0;
        for (int axis = 0; axis < points.get(0).coordinates.length; axis++) {
            double least = Double.POSITIVE_INFINITY;
            double most = Double.NEGATIVE_INFINITY;
            for (Point<T> point : points) {
                least = Math.min(least, point.coordinates[axis]);
                most = Math.max(most, point.coordinates[axis]);
            }
            if (most - least > widestSpread) {
                widest = axis;
                widestSpread = most - least;
            }
        }
        if (widest >= 0) {
            int axis = widest;
            points.sort(Comparator.comparingDouble(point -> point.coordinates[axis]));
            arrange(points.subList(0, points.size() / 2));
            arrange(points.subList(points.size() / 2, points.size()));
        }
    }
}
