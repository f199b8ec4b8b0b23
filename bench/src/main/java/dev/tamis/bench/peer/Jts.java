package dev.tamis.bench.peer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.workloads.Fences;
import java.io.IOException;
import org.locationtech.jts.algorithm.locate.IndexedPointInAreaLocator;
import org.locationtech.jts.algorithm.locate.PointOnGeometryLocator;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** JTS's packed R-tree. It asks the locator that a prepared polygon would, which spares making a geometry of the point. */
final class Jts implements Contestant {
    private final JsonFactory json = new JsonFactory();
    private final STRtree tree = new STRtree();

    private record Fence(int key, PointOnGeometryLocator locator) {}

    Jts(Fences fences, int size) throws ParseException {
        var reader = new WKTReader();
        for (int i = 0; i < size; i++) {
            Geometry polygon = reader.read(fences.polygon(i));
            var locator = new IndexedPointInAreaLocator(polygon);
            // It builds its index of edges when first asked.
            locator.locate(polygon.getCoordinate());
            tree.insert(polygon.getEnvelopeInternal(), new Fence(i, locator));
        }
        tree.build();
    }

    @Override
    public void match(byte[] message, Sink sink) throws IOException {
        var point = new Coordinate();
        try (JsonParser parser = json.createParser(message)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                switch (name) {
                    case "lat" -> point.y = parser.getDoubleValue();
                    case "lon" -> point.x = parser.getDoubleValue();
                    default -> {}
                }
            }
        }
        tree.query(new Envelope(point), item -> {
            if (item instanceof Fence fence && fence.locator.locate(point) != Location.EXTERIOR) {
                sink.add(fence.key);
            }
        });
    }

    @Override
    public String description() {
        return "an STRtree of prepared polygons, which cannot change once it is built";
    }
}
