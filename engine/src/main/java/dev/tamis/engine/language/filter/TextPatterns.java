package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.LikePattern;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Turns the text after {@code LIKE} or {@code MATCHES} into a test, or throws with the cause. */
final class TextPatterns {
    private TextPatterns() {}

    static ValueTest of(Token operator, String pattern, OptionalInt escape, ConditionLimits limits) {
        if (operator != Token.MATCHES) {
            return like(pattern, escape, operator == Token.ILIKE);
        }
        Checkpoints.pass();
        return new ValueTest.Regex(TextReading.TEXT, RegularExpression.compile(pattern, limits.nesting()));
    }

    /** Returns the simplest test that means the pattern: most patterns are a prefix, a suffix or a substring. */
    private static ValueTest like(String pattern, OptionalInt escape, boolean caseless) {
        TextReading reading = caseless ? TextReading.CASELESS : TextReading.TEXT;
        List<Integer> symbols = symbols(pattern, escape.orElse(-1), caseless);
        int from = !symbols.isEmpty() && symbols.get(0) == LikePattern.ANY_RUN ? 1 : 0;
        int to = symbols.size() > from && symbols.get(symbols.size() - 1) == LikePattern.ANY_RUN
                ? symbols.size() - 1
                : symbols.size();
        StringBuilder literal = new StringBuilder();
        for (int symbol : symbols.subList(from, to)) {
            if (symbol < 0) {
                return new ValueTest.Like(reading, new LikePattern(symbols));
            }
            literal.appendCodePoint(symbol);
        }
        if (to < symbols.size()) {
            return new ValueTest.Substring(reading, from == 0 ? Place.START : Place.ANYWHERE, literal.toString());
        }
        if (from > 0) {
            return new ValueTest.Substring(reading, Place.END, literal.toString());
        }
        // As an equality it would compare nodes where the schema has a hierarchy, and LIKE sees only text.
        return caseless
                ? new ValueTest.TextIn(reading, Set.of(literal.toString()))
                : new ValueTest.Like(reading, new LikePattern(symbols));
    }

    private static List<Integer> symbols(String pattern, int escape, boolean caseless) {
        List<Integer> symbols = new ArrayList<>();
        int[] written = pattern.codePoints().toArray();
        for (int i = 0; i < written.length; i++) {
            int c = written[i];
            if (c == escape) {
                if (++i == written.length || (written[i] != '%' && written[i] != '_' && written[i] != escape)) {
                    throw new IllegalArgumentException("the escape character must be followed by %, _ or itself");
                }
                symbols.add(caseless ? Texts.caseless(written[i]) : written[i]);
            } else if (c != '%') {
                symbols.add(c == '_' ? LikePattern.ANY_ONE : caseless ? Texts.caseless(c) : c);
            } else if (symbols.isEmpty() || symbols.get(symbols.size() - 1) != LikePattern.ANY_RUN) {
                symbols.add(LikePattern.ANY_RUN);
            }
        }
        return symbols;
    }
}
