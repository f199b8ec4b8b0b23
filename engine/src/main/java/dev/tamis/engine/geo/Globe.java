package dev.tamis.engine.geo;

/** Distances on a sphere the size of the Earth. Angles are in degrees. */
public final class Globe {
    private static final double RADIUS = 6_371_008.8;
    /** Widens bounding boxes by about a metre, far more than rounding can move a point. */
    private static final double SLACK = 1e-5;

    private Globe() {}

    /** Returns metres by the haversine formula, or NaN if a point is not on the globe. */
    public static double distance(double latitude1, double longitude1, double latitude2, double longitude2) {
        if (!(Math.abs(latitude1) <= 90 && Math.abs(latitude2) <= 90)) {
            return Double.NaN;
        }
        double north = Math.sin(Math.toRadians(latitude2 - latitude1) / 2);
        double east = Math.sin(Math.toRadians(wrap(longitude2) - wrap(longitude1)) / 2);
        double haversine =
                north * north + Math.cos(Math.toRadians(latitude1)) * Math.cos(Math.toRadians(latitude2)) * east * east;
        return 2 * RADIUS * Math.asin(Math.min(1, Math.sqrt(haversine)));
    }

    /** Returns the same longitude, between -180 and 180. */
    public static double wrap(double longitude) {
        return Math.abs(longitude) <= 180 ? longitude : Math.IEEEremainder(longitude, 360);
    }

    /** Returns how far in latitude a point within that distance can lie. */
    public static double latitudeReach(double metres) {
        return Math.toDegrees(metres / RADIUS) + SLACK;
    }

    /** Returns how far in longitude a point within that distance of the latitude can lie: 180 near a pole. */
    public static double longitudeReach(double latitude, double metres) {
        double reach = latitudeReach(metres);
        if (Math.abs(latitude) + reach >= 89.9) {
            return 180;
        }
        return Math.toDegrees(Math.asin(Math.sin(Math.toRadians(reach)) / Math.cos(Math.toRadians(latitude))));
    }
}
