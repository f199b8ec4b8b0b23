package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import java.math.BigDecimal;
import java.util.List;

/** Single tests of what XPath's functions make of a few nodes, over values at the edges of each type. */
final class RandomComputations {
    private static final List<String> NUMBERS = List.of(
            "1",
            "2",
            "9",
            " 10 ",
            "2.5",
            "-2.5",
            "0",
            "-0",
            "+7",
            "1.",
            ".5",
            "0.1",
            "0.3",
            "1e1",
            "NaN",
            "INF",
            "-INF",
            "16777217",
            "9.00000000000000000001",
            "3000000000",
            "1e400");
    private static final List<String> TIMES = List.of(
            "2026-01-31",
            "2026-01-30",
            " 2026-02-01Z",
            "2026-02-01+13:00",
            "2026-01-30-14:00",
            "2026-02-30",
            "0000-01-01",
            "12026-01-01",
            "-0044-03-15",
            "2026-01-31+14:01",
            "2026-01-31T12:00:00.5-00:60",
            "2026-01-31T12:00:00.",
            "12:00:00.25Z",
            "2026-01-31T12:00:00",
            "2026-01-31T11:00:00.000000001Z",
            "2026-01-31T13:30:00+01:30",
            "2026-01-30T24:00:00",
            "2026-1-31",
            "12:00:00",
            "00:30:00+01:00",
            "PT1H",
            "-P1DT1.5S");
    private static final List<String> TEXTS = List.of(
            "", " ", "ab", "AB", " a  b ", "a,b", "a-1", "true", "a\nb", "straße", "İı", "\u212Aſ", "ΟΔΟΣ", "Ёж", "😀a",
            "٣", "a_§");

    private final Dice dice;

    /** Whether a side may be {@code $v}. */
    private final boolean withVariable;

    RandomComputations(Dice dice, boolean withVariable) {
        this.dice = dice;
        this.withVariable = withVariable;
    }

    /** Each kind of value has a name of its own, and now and then strays under another. */
    Message message() {
        return new Message("<r>"
                + dice.joined(
                        1,
                        dice.oneIn(3) ? 2 : 1,
                        "",
                        () -> "<e k='" + value(TEXTS) + "'>"
                                + children("n", NUMBERS) + children("m", NUMBERS) + children("d", TIMES)
                                + children("t", TEXTS)
                                + "</e>")
                + "</r>");
    }

    Object variable() {
        return dice.oneIn(6) ? dice.several(0, 2, this::item) : item();
    }

    /** Returns a test whose context is an {@code e}. */
    String test() {
        return switch (dice.below(17)) {
            case 0, 1, 2, 3 -> compared(number(2), dice.oneIn(5) ? number(1) : numeral());
            case 4, 5 -> compared(text(2), dice.oneIn(6) ? text(1) : string());
            case 6, 7 -> times();
            case 8, 9 -> dice.oneOf("contains(", "starts-with(", "ends-with(") + text(2) + ", " + string() + ")";
            case 10, 11 ->
                "matches(" + text(1) + ", " + pattern() + dice.oneOf("", ", 'i'", ", 'i'", ", 's'", ", 'qi'") + ")";
            case 12 ->
                nodes("n") + " castable as "
                        + dice.oneOf("xs:decimal", "xs:integer", "xs:double", "xs:boolean", "xs:int");
            case 13 ->
                dice.oneOf(
                        "boolean(" + number(1) + ")",
                        "boolean(" + text(1) + ")",
                        "d castable as xs:date",
                        "d castable as xs:dateTime",
                        "t = true()",
                        withVariable
                                ? dice.oneOf("boolean($v)", "exists($v)", "$v = true()", "count($v) = 2")
                                : "xs:boolean(n)");
            case 15 -> compared(nodes("n"), nodes("m") + dice.oneOf(" + ", " - ") + numeral());
            case 14 ->
                compared(
                        dice.oneOf("n", "t", "n/number()", "t ! upper-case(.)", "tokenize(t)", "tokenize(t, ',')"),
                        dice.oneOf(numeral(), string(), number(1), "(1, 2.5e0)", "('ab', 1)", "('a', 'b')"));
            default ->
                dice.oneOf(
                        dice.oneOf("some", "every") + " $x in n satisfies "
                                + compared(dice.oneOf("$x", "xs:decimal($x)"), numeral()),
                        "some $x in " + (withVariable ? "$v" : "('a', 'B')") + " satisfies contains(t, $x)",
                        dice.oneOf("some", "every") + " $x in (1, 2) satisfies n = $x",
                        "let $x := " + number(1) + " return " + compared("$x", numeral()),
                        "if (t = 'ab') then " + compared("n", numeral()) + " else " + dice.oneOf("()", "false()", "m"));
        };
    }

    private String compared(String left, String right) {
        String operator =
                dice.oneOf(" = ", " != ", " < ", " <= ", " > ", " > ", " >= ", " eq ", " ne ", " gt ", " le ");
        return dice.oneIn(6) ? right + operator + left : left + operator + right;
    }

