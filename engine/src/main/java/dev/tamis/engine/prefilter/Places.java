package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.geo.GeoBox;
import dev.tamis.engine.terms.TermExtractor;
import java.util.ArrayList;
import java.util.List;

/** The ranges by which points and areas on the globe are indexed. */
public final class Places {
    private static final TermExtractor.Scale DEGREES = new TermExtractor.Quantity(NumberReading.DECIMAL);
    private static final TermExtractor.Scale LONGITUDE = new TermExtractor.Longitude();
    private static final TermExtractor.Scale LATITUDES = new TermExtractor.Extent(true);
    private static final TermExtractor.Scale LONGITUDES = new TermExtractor.Extent(false);

    private Places() {}

    /** Returns what a message has if the point at these paths lies in the box. */
    public static Prefilter pointIn(Path latitude, Path longitude, GeoBox box) {
        List<Prefilter> stretches = new ArrayList<>(2);
        for (GeoBox part : box.wrapped()) {
            boolean allRound = part.west() == -180 && part.east() == 180;
            stretches.add(
                    allRound ? Prefilter.TRUE : Prefilter.Range.around(longitude, LONGITUDE, part.west(), part.east()));
        }
        return Prefilter.all(
                List.of(Prefilter.Range.around(latitude, DEGREES, box.south(), box.north()), Prefilter.any(stretches)));
    }

    /** Returns what a message has if an area at the path holds some point of the box. */
    public static Prefilter areaTouching(Path area, GeoBox box) {
        List<Prefilter> stretches = new ArrayList<>(2);
        box.wrapped()
                .forEach(part -> stretches.add(new Prefilter.Range(area, LONGITUDES, part.west(), part.east(), false)));
        return Prefilter.all(List.of(
                new Prefilter.Range(area, LATITUDES, box.south(), box.north(), false), Prefilter.any(stretches)));
    }
}
