package dev.tamis.engine.geo;

import dev.tamis.engine.geo.Polygons.Malformed;
import dev.tamis.engine.geo.Polygons.Nest;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the polygons in well-known text.
 *
 * <pre>
 * text     = [system [";"]] geometry
 * geometry = type ["Z" | "M" | "ZM"] ("EMPTY" | "(" geometry {"," geometry} ")" | nest)
 * nest     = "EMPTY" | "(" nest {"," nest} ")" | number number {number}
 * </pre>
 */
final class Wkt {
    private static final Pattern TOKEN = Pattern.compile("\\G\\s*+([(),;]|[^\\s(),;]++)");
    private static final Pattern TYPE =
            Pattern.compile("((?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)Z?M?");

    /** WGS 84 as PostGIS and GeoSPARQL name it, and the European and American systems within two metres of it. */
    private static final Pattern IN_DEGREES = Pattern.compile("(?i)SRID=(?:4326|4258|4269)|<\\S*/CRS84>");

    private final Matcher tokens;
    private final Polygons polygons = new Polygons();

    /** Empty at the end. */
    private String token = "";

    private Wkt(String text) {
        tokens = TOKEN.matcher(text);
        advance();
    }

    /** Returns null unless the text is WKT with a polygon in it. */
    static @Nullable Area read(String text) {
        Wkt reader = new Wkt(text);
        try {
            if (IN_DEGREES.matcher(reader.token).matches()) {
                reader.advance();
                reader.accept(";");
            }
            reader.geometry(0);
            return reader.token.isEmpty() ? reader.polygons.union() : null;
        } catch (Malformed noArea) {
            return null;
        }
    }

    private void geometry(int depth) throws Malformed {
        Matcher type = TYPE.matcher(token.toUpperCase(Locale.ROOT));
        Polygons.require(type.matches() && depth < Polygons.MAX_DEPTH);
        advance();
        if (Stream.of("Z", "M", "ZM").anyMatch(token::equalsIgnoreCase)) {
            advance();
        }
        if (type.group(1).equals("GEOMETRYCOLLECTION") && accept("(")) {
            do {
                geometry(depth + 1);
            } while (accept(","));
            Polygons.require(accept(")"));
        } else {
            polygons.add(type.group(1), nest(0));
        }
    }

    private Nest nest(int depth) throws Malformed {
        Polygons.require(depth < Polygons.MAX_DEPTH);
        Nest nest = new Nest();
        if (accept("(")) {
            do {
                nest.members().add(nest(depth + 1));
            } while (accept(","));
            Polygons.require(accept(")"));
        } else if (!accept("EMPTY")) {
            for (double number = Coordinates.number(token); !Double.isNaN(number); number = Coordinates.number(token)) {
                nest.numbers().add(number);
                advance();
            }
            Polygons.require(!nest.numbers().isEmpty());
        }
        return nest;
    }

    private boolean accept(String expected) {
        boolean found = token.equalsIgnoreCase(expected);
        if (found) {
            advance();
        }
        return found;
    }

    private void advance() {
        token = tokens.find() ? tokens.group(1) : "";
    }
}
