package dev.tamis.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.variables.Params;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
    private final Engine<String> engine = new Engine<>(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FILTER | t CONTAINS $w AND p < $max | {"w":["a","b"],"max":9} | (t CONTAINS 'a' OR t CONTAINS 'b') AND p < 9
            FILTER | lower(t) IN $w | {"w":["a","b"]} | lower(t) IN ('a', 'b')
            FILTER | p BETWEEN $v - 1 AND $v * 2 | {"v":5} | p BETWEEN 4 AND 10
            FILTER | distance(a, b, $y, $x) < $r | {"y":1.5,"x":2,"r":500} | distance(a, b, 1.5, 2) < 500
            FILTER | t NOT LIKE $p | {"p":"a%"} | t NOT LIKE 'a%'
            FILTER | t IS KIND OF $k | {"k":"Books"} | t IS KIND OF 'Books'
            FILTER | ($c IS NULL OR c = $c) AND $on AND p = 1 | {"c":null,"on":true} | p = 1
            FILTER | $c IS NULL OR c = $c | {"c":"x' OR TRUE"} | c = 'x'' OR TRUE'
            FILTER | t IN $none | {"none":[]} | FALSE
            XPATH | /a[@s = $s][b > $n] | {"s":["x","y"],"n":-2.5} | /a[@s = ('x', 'y')][b > -2.5]
            XPATH | /a/b[$n][starts-with(., $s)] | {"s":"x","n":2} | /a/b[2][starts-with(., 'x')]
            """)
    void compileToWhatLiteralsDo(Language language, String text, String params, String written) {
        assertThat(engine.admit(with(language, text, params)))
                .isEqualTo(engine.admit(Definition.of(language, written)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            for $b in //b where $b/@n > $v return string($b) | y
            for $v in //b where $v/@n = 1 return string($v) | x
            (//b[@n > $v]/string(), $own) | y context
            declare variable $v external; $v + 1 | 2
            declare variable $v as xs:integer external := 7; $v | 1
            declare variable $v := 7; $v | 7
            declare function local:f() { $v }; local:f() | 1
            """)
    void comeAfterTheVariablesOfAQueryAndBeforeTheContext(String query, String items) {
        engine.updateContext("default", Map.of("v", 100, "own", "context"));
        engine.change(changes -> changes.put("q", engine.admit(with(Language.XQUERY, query, "{\"v\":1}"))));
        Outcome<String> outcome = engine.match(Payload.of("<a><b n='1'>x</b><b n='2'>y</b></a>".getBytes(UTF_8)));
        assertThat(String.join(" ", outcome.results().get("q").texts())).isEqualTo(items);
    }

    @Test
    void stayTextInAResultThatNeedsNoSaxon() {
        Compiled query = engine.admit(
                with(Language.XQUERY, "for $b in //b[. = $s] return <r a='{$s}'>{$s}</r>", "{\"s\":\"<&amp;\"}"));
        engine.change(changes -> changes.put("q", query));
        assertThat(query.condition().toString()).contains("Native[");
        assertThat(engine.match(Payload.of("<b>&lt;&amp;amp;</b>".getBytes(UTF_8)))
                        .results()
                        .get("q")
                        .texts())
                .containsExactly("<r a=\"&lt;&amp;amp;\">&lt;&amp;amp;</r>");
    }

    @Test
    void anchorWhatSaxonEvaluates() {
        Definition xpath = with(Language.XPATH, "//a[@s = $s][../b > $n]", "{\"s\":[\"x\",\"y\"],\"n\":2}");
        Condition.And bound = (Condition.And) engine.admit(xpath).condition();
        Condition.And written =
                (Condition.And) engine.admit(Definition.of(Language.XPATH, "//a[@s = ('x', 'y')][../b > 2]"))
                        .condition();
        assertThat(bound.parts().get(0)).isEqualTo(written.parts().get(0));
        assertThat(engine.admit(xpath).readsContext()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FILTER | t MATCHES $p | {"p":["a","("]} | column 11: in the parameter, malformed regular expression
            FILTER | t CONTAINS $p | {"p":""} | in the parameter, the phrase is empty
            FILTER | t LIKE $p | {"p":5} | in the parameter, 5 is no text
            PATTERN | {"a":[1]} | {"p":5} | a pattern has no variables
            """)
    void areRefusedAsLiteralsAre(Language language, String text, String params, String reason) {
        assertThatThrownBy(() -> engine.admit(with(language, text, params))).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "FILTER, a = $p OR b = $p",
        "XPATH, /a = $p or /b = $p",
        "XPATH, sum(/a[. = $p][b = $p])",
        "XQUERY, ($p || $p)"
    })
    void countTowardsTheLengthWhereverTheyAreRead(Language language, String twice) {
        Engine<String> strict =
                new Engine<>(Settings.DEFAULT.withLimits(ReadLimits.DEFAULT, new ConditionLimits(100, 20, 20)));
        assertThat(strict.admit(with(language, twice, "{\"p\":\"" + "x".repeat(30) + "\"}"))
                        .readsContext())
                .isFalse();
        for (String params :
                List.of("{\"p\":\"" + "x".repeat(50) + "\"}", "{\"unread\":\"" + "x".repeat(100) + "\"}")) {
            assertThatThrownBy(() -> strict.admit(with(language, twice, params)))
                    .hasMessageContaining("longer than the limit of 100 characters");
        }
    }

    private static Definition with(Language language, String text, String params) {
        return Definition.of(language, text).withParams(Params.parse(params));
    }
}
