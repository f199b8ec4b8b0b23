package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.condition.Operand.Operation;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.geo.Area;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.variables.Datum;
import java.util.ArrayList;
import java.util.List;

/** Parses the arguments of {@code inside(lat, lon, area)}. A constant area is read here, once. */
final class Inside {
    private static final String NO_AREA =
            "the area is none of a GeoJSON or WKT polygon, which have the longitude first;"
                    + " a polygon 'lat,lon lat,lon ...'; and a circle 'lat,lon km'";

    private Inside() {}

    static Condition parse(Lexer lexer, OperandParser operands, int call) {
        Side latitude = operands.argument(operands.side(), call);
        lexer.expect(Token.COMMA, "',' and argument 2 of 3");
        Side longitude = operands.argument(operands.side(), call);
        lexer.expect(Token.COMMA, "',' and argument 3 of 3");
        int position = lexer.position();
        Side area = operands.argument(operands.side(), call);
        Datum parameter = area.given() ? operands.lastParameter() : null;
        List<Operand> areas = new ArrayList<>();
        if (parameter != null) {
            for (Object item : parameter.items()) {
                operands.repeat(latitude, position);
                operands.repeat(longitude, position);
                areas.add(fixed(item.toString(), lexer, position));
            }
        } else if (area.operand() instanceof Operand.Text text) {
            areas.add(fixed(text.text(), lexer, position));
        } else {
            if (area.reading() == Reading.NUMBER) {
                lexer.refuseIfNew(position, NO_AREA);
            }
            areas.add(area.operand());
        }
        return Condition.or(areas.stream()
                .map(each -> new Operand.Call(Operation.INSIDE, List.of(latitude.operand(), longitude.operand(), each)))
                .<Condition>map(test -> new Condition.Computed(test, ValueTest.Holds.VALUE))
                .toList());
    }

    private static Operand fixed(String text, Lexer lexer, int position) {
        Area area = Area.parse(text);
        if (area == null) {
            throw lexer.error(position, NO_AREA);
        }
        return new Operand.FixedArea(area);
    }
}
