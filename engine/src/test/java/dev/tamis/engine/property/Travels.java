package dev.tamis.engine.property;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Verdict;
import java.awt.geom.Path2D;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/** Points and areas around one place on the globe, with an oracle of plain geometry that knows nothing of boxes. */
final class Travels {
    private static final double EARTH_RADIUS = 6_371_008.8;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Dice dice;
    private final double north;
    private final double east;
    private final Map<Object, Shape> shapes = new HashMap<>();
    private final Map<Message, Report> reports = new HashMap<>();

    private interface Shape {
        boolean holds(double latitude, double longitude);
    }

    private record Report(double latitude, double longitude, List<Object> areas) {}

    private Travels(Dice dice, double north, double east) {
        this.dice = dice;
        this.north = north;
        this.east = east;
    }

    static ContextSource around(Dice dice, double north, double east) {
        Travels travels = new Travels(dice, north, east);
        return new ContextSource(travels::subscription, travels::message, travels::move);
    }

    private Subscription subscription() {
        int metres = dice.between(1, 60_000);
        double latitude = latitude();
        double longitude = longitude();
        Object zone = area();
        return switch (dice.below(7)) {
            case 0 -> of("distance(lat, lon, $lat, $lon) < " + metres, (at, own) -> distance(at, own) < metres);
            case 1 ->
                of("distance($lat, $lon, lat, lon) <= $reach", (at, own) -> distance(at, own) <= number(own, "reach"));
            case 2 ->
                of(
                        "distance(lat, lon, $lat, $lon) BETWEEN 9000 AND 40000",
                        (at, own) -> Math.abs(distance(at, own) - 24_500) <= 15_500);
            case 3 ->
                of("inside($lat, $lon, area)", (at, own) -> inside(number(own, "lat"), number(own, "lon"), at.areas()));
            case 4 ->
                of(
                        "inside(lat, lon, $zones)",
                        (at, own) ->
                                inside(at.latitude(), at.longitude(), (List<?>) own.getOrDefault("zones", List.of())));
            case 5 ->
                of(
                        "inside(lat, lon, '" + text(zone) + "')",
                        (at, own) -> inside(at.latitude(), at.longitude(), List.of(zone)));
            default ->
                of(
                        "inside(" + latitude + ", " + longitude + ", area)",
                        (at, own) -> inside(latitude, longitude, at.areas()));
        };
    }

    private Subscription of(String filter, BiPredicate<Report, Map<String, Object>> oracle) {
        return new Subscription(
                Definition.of(Language.FILTER, filter),
                (message, context) -> Verdict.of(oracle.test(reports.get(message), context)));
    }

    private Message message() {
        Report report = new Report(latitude(), longitude(), dice.several(0, 2, this::area));
        String areas = report.areas().stream().map(area -> "," + json(area)).collect(Collectors.joining());
        Message message = new Message("{\"lat\":%s,\"lon\":%s,\"area\":[\"none\"%s]}"
                .formatted(report.latitude(), report.longitude(), areas));
        reports.put(message, report);
        return message;
    }

    private Map<String, Object> move(Map<String, Object> own) {
        if (dice.oneIn(6)) {
            return Map.of("zones", dice.several(0, 2, this::area), "reach", BigDecimal.valueOf(dice.below(50_000)));
        }
        boolean steps = own.containsKey("lat") && !dice.oneIn(10);
        return Map.of(
                "lat", BigDecimal.valueOf(steps ? Math.min(90, number(own, "lat") + offset(0.03)) : latitude()),
                "lon", BigDecimal.valueOf(steps ? wrapped(number(own, "lon") + offset(0.03)) : longitude()));
    }

    /** Gives text in one of the formats, or GeoJSON as a map. */
    private Object area() {
        if (dice.oneIn(2)) {
            return capArea();
        }
        List<List<List<double[]>>> polygons = dice.several(1, 3, () -> dice.several(1, 3, this::ring));
        Object area = dice.oneIn(3) ? wkt(polygons) : dice.oneIn(4) ? json(geoJson(polygons)) : geoJson(polygons);
        shapes.put(
                area,
                (y, x) -> polygons.stream()
                        .anyMatch(rings -> encloses(rings.get(0), y, x)
                                && rings.stream().skip(1).noneMatch(hole -> encloses(hole, y, x))));
        return area;
    }

