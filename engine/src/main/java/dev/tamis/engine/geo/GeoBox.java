package dev.tamis.engine.geo;

import java.util.List;

/**
 * A stretch of latitudes and one of longitudes, in degrees. The longitudes may pass the date line, as from 178 to 182.
 */
public record GeoBox(double south, double north, double west, double east) {
    /** Returns a box with every point within that distance of this one, and about a metre more against rounding. */
    public GeoBox widened(double metres) {
        double tall = Globe.latitudeReach(metres);
        double wide = Globe.longitudeReach(Math.max(Math.abs(south), Math.abs(north)), metres);
        return new GeoBox(south - tall, north + tall, west - wide, east + wide);
    }

    GeoBox joined(GeoBox other) {
        return new GeoBox(
                Math.min(south, other.south),
                Math.max(north, other.north),
                Math.min(west, other.west),
                Math.max(east, other.east));
    }

    /** Returns its longitudes between -180 and 180: one box, or two where it lies across the date line. */
    public List<GeoBox> wrapped() {
        // Far from zero a double is too coarse to say where on the globe it falls.
        if (!(east - west < 360 && Math.abs(west) < 1e6)) {
            return List.of(new GeoBox(south, north, -180, 180));
        }
        double turns = 360 * Math.ceil((west - 180) / 360);
        GeoBox first = new GeoBox(south, north, west - turns, east - turns);
        return first.east < 180
                ? List.of(first)
                : List.of(new GeoBox(south, north, first.west, 180), new GeoBox(south, north, -180, first.east - 360));
    }
}
