package dev.tamis.engine.language.pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Cause;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternLanguageTest {
    @Test
    void theManualsExamplesHold() throws IOException {
        List<MatchResult> rows = Pattern.compile("\\| `(\\{.*)` \\| `(.*)` \\| `(.*)` \\|")
                .matcher(Files.readString(Path.of("../docs/pattern.md")))
                .results()
                .toList();

        assertThat(rows).hasSizeGreaterThan(15).allSatisfy(row -> {
            assertThat(explain(row.group(1), row.group(2)).matches())
                    .as(row.group())
                    .isTrue();
            assertThat(explain(row.group(1), row.group(3)).matches())
                    .as(row.group())
                    .isFalse();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ["a"]                                  |  1 | a pattern is a JSON object
            {"a":[1]} 2                            | 11 | more follows
            {"a":[1}                               |  8 | invalid JSON
            {}                                     |  1 | an empty object
            {"a":[1],"b":1}                        | 10 | put the value in [ ]
            {"a":[]}                               |  2 | an empty array
            {"a":[[1]]}                            |  7 | not an array
            {"a":[{"prefx":"x"}]}                  |  8 | unknown operator 'prefx'
            {"a":[{"prefix":"x","suffix":"y"}]}    |  7 | exactly one key
            {"a":[{"prefix":1}]}                   |  8 | 'prefix' takes a string
            {"a":[{"prefix":{"wildcard":"x"}}]}    | 18 | or 'equals-ignore-case'
            {"a":[{"wildcard":"a**"}]}             |  8 | two stars
            {"a":[{"wildcard":"a\\\\"}]}           |  8 | a backslash
            {"a":[{"numeric":[">","1"]}]}          | 23 | without quotes
            {"a":[{"numeric":["!=",1]}]}           | 19 | expected one of
            {"a":[{"numeric":["<",5,">",1]}]}      |  8 | > or >= first
            {"a":[{"numeric":[">",5,"<",5]}]}      | 29 | greater than the lower
            {"a":[1e9999999999]}                   |  7 | too large
            {"a":[{"cidr":"10.0.0.256/8"}]}        |  8 | takes a network
            {"a":[{"cidr":"1::2::3/8"}]}           |  8 | takes a network
            {"a":[{"cidr":"10.0.0.0/33"}]}         |  8 | only 32 bits
            {"a":[{"exists":"yes"}]}               |  8 | true or false
            {"a":[{"anything-but":["x",1]}]}       |  8 | one or more strings
            {"a":[{"anything-but":{"cidr":"x"}}]}  | 24 | goes with prefix
            {"a":[{"anything-but":{"prefix":""}}]} | 24 | an empty prefix
            {"$or":[{"a":[1]}]}                    |  2 | at least two
            {"$or":[{"a":[1]},2]}                  | 19 | an object of fields
            """)
    void aRefusalHasItsPlaceAndCause(String pattern, int column, String cause) {
        assertThatThrownBy(() -> explain(pattern, "{}"))
                .isInstanceOf(InvalidCondition.class)
                .hasMessageStartingWith("invalid pattern at column " + column + ":")
                .hasMessageContaining(cause);
    }

    @Test
    void growthIsBoundedAndSizeAloneIsNot() {
        String thousand = repeated(3, "\"k#\":{\"$or\":[" + "{\"a\":[1]},".repeat(9) + "{\"b\":[2]}]}");
        String optional = "\"k#\":[1,{\"exists\":false}]";

        assertThat(explain("{" + thousand + "}", "{\"k0.b\":2,\"k1.a\":1,\"k2.b\":2}")
                        .matches())
                .isTrue();
        assertThat(explain("{\"d\":{" + repeated(40, optional) + "}}", "{\"d\":{\"k7\":1}}")
                        .matches())
                .isTrue();
        assertThat(explain("{\"$or\":[" + repeated(5_000, "{\"a\":[#]}") + "]}", "{\"a\":4999}")
                        .matches())
                .isTrue();
        assertThatThrownBy(() -> explain("{" + repeated(40, "\"$or\":[{\"a#\":[1]},{\"b#\":[1]}]") + "}", "{}"))
                .hasMessageContaining("multiply out");
        assertThatThrownBy(() -> explain("{\"d\":{" + repeated(5_000, optional) + "}}", "{}"))
                .hasMessageContaining("multiply out");
        assertThatThrownBy(() -> explain("{\"" + "a.".repeat(300) + "a\":[1]}", "{}"))
                .hasMessageContaining("deeper");
        assertThat(explain("{\"a.a\":[1]}", "{\"" + "a.".repeat(20_000) + "a\":1}")
                        .matches())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"n":[5]}                | {"n":"5"}               | WRONG_TYPE     | n is "5", which is a string
            {"n":["true"]}           | {"n":true}              | WRONG_TYPE     | n is true, which is no string
            {"s":[{"prefix":"up"}]}  | {"s":["x","UP"]}        | CASE_OR_BLANKS | s[1] is "UP"
            {"d":{"stat":["up"]}}    | {"d":{"state":"up"}}    | NEAR_NAME      | Did you mean d.state?
            {"d":[{"exists":true}]}  | {"d":{"state":"up"}}    | NO_VALUE       | d is an object
            {"a":{"x":[1],"y":[2]}}  | {"a":[{"x":1},{"y":2}]} | ELSEWHERE      | different items
            {"a":[{"exists":false}]} | <a/>                    | FORMAT         | matches only JSON
            """)
    void aMissIsExplained(String pattern, String message, Cause.Kind kind, String words) {
        FullExplanation explanation = explain(pattern, message);

        assertThat(explanation.matches()).isFalse();
        assertThat(explanation.causes()).singleElement().satisfies(cause -> {
            assertThat(cause.kind()).isEqualTo(kind);
            assertThat(cause.detail()).contains(words);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a":["x"]}                            | a = "x"
            {"a":[{"prefix":"x"}]}                 | a starts with "x"
            {"a":[{"wildcard":"*.png"}]}           | a ends with ".png"
            {"a":[{"equals-ignore-case":"x"}]}     | a (in any case) = "X"
            {"a":[{"numeric":[">",1]}]}            | a > 1
            {"a":[{"cidr":"10.0.0.0/8"}]}          | a by its IP address
            {"a":{"b":[1],"c":[{"exists":false}]}} | a.b = 1
            """)
    void everyPositiveOperatorIsIndexed(String pattern, String anchor) {
        assertThat(explain(pattern, "{}").execution().anchors())
                .singleElement()
                .asString()
                .contains(anchor);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"cost":[{"numeric":[">",1]},null],"shop":["North"],"to":{"zip":[{"prefix":"1"}]},"new":[true]} |
            {"cost":[1],"cots":[{"exists":false}]} | column 13: 'cots' is no attribute
            {"shop":[{"anything-but":"Nort"}]}     | 'Nort'
            {"cost":[{"prefix":"1"}]}              | cannot be tested as text
            {"shop":[1]}                           | cannot be tested as a number
            """)
    void declaredTopicsHoldItToTheirAttributes(String pattern, String cause) {
        Schema schema = Schema.EMPTY.merge(payload("""
                <schema>
                  <domain name="shops" type="enumerated"><value>North</value></domain>
                  <attribute name="cost" domain="numeric"/><attribute name="shop" domain="shops"/>
                  <attribute name="`to.zip`" domain="string"/><attribute name="new" domain="boolean"/>
                  <topic name="Sale">
                    <optional attribute="cost"/><optional attribute="shop"/>
                    <optional attribute="`to.zip`"/><optional attribute="new"/>
                  </topic>
                </schema>"""));
        PatternLanguage patterns = new PatternLanguage(Settings.DEFAULT.conditions());
        Definition free = Definition.of(Language.PATTERN, pattern);
        Definition onSales = free.withTopics(Set.of("Sale"));

        if (cause == null) {
            assertThat(schema.compile(patterns, onSales)).isEqualTo(schema.compile(patterns, free));
        } else {
            assertThatThrownBy(() -> schema.compile(patterns, onSales))
                    .isInstanceOfSatisfying(
                            InvalidCondition.class,
                            e -> assertThat(e.breaksSchema()).isTrue())
                    .hasMessageContaining(cause);
        }
    }

    private static String repeated(int times, String numbered) {
        return IntStream.range(0, times)
                .mapToObj(i -> numbered.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(","));
    }

    private static FullExplanation explain(String pattern, String message) {
        return new Explainer(Settings.DEFAULT)
                .explain(Definition.of(Language.PATTERN, pattern), payload(message), Instant.EPOCH);
    }

    private static Payload payload(String message) {
        return new Payload(message.getBytes(UTF_8), null, Map.of(), Set.of());
    }
}
