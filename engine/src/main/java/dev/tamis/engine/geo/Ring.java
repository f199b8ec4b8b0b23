package dev.tamis.engine.geo;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.Weighed;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** A closed line whose edges are straight in degrees. Its longitudes are unrolled, and so may pass 180. Immutable. */
public final class Ring implements Weighed {
    /** A point this near an edge, a tenth of a micrometre, is on it: most decimals have no exact double. */
    private static final double ON_EDGE = 1e-12;

    private static final double MARGIN = 1e-5;

    private static final int DOUBLES_IN_A_LINE = 8;
    private static final int TOUCHED = 8 * DOUBLES_IN_A_LINE;

    /** Latitudes and longitudes by turns. The last corner leads back to the first. */
    private final double[] corners;

    // The box around them, which as an object would be one more cache miss.
    private final double south;
    private final double north;
    private final double west;
    private final double east;

    enum Side {
        INSIDE,
        ON_EDGE,
        OUTSIDE
    }

    /** Takes the corners as they would lie on a flat map. */
    Ring(double[] corners) {
        DoubleSummaryStatistics tall = new DoubleSummaryStatistics();
        DoubleSummaryStatistics wide = new DoubleSummaryStatistics();
        for (int i = 0; i < corners.length; i += 2) {
            tall.accept(corners[i]);
            wide.accept(corners[i + 1]);
        }
        this.corners = corners;
        south = tall.getMin() - MARGIN;
        north = tall.getMax() + MARGIN;
        west = wide.getMin() - MARGIN;
        east = wide.getMax() + MARGIN;
    }

    /** Has each edge take the short way round. A ring that goes all the way round the globe holds the nearer pole. */
    static Ring shortWayRound(double[] corners) {
        DoubleArrayList unrolled = new DoubleArrayList(corners.length + 6);
        double latitudes = 0;
        double east = corners[1];
        for (int i = 0; i <= corners.length; i += 2) {
            double longitude = corners[i % corners.length + 1];
            // Half a turn either way is as short, and is taken as written.
            east = longitude + 360 * Math.rint((east - longitude) / 360);
            unrolled.add(corners[i % corners.length], east);
            latitudes += i == 0 ? 0 : corners[i - 2];
        }
        if (east != corners[1]) {
            double pole = Math.copySign(90, latitudes);
            unrolled.add(pole, east, pole, corners[1]);
        }
        return new Ring(unrolled.toArray());
    }

    GeoBox box() {
        return new GeoBox(south, north, west, east);
    }

    int corners() {
        return corners.length / 2;
    }

    /** Reads from each cache line of the first corners, and returns a number of no meaning. */
    double touch() {
        double sum = 0;
        for (int i = 0; i < Math.min(corners.length, TOUCHED); i += DOUBLES_IN_A_LINE) {
            sum += corners[i];
        }
        return sum;
    }

    Side sideOf(double latitude, double longitude) {
        Side side = Side.OUTSIDE;
        if (latitude < south || latitude > north) {
            return side;
        }
        double wrapped = Globe.wrap(longitude);
        // A ring may spiral, but two turns of it are as many as are looked at.
        int first = (int) Math.ceil((west - wrapped) / 360);
        for (int turn = first; turn < first + 3 && wrapped + 360.0 * turn <= east; turn++) {
            Side found = sideUnrolled(latitude, wrapped + 360.0 * turn);
            side = found.compareTo(side) < 0 ? found : side;
        }
        return side;
    }

    @Override
    public long heapBytes() {
        return Footprint.of(corners) + Footprint.of(box());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Ring ring && Arrays.equals(corners, ring.corners);
    }

    @Override
    public int hashCode() {
        return box().hashCode();
    }

    /** Counts the edges that a ray to the east crosses. */
    private Side sideUnrolled(double y, double x) {
        boolean inside = false;
        for (int from = corners.length - 2, to = 0; to < corners.length; from = to, to += 2) {
            double y0 = corners[from] - y;
            double y1 = corners[to] - y;
            if ((y0 > ON_EDGE && y1 > ON_EDGE) || (y0 < -ON_EDGE && y1 < -ON_EDGE)) {
                continue;
            }
            double x0 = corners[from + 1] - x;
            double x1 = corners[to + 1] - x;
            double cross = x0 * y1 - x1 * y0;
            if (Math.min(x0, x1) <= ON_EDGE
                    && Math.max(x0, x1) >= -ON_EDGE
                    && Math.abs(cross) <= ON_EDGE * Math.hypot(x1 - x0, y1 - y0)) {
                return Side.ON_EDGE;
            }
            inside ^= (y0 > 0) != (y1 > 0) && (cross > 0) == (y1 > y0);
        }
        return inside ? Side.INSIDE : Side.OUTSIDE;
    }
}
