package dev.tamis.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/** Jagged polygons of 0.5 to 8 km across, and points among them. The land that they lie on grows with the scale. */
public final class Fences implements Workload {
    private static final int CORNERS = 24;
    private static final double SOUTH = 35;
    private static final double WEST = -5;

    private final long seed;
    private final int size;

    /** The side of the land, in degrees. */
    private final double side;

    Fences(long seed, Scale scale) {
        this.seed = seed;
        size = scale.count(100_000);
        side = 4.1 * Math.sqrt(scale.universe());
    }

    @Override
    public Syntax syntax() {
        return Syntax.FILTER;
    }

    @Override
    public int size() {
        return size;
    }

    /** Returns a subscription's polygon as well-known text. */
    public String polygon(int number) {
        SplittableRandom random = Draws.SUBSCRIPTION.of(seed, number);
        double lat = SOUTH + random.nextDouble(side);
        double lon = WEST + random.nextDouble(side);
        double radius = 0.0025 * StrictMath.pow(16, random.nextDouble());
        String[] corners = new String[CORNERS];
        var ring = new StringJoiner(",", "POLYGON((", "))");
        for (int i = 0; i < CORNERS; i++) {
            double angle = 2 * Math.PI * i / CORNERS;
            double reach = radius * random.nextDouble(0.5, 1);
            corners[i] =
                    degrees(lon + reach * StrictMath.cos(angle)) + " " + degrees(lat + reach * StrictMath.sin(angle));
            ring.add(corners[i]);
        }
        return ring.add(corners[0]).toString();
    }

    @Override
    public String condition(int number) {
        return "inside(lat, lon, '" + polygon(number) + "')";
    }

    @Override
    public byte[] message(int number) {
        SplittableRandom random = Draws.MESSAGE.of(seed, number);
        return ("{\"id\":" + number + ",\"lat\":" + degrees(SOUTH + random.nextDouble(side)) + ",\"lon\":"
                        + degrees(WEST + random.nextDouble(side)) + "}")
                .getBytes(UTF_8);
    }

    private static String degrees(double exact) {
        return BigDecimal.valueOf(Math.round(exact * 1e7), 7).toPlainString();
    }
}