    private String number(int depth) {
        String nodes = nodes(dice.oneOf("n", "n", "m"));
        return switch (dice.below(depth == 0 ? 4 : 8)) {
            case 0, 1 ->
                dice.oneOf("xs:decimal", "xs:decimal", "xs:double", "number", "xs:integer", "xs:float", "xs:int") + "("
                        + nodes + ")";
            case 2 ->
                dice.oneOf(
                                "sum(%s)",
                                "count(%s)",
                                "avg(%s)",
                                "min(%s)",
                                "max(%s)",
                                "sum(%s/xs:decimal(.))",
                                "sum(%s/(. * 2))")
                        .formatted(nodes);
            case 3 ->
                dice.oneOf(
                        nodes + " cast as xs:decimal",
                        nodes + " cast as xs:double?",
                        "string-length(" + text(0) + ")",
                        "-" + nodes);
            case 4 -> dice.oneOf("abs", "round", "floor", "ceiling") + "(" + dice.oneOf(nodes, number(depth - 1)) + ")";
            default ->
                "(" + dice.oneOf(nodes, number(depth - 1)) + dice.oneOf(" + ", " - ", " * ", " div ", " mod ")
                        + dice.oneOf(numeral(), numeral(), number(depth - 1)) + ")";
        };
    }

    private String text(int depth) {
        if (depth == 0 || dice.oneIn(4)) {
            return dice.oneIn(4) ? "@k" : nodes("t");
        }
        return dice.oneOf(
                        "lower-case(%s)",
                        "upper-case(%s)",
                        "normalize-space(%s)",
                        "string(%s)",
                        "xs:string(%s)",
                        "substring(%s, 2)",
                        "substring(%s, 0, 3)",
                        "substring(%s, 1.5)",
                        "substring-before(%s, 'b')",
                        "substring-after(%s, '')",
                        "translate(%s, 'ab😀a', 'X😀')",
                        "concat(%s, '-', n)",
                        "(%s || 'b')")
                .formatted(text(depth - 1));
    }

    private String times() {
        String type = dice.oneOf("xs:date", "xs:date", "xs:dateTime", "xs:dateTime", "xs:time", "xs:dayTimeDuration");
        String bound = type + "(" + (withVariable && dice.oneIn(2) ? "$v" : "'" + dice.pick(TIMES) + "'") + ")";
        if (dice.oneIn(3)) {
            bound = dice.oneOf(bound, "current-date()", "current-dateTime()")
                    + dice.oneOf("", " - xs:dayTimeDuration('P1D')", " + xs:dayTimeDuration('-PT1H')");
        }
        return compared(dice.oneIn(4) ? "d" : type + "(" + nodes("d") + ")", bound);
    }

    private String pattern() {
        if (withVariable && dice.oneIn(3)) {
            return "$v";
        }
        // Saxon wrongly finds no "x*^" in a text that starts with x, so the anchor stands first.
        return (dice.oneIn(8) ? "'^" : "'")
                + dice.joined(
                        1,
                        3,
                        "",
                        () -> dice.oneOf(
                                        "a", "B", "k", "s", "i", "σ", "ё", "ß", "$", ".", "|", " ", "-", "\\d", "\\D",
                                        "\\w", "\\W", "\\s", "\\S", "[a-c]", "[^A-Z]", "[^\\d,]", "[\\w-]", "(a|b)",
                                        "(?:ab)", "\\.", "\\p{L}", "]")
                                + (dice.oneIn(4) ? dice.oneOf("*", "+", "?", "{2}", "{0,1}", "+?", "{2,}") : ""))
                + "'";
    }

    private String nodes(String name) {
        return name + (dice.oneIn(6) ? dice.oneOf("[1]", "[last()]", "[. != '1']", "[. > 0]", "/text()") : "");
    }

    private String numeral() {
        if (withVariable && dice.oneIn(2)) {
            return dice.oneOf("$v", "$v", "$v", "xs:decimal($v)", "number($v)", "($v * 2)");
        }
        return dice.oneOf(
                "0", "1", "2", "3", "9", "10", "2.5", "-2.5", "0.1", "0.3", "1e1", "0e0", "16777216", "(1 + 1)");
    }

    private String string() {
        if (withVariable && dice.oneIn(2)) {
            return dice.oneOf("$v", "$v", "lower-case($v)", "string($v)");
        }
        return "'" + (dice.oneIn(2) ? dice.oneOf("a", "b", "B", "a b") : dice.pick(TEXTS)) + "'";
    }

    private Object item() {
        return switch (dice.below(8)) {
            case 0 -> dice.oneIn(2);
            case 1 -> dice.pick(TIMES);
            case 2 -> dice.oneOf("9", " 2.5", "a.", "^\\w+$", "(");
            case 3, 4 -> dice.pick(TEXTS);
            default -> new BigDecimal(dice.oneOf("0", "1", "2", "2.50", "9", "0.1", "1E+1"));
        };
    }

    private String children(String name, List<String> values) {
        return dice.joined(
                dice.oneIn(8) ? 0 : 1,
                dice.oneIn(6) ? 2 : 1,
                "",
                () -> "<" + name + ">" + value(values) + "</" + name + ">");
    }

    private String value(List<String> values) {
        return dice.pick(dice.oneIn(12) ? dice.oneOf(NUMBERS, TIMES, TEXTS) : values);
    }
}
