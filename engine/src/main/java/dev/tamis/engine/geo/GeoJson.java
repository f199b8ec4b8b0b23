package dev.tamis.engine.geo;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.engine.geo.Polygons.Malformed;
import dev.tamis.engine.geo.Polygons.Nest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the polygons in a geometry, a feature, or a collection of either (RFC 7946). */
final class GeoJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final JsonParser json;
    private final Polygons polygons = new Polygons();

    private GeoJson(JsonParser json) {
        this.json = json;
    }

    /** Takes a text that starts with a brace, and returns null unless it is GeoJSON with a polygon in it. */
    static @Nullable Area read(String text) {
        try (JsonParser json = FACTORY.createParser(text)) {
            GeoJson reader = new GeoJson(json);
            json.nextToken();
            reader.objects(0);
            return json.nextToken() == null ? reader.polygons.union() : null;
        } catch (IOException | Malformed noArea) {
            return null;
        }
    }

    /** Takes an object, an array of them, or the null of a feature that has no place. */
    private void objects(int depth) throws IOException, Malformed {
        Polygons.require(depth < Polygons.MAX_DEPTH);
        if (json.isExpectedStartObjectToken()) {
            object(depth);
        } else if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                objects(depth + 1);
            }
        }
    }

    private void object(int depth) throws IOException, Malformed {
        String type = "";
        Nest coordinates = new Nest();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            switch (key) {
                case "type" -> type = json.getText();
                case "coordinates" -> coordinates = nest(0);
                case "geometry", "geometries", "features" -> objects(depth + 1);
                default -> {}
            }
            json.skipChildren();
        }
        polygons.add(type, coordinates);
    }

    private Nest nest(int depth) throws IOException, Malformed {
        Polygons.require(json.isExpectedStartArrayToken() && depth < Polygons.MAX_DEPTH);
        Nest nest = new Nest();
        for (JsonToken token = json.nextToken(); token != JsonToken.END_ARRAY; token = json.nextToken()) {
            if (token.isScalarValue()) {
                nest.numbers().add(Coordinates.number(json.getText()));
            } else {
                nest.members().add(nest(depth + 1));
            }
        }
        return nest;
    }
}
