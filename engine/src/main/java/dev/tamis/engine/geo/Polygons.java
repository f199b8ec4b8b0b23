package dev.tamis.engine.geo;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the polygons of GeoJSON or WKT, which share one model, into an area. */
final class Polygons {
    /** How deep collections, or lists of coordinates, may nest. */
    static final int MAX_DEPTH = 32;

    /** Tools that have projected a map write its edge as 90.00000000000001 or 179.999999. */
    private static final double ROUNDING = 1e-4;

    private final List<Area.Polygon> parts = new ArrayList<>();

    /** What has gone wrong does not matter to anyone: such a text is no area. */
    static final class Malformed extends Exception {
        Malformed() {
            super(null, null, false, false);
        }
    }

    /** A position, as its numbers, or a list of positions or of further lists. */
    record Nest(DoubleArrayList numbers, List<Nest> members) {
        Nest() {
            this(new DoubleArrayList(0), new ArrayList<>(0));
        }
    }

    static void require(boolean wellFormed) throws Malformed {
        if (!wellFormed) {
            throw new Malformed();
        }
    }

    /** Adds a geometry of the type, in any letter case. Points and lines have no area, and are passed over. */
    void add(String type, Nest coordinates) throws Malformed {
        if (type.equalsIgnoreCase("Polygon")) {
            addPolygon(coordinates);
        } else if (type.equalsIgnoreCase("MultiPolygon")) {
            for (Nest polygon : coordinates.members()) {
                addPolygon(polygon);
            }
        }
    }

    @Nullable
    Area union() {
        if (parts.size() <= 1) {
            return parts.isEmpty() ? null : parts.get(0);
        }
        return new Area.Union(
                List.copyOf(parts),
                parts.stream().map(Area::box).reduce(GeoBox::joined).orElseThrow());
    }

    private void addPolygon(Nest polygon) throws Malformed {
        List<double[]> rings = new ArrayList<>();
        for (Nest ring : polygon.members()) {
            rings.add(corners(ring.members()));
        }
        if (!rings.isEmpty()) {
            Function<double[], Ring> maker = crossesDateLine(rings.get(0)) ? Ring::shortWayRound : Ring::new;
            parts.add(new Area.Polygon(
                    maker.apply(rings.get(0)), rings.stream().skip(1).map(maker).toList()));
        }
    }

    /** Positions give the longitude first, and may go on with a height and a measure. */
    private static double[] corners(List<Nest> positions) throws Malformed {
        require(positions.size() >= 3);
        double[] corners = new double[2 * positions.size()];
        for (int i = 0; i < positions.size(); i++) {
            DoubleArrayList position = positions.get(i).numbers();
            require(position.size() >= 2
                    && Math.abs(position.get(0)) <= 360
                    && Math.abs(position.get(1)) <= 90 + ROUNDING);
            corners[2 * i] = position.get(1);
            corners[2 * i + 1] = position.get(0);
        }
        return corners;
    }

    /**
     * Both formats draw on a flat map, where an edge from 170 to -170 spans most of the globe. Yet people do write that
     * for a step over the date line. The winding tells them apart: a shell should run anticlockwise, and one that steps
     * over the line does so on the globe but not on the map. An edge from -180 to 180 is only ever the map's.
     */
    private static boolean crossesDateLine(double[] shell) {
        boolean jumps = false;
        double anticlockwise = 0;
        for (int from = shell.length - 2, to = 0; to < shell.length; from = to, to += 2) {
            double width = shell[from + 1] - shell[to + 1];
            jumps |= Math.abs(width) > 180 && Math.abs(width) < 360 - ROUNDING;
            anticlockwise += width * (shell[from] + shell[to]);
        }
        return jumps && anticlockwise <= 0;
    }
}
