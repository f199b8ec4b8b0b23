package dev.tamis.engine.screen;

import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.geo.Box;
import dev.tamis.engine.terms.Lens;
import java.util.ArrayList;
import java.util.List;

/** The ranges by which points and areas on the globe are indexed. */
public final class Places {
    private static final Lens.Scale DEGREES = new Lens.Quantity(NumberReading.DECIMAL);
    private static final Lens.Scale LONGITUDE = new Lens.Longitude();
    private static final Lens.Scale LATITUDES = new Lens.Extent(true);
    private static final Lens.Scale LONGITUDES = new Lens.Extent(false);

    private Places() {}

    /** Returns what a message has if the point at these paths lies in the box. */
    public static Screen pointIn(Path latitude, Path longitude, Box box) {
        List<Screen> stretches = new ArrayList<>(2);
        for (Box part : box.wrapped()) {
            boolean allRound = part.west() == -180 && part.east() == 180;
            stretches.add(allRound ? Screen.TRUE : Screen.Range.around(longitude, LONGITUDE, part.west(), part.east()));
        }
        return Screen.all(
                List.of(Screen.Range.around(latitude, DEGREES, box.south(), box.north()), Screen.any(stretches)));
    }

    /** Returns what a message has if an area at the path holds some point of the box. */
    public static Screen areaTouching(Path area, Box box) {
        List<Screen> stretches = new ArrayList<>(2);
        box.wrapped()
                .forEach(part -> stretches.add(new Screen.Range(area, LONGITUDES, part.west(), part.east(), false)));
        return Screen.all(
                List.of(new Screen.Range(area, LATITUDES, box.south(), box.north(), false), Screen.any(stretches)));
    }
}
