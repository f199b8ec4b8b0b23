package dev.tamis.cluster.partition;

import dev.tamis.toolkit.summary.Atom;
import dev.tamis.toolkit.summary.Box;
import dev.tamis.toolkit.summary.Field;
import dev.tamis.toolkit.summary.Intervals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The space in which subscriptions with ranges are rectangles. Its axes are the first few numeric fields that it meets,
 * each as long as the bounds seen on it.
 *
 * <p>A rectangle is an array of low, high, low, high. It is unbounded on the axes that it is too short for.
 */
final class Space {
    private static final int MAX_AXES = 16;

    /** Added to every side, so that flat rectangles still differ in volume. */
    private static final double THICKNESS = 1e-3;

    private final List<Field> axes = new ArrayList<>();
    private final double[] least = new double[MAX_AXES];
    private final double[] most = new double[MAX_AXES];

    Space() {
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        Arrays.fill(most, Double.NEGATIVE_INFINITY);
    }

    int dimensions() {
        return axes.size();
    }

    /** Returns the rectangle around a box, or null if it bounds no axis. The space grows to hold it. */
    double @Nullable [] admit(Box box) {
        double[] rectangle = {};
        for (Atom atom : box.atoms()) {
            if (atom.values() instanceof Intervals intervals && axisOf(atom.field()) >= 0) {
                int axis = axisOf(atom.field());
                rectangle = padded(rectangle, axis + 1);
                rectangle[2 * axis] = Math.max(rectangle[2 * axis], intervals.low(0));
                rectangle[2 * axis + 1] = Math.min(rectangle[2 * axis + 1], intervals.high(intervals.size() - 1));
                stretch(axis, rectangle[2 * axis]);
                stretch(axis, rectangle[2 * axis + 1]);
            }
        }
        return rectangle.length == 0 ? null : rectangle;
    }

    /** Returns the rectangle within the unit cube, on every axis. */
    double[] scaled(double[] rectangle) {
        double[] scaled = new double[2 * dimensions()];
        Arrays.setAll(scaled, i -> i < rectangle.length ? position(i / 2, rectangle[i]) : i % 2);
        return scaled;
    }

    /** Returns the share of the space that the least rectangle around both takes. */
    double volumeAround(double[] one, double[] other) {
        double volume = 1;
        for (int i = 0; i < Math.min(one.length, other.length); i += 2) {
            double low = position(i / 2, Math.min(one[i], other[i]));
            volume *= side(low, position(i / 2, Math.max(one[i + 1], other[i + 1])));
        }
        return volume;
    }

    static double side(double low, double high) {
        return (Math.max(0, high - low) + THICKNESS) / (1 + THICKNESS);
    }

    /** Returns the least rectangle around both. */
    static double[] around(double @Nullable [] one, double[] other) {
        double[] both = Arrays.copyOf(other, one == null ? other.length : Math.min(one.length, other.length));
        for (int i = 0; one != null && i < both.length; i += 2) {
            both[i] = Math.min(both[i], one[i]);
            both[i + 1] = Math.max(both[i + 1], one[i + 1]);
        }
        return both;
    }

    private double position(int axis, double bound) {
        if (bound <= least[axis] || bound >= most[axis]) {
            return bound == Double.NEGATIVE_INFINITY || bound < most[axis] ? 0 : 1;
        }
        return (bound - least[axis]) / (most[axis] - least[axis]);
    }

    private int axisOf(Field field) {
        if (axes.size() < MAX_AXES && !axes.contains(field)) {
            axes.add(field);
        }
        return axes.indexOf(field);
    }

    private void stretch(int axis, double bound) {
        if (Double.isFinite(bound)) {
            least[axis] = Math.min(least[axis], bound);
            most[axis] = Math.max(most[axis], bound);
        }
    }

    private static double[] padded(double[] rectangle, int dimensions) {
        double[] longer = Arrays.copyOf(rectangle, Math.max(rectangle.length, 2 * dimensions));
        for (int i = rectangle.length; i < longer.length; i++) {
            longer[i] = i % 2 == 0 ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return longer;
    }
}
