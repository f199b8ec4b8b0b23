package dev.tamis.engine.property;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.geo.Globe;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.read.Payload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Areas of every size come and go, and the engine finds just those that hold a point when each is asked in turn. */
class FencesTest {
    private static final List<Point> SPOTS =
            List.of(new Point(0, 0), new Point(45, 90), new Point(-17, 180), new Point(89.5, -30));

    private final List<Point> corners = new ArrayList<>();
    private final List<String> written = new ArrayList<>();
    private Dice dice;

    private record Point(double lat, double lon) {}

    private record Fence(String filter, Predicate<Point> holds) {}

    static Stream<Arguments> runs() {
        return Seeds.stream(1)
                .flatMap(seed -> Stream.of(Variant.DEFAULT, Variant.RESTLESS_ANCHORS, Variant.NO_TEXTS_OR_CELLS)
                        .map(variant -> Arguments.of(seed, variant)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void agreesWithALoop(long seed, Variant variant) {
        dice = new Dice(seed);
        Engine<Integer> engine = new Engine<>(variant.settings());
        Map<Integer, Fence> fences = new HashMap<>();
        int matches = 0;
        for (int step = 0; step < 3_000; step++) {
            int key = dice.below(500);
            if (dice.oneIn(step < 2_000 ? 5 : 1)) {
                fences.remove(key);
                engine.change(changes -> changes.remove(key));
            } else {
                Fence fence = combined();
                fences.put(key, fence);
                put(engine, key, fence.filter);
            }
            if (step % 4 == 0) {
                Point point = corners.isEmpty() || dice.oneIn(2) ? near(dice.pick(SPOTS), scale()) : dice.pick(corners);
                List<Integer> found = match(engine, "{\"on\":1,\"lat\":%s,\"lon\":%s}".formatted(point.lat, point.lon));
                assertThat(found)
                        .as("%s", point)
                        .isEqualTo(fences.keySet().stream()
                                .filter(each -> fences.get(each).holds.test(point))
                                .sorted()
                                .toList());
                matches += found.size();
            }
        }
        assertThat(matches).isGreaterThan(3_000);
        engine.change(changes -> fences.keySet().forEach(changes::remove));
        assertThat(engine.figures().terms() + engine.figures().facets()).isZero();
    }

    @Test
    void aPointIsOneNumberForEachPath() {
        Engine<Integer> engine = new Engine<>(Variant.DEFAULT.settings());
        put(engine, 0, "inside(at.lat, at.lon, 'POLYGON((0 0, 2 0, 2 2, 0 2))')");

        assertThat(engine.figures().residuals()).isZero();
        assertThat(Stream.of(
                        "{'at':{'lat':1,'lon':361}}",
                        "{'at':[{'lat':['1']},{'lon':[1,null,{}]}]}",
                        "<m><at><lat> 1 </lat><lon>1</lon></at></m>"))
                .allMatch(message -> match(engine, message.replace('\'', '"')).size() == 1);
        assertThat(Stream.of(
                        "{'at':{'lat':[1,1],'lon':1}}",
                        "{'at':{'lat':1,'lon':[1,'x']}}",
                        "{'at':{'lat':'x','lon':1}}",
                        "{'at':{'lat':1,'lon':1e999}}",
                        "{'at':{'lon':1}}"))
                .allMatch(message -> match(engine, message.replace('\'', '"')).isEmpty());
    }

    @Test
    void besideAnotherTestOnlyAFewOverlappingAreasAreTerms() {
        Engine<Integer> engine = new Engine<>(Variant.DEFAULT.settings());
        for (int i = 0; i < 100; i++) {
            put(engine, i, "van = %d AND distance(lat, lon, 50, 8) < %d".formatted(i, 1_000 + i));
        }

        assertThat(engine.figures().residuals()).isEqualTo(100 - 16);
    }

    private Fence combined() {
        Fence one = fence();
        Fence other = fence();
        return switch (dice.below(10)) {
            case 0 -> new Fence(one.filter + " OR " + other.filter, one.holds.or(other.holds));
            case 1 -> new Fence(one.filter + " AND " + other.filter, one.holds.and(other.holds));
            case 2 -> new Fence(one.filter + " AND NOT " + other.filter, one.holds.and(other.holds.negate()));
            case 3, 4 -> new Fence("on = 1 AND " + one.filter, one.holds);
            default -> one;
        };
    }

    private Fence fence() {
        double scale = scale();
        Point centre = near(dice.pick(SPOTS), scale);
        if (dice.oneIn(3)) {
            Point edge = near(centre, scale);
            corners.add(edge);
            double metres = Globe.distance(edge.lat, edge.lon, centre.lat, centre.lon);
            if (dice.oneIn(4)) {
                // Half a metre off the edge, so that no rounding decides.
                double most = Math.floor(metres) + 1.5;
                return new Fence(
                        dice.oneOf("%s / 1000 < %s", "0.001 * %s < %s", "%s * 0.01 / 10 <= %s")
                                .formatted(
                                        "distance(lat, lon, %s, %s)".formatted(centre.lat, centre.lon), most / 1_000),
                        point -> Globe.distance(point.lat, point.lon, centre.lat, centre.lon) < most);
            }
            boolean closed = dice.oneIn(2);
            return new Fence(
                    "distance(lat, lon, %s, %s) %s %s".formatted(centre.lat, centre.lon, closed ? "<=" : "<", metres),
                    point -> Double.compare(Globe.distance(point.lat, point.lon, centre.lat, centre.lon), metres)
                            < (closed ? 1 : 0));
        }
        String text = !written.isEmpty() && dice.oneIn(8)
                ? dice.pick(written)
                : "MULTIPOLYGON(" + dice.joined(1, dice.oneIn(9) ? 20 : 1, ",", () -> polygon(centre, scale)) + ")";
        written.add(text);
        Area area = Area.parse(text);
        return new Fence("inside(lat, lon, '" + text + "')", point -> area.holds(point.lat, point.lon));
    }

    private String polygon(Point centre, double scale) {
        return "(" + dice.joined(1, 2, ",", () -> "(" + dice.joined(3, 7, ",", () -> corner(centre, scale)) + ")")
                + ")";
    }

    private String corner(Point centre, double scale) {
        Point corner = near(centre, scale);
        corners.add(corner);
        return corner.lon + " " + corner.lat;
    }

    private double scale() {
        return dice.oneOf(1e-7, 1e-5, 1e-3, 0.02, 0.5, 5.0, 80.0);
    }

    private Point near(Point spot, double scale) {
        double lon = spot.lon + scale * dice.between(-64, 64) / 64;
        return new Point(
                Math.max(-90, Math.min(90, spot.lat + scale * dice.between(-64, 64) / 64)),
                dice.oneIn(2) ? lon : Globe.wrap(lon));
    }

    private static void put(Engine<Integer> engine, int key, String filter) {
        engine.change(changes -> changes.put(key, engine.compile(Definition.of(Language.FILTER, filter))));
    }

    private static List<Integer> match(Engine<Integer> engine, String message) {
        List<Integer> keys = new ArrayList<>();
        engine.match(Payload.of(message.getBytes(UTF_8))).forEach(keys::add);
        keys.sort(null);
        return keys;
    }
}
