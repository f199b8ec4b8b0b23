package dev.tamis.engine.geo;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the globe, with its edge. Angles are in degrees. Immutable. */
public sealed interface Area {
    /** Returns whether a point on the globe lies in or on it. */
    boolean holds(double latitude, double longitude);

    /** Returns a box around it. */
    GeoBox box();

    /** Returns the circles or polygons that it is made of. */
    default List<? extends Area> parts() {
        return List.of(this);
    }

    /** Returns how many corners a test of a point may have to read. */
    int corners();

    /** Returns a few boxes that together cover it, and may be much smaller than the one around it. */
    default List<GeoBox> boxes() {
        return List.of(box());
    }

    /** Reads GeoJSON, WKT, or a polygon or circle of CAP, and returns null for anything else. */
    static @Nullable Area parse(String text) {
        String written = text.strip();
        if (written.startsWith("{")) {
            return GeoJson.read(written);
        }
        return !written.isEmpty() && (Character.isLetter(written.charAt(0)) || written.startsWith("<"))
                ? Wkt.read(written)
                : Coordinates.ofCap(written);
    }

    /** The points within a distance of a centre. */
    record Circle(double latitude, double longitude, double metres) implements Area {
        @Override
        public boolean holds(double north, double east) {
            return Globe.distance(latitude, longitude, north, east) <= metres;
        }

        @Override
        public GeoBox box() {
            return new GeoBox(latitude, latitude, longitude, longitude).widened(metres);
        }

        @Override
        public int corners() {
            return 1;
        }
    }

    /** The edge of a hole belongs to the polygon. */
    record Polygon(Ring shell, List<Ring> holes) implements Area {
        @Override
        public boolean holds(double latitude, double longitude) {
            boolean holds = shell.sideOf(latitude, longitude) != Ring.Side.OUTSIDE;
            for (int i = 0; holds && i < holes.size(); i++) {
                holds = holes.get(i).sideOf(latitude, longitude) != Ring.Side.INSIDE;
            }
            return holds;
        }

        @Override
        public int corners() {
            return shell.corners() + holes.stream().mapToInt(Ring::corners).sum();
        }

        @Override
        public GeoBox box() {
            return shell.box();
        }
    }

    /** Two or more polygons, which may overlap. */
    record Union(List<Polygon> parts, GeoBox box) implements Area {
        /** Each box is a row of the index. */
        private static final int MOST_BOXES = 16;

        @Override
        public boolean holds(double latitude, double longitude) {
            return parts.stream().anyMatch(part -> part.holds(latitude, longitude));
        }

        @Override
        public int corners() {
            return parts.stream().mapToInt(Polygon::corners).sum();
        }

        @Override
        public List<GeoBox> boxes() {
            return parts.size() > MOST_BOXES
                    ? List.of(box)
                    : parts.stream().map(Polygon::box).toList();
        }
    }
}
