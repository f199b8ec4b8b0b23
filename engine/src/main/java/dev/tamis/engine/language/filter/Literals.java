package dev.tamis.engine.language.filter;

import dev.tamis.engine.condition.Comparison.Reading;
import dev.tamis.engine.condition.Operand;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.filter.Fragment.Side;
import dev.tamis.engine.language.filter.Fragment.Span;
import dev.tamis.engine.value.Decimals;
import dev.tamis.engine.value.Times;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the literal that the lexer stands on. */
final class Literals {
    private static final Pattern INTERVAL = Pattern.compile(
            "\\s*([-+]?\\d+(?:\\.\\d+)?)\\s*(second|minute|hour|day|week)s?\\s*", Pattern.CASE_INSENSITIVE);
    private static final Map<String, Long> SECONDS =
            Map.of("second", 1L, "minute", 60L, "hour", 3_600L, "day", 86_400L, "week", 604_800L);

    private Literals() {}

    /** Takes a number, a text or a boolean. */
    static Side plain(Lexer lexer, ConditionLimits limits) {
        Side literal = switch (lexer.token()) {
            case NUMBER -> Side.of(number(lexer, lexer.text(), limits));
            case TEXT -> new Side(new Operand.Text(lexer.text()), Reading.TEXT);
            default -> Side.of(lexer.token() == Token.TRUE);
        };
        lexer.advance();
        return literal;
    }

    /** Takes a {@code TIMESTAMP} or an {@code INTERVAL}, with its text. */
    static Fragment temporal(Lexer lexer, ConditionLimits limits) {
        boolean timestamp = lexer.isWord("TIMESTAMP");
        lexer.advance();
        Fragment literal = timestamp ? timestamp(lexer) : interval(lexer, limits);
        lexer.advance();
        return literal;
    }

    private static Side timestamp(Lexer lexer) {
        BigDecimal millis = Times.parse(lexer.text());
        if (millis == null) {
            String flaw = Times.flaw(lexer.text());
            throw flaw == null
                    ? lexer.expected("a time such as '2026-01-31T12:00:00Z'")
                    : lexer.error(lexer.position(), "expected a time such as '2026-01-31T12:00:00Z': " + flaw);
        }
        return new Side(new Operand.Time(millis, false), Reading.TIME);
    }

    private static Span interval(Lexer lexer, ConditionLimits limits) {
        Matcher interval = INTERVAL.matcher(lexer.text());
        if (!interval.matches()) {
            throw lexer.expected("an interval such as '2 hours', in seconds, minutes, hours, days or weeks");
        }
        long seconds = Objects.requireNonNull(SECONDS.get(interval.group(2).toLowerCase(Locale.ROOT)));
        return new Span(number(lexer, interval.group(1), limits).multiply(BigDecimal.valueOf(seconds * 1_000)));
    }

    private static BigDecimal number(Lexer lexer, String text, ConditionLimits limits) {
        BigDecimal number = Decimals.parse(text, limits.numberLength());
        if (number == null) {
            throw lexer.error(
                    lexer.position(),
                    text.length() > limits.numberLength()
                            ? "the number is longer than the limit of %,d characters".formatted(limits.numberLength())
                            : "the number's exponent is beyond the limit of a billion");
        }
        return number;
    }
}
