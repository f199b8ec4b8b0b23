package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import java.util.Map;
import java.util.function.Supplier;

/** Expressions that select nodes of {@link RandomDocuments}, and queries built on them. */
record RandomSelections(Dice dice, Supplier<String> values, boolean anyXPath) {
    static final Map<String, String> NAMESPACES = Map.of("p", "urn:p", "d", "urn:d");

    String selection() {
        String path = dice.oneOf("//", "//", "//", "/*/", "") + relative(2);
        if (anyXPath && dice.oneIn(3)) {
            return dice.oneOf(
                            "count(%s)",
                            "(%s)[2]",
                            "%s ! name()",
                            "%s/string()",
                            "reverse(%s)",
                            "exists(%s)",
                            "(%s)/root()",
                            "innermost(%s)",
                            "%s ! position()",
                            "deep-equal(%s, //b)",
                            "%s ! has-children()",
                            "%s ! path()",
                            "(%s, //c)",
                            "%s ! lang('ab')",
                            "for $v in %s return count($v/*)",
                            "every $v in %s satisfies $v/@x",
                            "[%s]?*",
                            "map:get(map {'k': %s}, 'k')/..",
                            "data(array {%s})",
                            "sort(%s)/name()",
                            "distinct-values(%s)")
                    .formatted(path);
        }
        // Within a union, the lenient oracle counts a range of positions across the document, not among siblings.
        return dice.oneIn(8) ? (path + " | //" + relative(1)).replace(" and position() < 3", "") : path;
    }

    String query() {
        String one = "$v/" + relative(1);
        String other = "$v/" + relative(0);
        String loop = "for $v in //" + step(1) + " ";
        return dice.oneOf(
                loop + "where " + one + " return <r n='{" + other + "}'>{$v/b}</r>",
                loop + "let $w := " + one + " return element r {count($w), $w/text()}",
                loop + "stable order by string((" + one + ")[1]) return name($v)",
                loop + "let $w := " + one + " group by $k := name($v) order by $k return <r>{data($w), count($v)}</r>",
                loop + "count $n return if (" + one + ") then $n else " + other,
                loop + "for $w at $i in //c where " + other + " = $w/@x and $v << $w return $i",
                loop + "return typeswitch (" + one
                        + ") case $e as element()+ return $e/@x case text() return 1 default return 0",
                loop + "return switch (name($v)) case 'a' return " + one + " default return text {" + other + "}",
                loop + "return <r>{$v/*}</r>/" + relative(0),
                loop + "return try { exactly-one(" + one + ") } catch * { 0 }",
                "declare function local:f($v) { " + one + " }; " + loop + "return local:f($v/*)",
                "declare function local:f($v) { " + other + ", $v/b ! local:f(.) }; local:f(/*)",
                "declare variable $v := //" + step(1) + "; document { (" + one + ") ! string() }");
    }

    private String relative(int depth) {
        String rest = dice.oneIn(2) ? dice.oneOf("/", "//") + step(depth) : "";
        return step(depth) + rest + (dice.oneIn(3) ? leaf() : "");
    }

    private String leaf() {
        return dice.oneOf(
                "/@x",
                "//@*",
                "/@p:x",
                "/text()",
                "//text()",
                "//text()[2]",
                "/text()[last()]",
                "/(@x | @*)",
                "/@*[. = " + text() + "]",
                "/text()[. != " + text() + "]",
                "/self::b");
    }

    private String step(int depth) {
        StringBuilder step = new StringBuilder(
                anyXPath && dice.oneIn(4)
                        ? dice.oneOf(
                                "..",
                                "ancestor::b",
                                "ancestor-or-self::*",
                                "following-sibling::*",
                                "preceding-sibling::node()",
                                "node()",
                                "comment()",
                                "processing-instruction()",
                                "(* except b)",
                                "descendant-or-self::b",
                                "preceding::text()",
                                "following::c",
                                "parent::a",
                                "descendant::node()",
                                "self::*")
                        : dice.oneOf(
                                "a",
                                "a",
                                "b",
                                "b",
                                "c",
                                "*",
                                "*",
                                "*:b",
                                "p:*",
                                "d:a",
                                "descendant::b",
                                "(b | *)",
                                "(a | c/b)"));
        while (depth > 0 && dice.oneIn(2) && step.length() < 60) {
            step.append('[')
                    .append(dice.oneIn(3) ? position() : test(depth - 1))
                    .append(']');
        }
        return step.toString();
    }

    private String position() {
        return dice.oneOf(
                "1",
                "2",
                "last()",
                "last() - 1",
                "position() < last()",
                "position() >= last() - 1",
                "position() > 1",
                "position() > 1 and position() < 3",
                anyXPath ? "b/count(*)" : "3");
    }

    private String test(int depth) {
        String path = dice.oneOf("", "", ".//") + relative(depth);
        String one = dice.oneOf(".", ".", "@x", "@*:x", "b", "c/@y", "text()", ".//c", "a//b");
        return switch (dice.below(depth == 0 ? 9 : 11)) {
            case 0, 1 -> path;
            case 2 -> "not(" + path + ")";
            case 3, 4 -> dice.oneOf(path, one, one) + dice.oneOf(" = ", " = ", " != ", " < ") + text();
            case 5 -> dice.oneOf(path, one) + dice.oneOf(" = 1", " > 1", " != 2");
            case 6 ->
                dice.oneOf("contains(", "starts-with(", "ends-with(") + one + ", " + dice.oneOf(text(), "'12'", "'b'")
                        + ")";
            case 7 -> "normalize-space(" + one + ")";
            case 8 -> "count(" + dice.oneOf("*", "b", "*[@x]") + ")" + dice.oneOf(" = ", " > ", " < ") + dice.below(3);
            default -> dice.oneOf("(", "not(") + test(depth - 1) + dice.oneOf(" and ", " or ") + test(depth - 1) + ")";
        };
    }

    private String text() {
        return "'" + values.get().replace("'", "''") + "'";
    }
}