    /** Its longitudes run on past 180, so that its winding plays no part. */
    private List<double[]> ring() {
        return dice.several(3, 5, () -> new double[] {latitude(), east + offset(0.5)});
    }

    private static String wkt(List<List<List<double[]>>> polygons) {
        Collector<CharSequence, ?, String> listed = Collectors.joining(", ", "(", ")");
        return "MULTIPOLYGON "
                + polygons.stream()
                        .map(rings -> rings.stream()
                                .map(ring -> ring.stream()
                                        .map(at -> at[1] + " " + at[0])
                                        .collect(listed))
                                .collect(listed))
                        .collect(listed);
    }

    private Object geoJson(List<List<List<double[]>>> polygons) {
        List<?> coordinates = polygons.stream()
                .map(rings -> rings.stream()
                        .map(ring ->
                                ring.stream().map(at -> List.of(at[1], at[0])).toList())
                        .toList())
                .toList();
        Object geometry = polygons.size() == 1
                ? Map.of("type", "Polygon", "coordinates", coordinates.get(0))
                : Map.of("type", "MultiPolygon", "coordinates", coordinates);
        return dice.oneIn(2)
                ? geometry
                : Map.of("type", "Feature", "properties", Map.of("type", "x"), "geometry", geometry);
    }

    private static String text(Object area) {
        return area instanceof String text ? text : json(area);
    }

    private static String json(Object area) {
        return JSON.valueToTree(area).toString();
    }

    private boolean encloses(List<double[]> corners, double latitude, double longitude) {
        Path2D.Double ring = new Path2D.Double(Path2D.WIND_EVEN_ODD);
        ring.moveTo(wrapped(corners.get(0)[1] - east), corners.get(0)[0]);
        corners.forEach(corner -> ring.lineTo(wrapped(corner[1] - east), corner[0]));
        return ring.contains(wrapped(longitude - east), latitude);
    }

    private String capArea() {
        if (dice.oneIn(3)) {
            double latitude = latitude();
            double longitude = longitude();
            int kilometres = dice.between(1, 60);
            String circle = latitude + "," + longitude + " " + kilometres;
            shapes.put(circle, (y, x) -> distance(y, x, latitude, longitude) <= 1_000.0 * kilometres);
            return circle;
        }
        List<double[]> corners = dice.several(3, 6, () -> new double[] {latitude(), longitude()});
        String polygon =
                corners.stream().map(corner -> corner[0] + "," + corner[1]).collect(Collectors.joining(" "));
        shapes.put(polygon, (y, x) -> encloses(corners, y, x));
        return polygon;
    }

    private boolean inside(double latitude, double longitude, List<?> areas) {
        return areas.stream().anyMatch(area -> shapes.get(area).holds(latitude, longitude));
    }

    private double latitude() {
        return north + offset(0.5);
    }

    private double longitude() {
        return wrapped(east + offset(0.5));
    }

    private double offset(double most) {
        return most * dice.between(-999_999_937, 999_999_937) / 999_999_937;
    }

    private static double wrapped(double longitude) {
        return Math.IEEEremainder(longitude, 360);
    }

    private static double number(Map<String, Object> own, String name) {
        return own.get(name) instanceof BigDecimal number ? number.doubleValue() : Double.NaN;
    }

    private static double distance(Report report, Map<String, Object> own) {
        return distance(report.latitude(), report.longitude(), number(own, "lat"), number(own, "lon"));
    }

    /** By the spherical law of cosines, which the engine does not use. */
    private static double distance(double north1, double east1, double north2, double east2) {
        double one = Math.toRadians(north1);
        double other = Math.toRadians(north2);
        return EARTH_RADIUS
                * Math.acos(Math.sin(one) * Math.sin(other)
                        + Math.cos(one) * Math.cos(other) * Math.cos(Math.toRadians(east1 - east2)));
    }
}
