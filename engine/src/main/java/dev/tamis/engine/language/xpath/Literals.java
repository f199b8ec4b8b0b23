package dev.tamis.engine.language.xpath;

import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Parameterized;
import dev.tamis.engine.language.Substitution;
import dev.tamis.engine.variables.Datum;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses numbers and parameters, and on request notes where literals stand. */
final class Literals {
    private final Cursor in;
    private final ConditionLimits limits;
    private final Substitution params;
    private @Nullable Map<Integer, Parameterized.Literal> noted;

    Literals(Cursor in, Definition definition, ConditionLimits limits) {
        this.in = in;
        this.limits = limits;
        this.params = new Substitution(definition, limits);
    }

    Syntax numeral(int sign) {
        int start = in.offset();
        double value = sign * in.number(limits.numberLength());
        boolean floating = in.since(start).toLowerCase(Locale.ROOT).contains("e");
        return new Syntax.Numeral(floating ? value : value + 0.0, floating);
    }

    /** Takes a parameter if one is next, as the literal that it stands for. */
    @Nullable
    Syntax parameter(Predicate<String> hides) {
        int start = in.offset();
        in.take("$");
        String name = in.name();
        Datum parameter = hides.test(name) ? null : params.take(name, start);
        if (parameter == null) {
            in.backTo(start);
            return null;
        }
        in.skipBlanks();
        List<Syntax> items = parameter.values().stream().map(Literals::literal).toList();
        return items.size() == 1 ? items.get(0) : new Syntax.Sequence(items);
    }

    private static Syntax literal(Object value) {
        if (value instanceof BigDecimal number) {
            if (number.precision() > Cursor.EXACT_DIGITS || Math.abs(number.scale()) > Cursor.EXACT_DIGITS) {
                throw new BeyondSubset();
            }
            return new Syntax.Numeral(number.doubleValue(), false);
        }
        return value instanceof Boolean truth
                ? new Syntax.Call(truth ? Builtin.TRUE : Builtin.FALSE, List.of())
                : new Syntax.Text((String) value);
    }

    /** Returns a view of the literals that it will meet as the right side of a comparison, or as an argument. */
    Collection<Parameterized.Literal> startNoting() {
        noted = new TreeMap<>();
        return noted.values();
    }

    /** Takes an expression, and notes it if it is a literal or a parameter. */
    Syntax noted(Bindings bindings, Supplier<Syntax> parser) {
        int start = in.offset();
        boolean isToken = in.peek() != '(' && !in.atName() && (in.peek() != '$' || bindings.latest() == null);
        Syntax parsed = parser.get();
        if (noted != null && isToken) {
            Object value = parsed instanceof Syntax.Numeral number && !number.floating()
                    ? number.decimal()
                    : parsed instanceof Syntax.Text text ? text.value() : null;
            if (value != null) {
                noted.put(start, new Parameterized.Literal(start, in.offset(), value));
            }
        }
        return parsed;
    }
}
