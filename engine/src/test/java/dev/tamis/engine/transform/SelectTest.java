package dev.tamis.engine.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectTest {
    private final Engine<String> engine = new Engine<>(Settings.DEFAULT);

    /** A JSON value whose place is the keys and indexes that lead to it. A scalar has no closing bracket. */
    private record Json(List<Object> place, String label, String opening, List<Json> children, String closing) {
        String text() {
            return label + opening + children.stream().map(Json::text).collect(Collectors.joining(",")) + closing;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            sum to.city    | { "to": {"street":"x", "city":"Bern"}, "sum": 1.50E+2 } | {"to":{"city":"Bern"},"sum":1.50E+2}
            lines.sku      | {"lines":[{"sku":1,"n":2},{"n":3},4,[{"sku":null}]]}    | {"lines":[{"sku":1},[{"sku":null}]]}
            a[1] @id `x.y` | {"a":[1,[],3],"@id":{},"x.y":true,"x":{"y":0}}          | {"a":[[]],"@id":{},"x.y":true}
            a              | {"a":1,"b":2,"a":"\\"\\u00e9\\ud800\\n"}                | {"a":1,"a":"\\"é\\ud800\\n"}
            *.n v1.k       | {"v1":{"n":1,"k":2,"x":3},"v2":[{"n":4,"k":5}],"@v":{"n":6}} | {"v1":{"n":1,"k":2},"v2":[{"n":4}]}
            @* `*`         | {"@id":1,"*":2,"a":3}                                   | {"@id":1,"*":2}
            gone a.b a[0]  | {"a":{"c":1}}                                           | {}
            this           | {"a": [ ]}                                              | {"a":[]}
            """)
    void keepsWhatThePathsReach(String paths, String message, String expected) {
        put("s", "TRUE", paths.split(" "));

        assertThat(match(message).results().get("s").json()).isEqualTo(expected);
    }

    @Test
    void matchesNoXmlAndSharesEqualCuts() {
        put("one", "a = 1", "a", "b");
        put("same", "a > 0", "b", "a", "a.c");
        put("silent", "a = 2", "a", "b");

        assertThat(match("<r><a>1</a></r>").size()).isZero();
        Map<String, Result> results = match("{\"a\":1}").results();
        assertThat(results).containsOnlyKeys("one", "same");
        assertThat(results.get("one")).isSameAs(results.get("same"));
    }

    @Test
    void refusesWhatIsNoPathOfAJsonBody() {
        assertThatThrownBy(() -> put("s", "TRUE", "a", "b c")).hasMessageContaining("invalid select at column 3");
        assertThatThrownBy(() -> put("s", "TRUE", "header('a')")).hasMessageContaining("no part of the body");
        assertThatThrownBy(
                        () -> engine.compile(Definition.of(Language.XPATH, "/a").withSelect(List.of("a"))))
                .hasMessageContaining("matches only XML");
    }

    @Test
    void agreesWithTryingEachPathOnEachValue() {
        Dice dice = new Dice(1);
        int partial = 0;
        for (int round = 0; round < 2_000; round++) {
            List<List<Object>> paths = dice.several(1, 3, () -> path(dice));
            put("s", "TRUE", paths.stream().map(SelectTest::written).toArray(String[]::new));
            Json message = container(dice, List.of(), "", false);
            String expected = cut(message, paths).map(Json::text).orElse("{}");

            assertThat(match(message.text()).results().get("s").json())
                    .as("%s of %s", paths, message.text())
                    .isEqualTo(expected);
            partial += expected.equals("{}") || expected.equals(message.text()) ? 0 : 1;
        }
        assertThat(partial).isGreaterThan(500);
    }

    private static Optional<Json> cut(Json value, List<List<Object>> paths) {
        if (paths.stream().anyMatch(path -> reaches(path, value.place()))) {
            return Optional.of(value);
        }
        List<Json> kept = value.children().stream()
                .flatMap(child -> cut(child, paths).stream())
                .toList();
        return kept.isEmpty()
                ? Optional.empty()
                : Optional.of(new Json(value.place(), value.label(), value.opening(), kept, value.closing()));
    }

    /** Any number of indexes may come before a key. */
    private static boolean reaches(List<Object> path, List<Object> place) {
        return place.stream()
                .map(step -> step + ";")
                .collect(Collectors.joining())
                .matches(path.stream()
                        .map(step -> (step instanceof String ? "(\\d;)*" : "") + step + ";")
                        .collect(Collectors.joining()));
    }

    private static List<Object> path(Dice dice) {
        List<Object> path = new ArrayList<>(List.of(dice.oneOf("a", "b")));
        path.addAll(dice.several(0, 3, () -> dice.<Object>oneOf("a", "b", 0, 1)));
        return path;
    }

    private static String written(List<Object> path) {
        return path.stream()
                .map(step -> step instanceof String ? "." + step : "[" + step + "]")
                .collect(Collectors.joining())
                .substring(1);
    }

    private static Json container(Dice dice, List<Object> place, String label, boolean isArray) {
        List<Json> children = new ArrayList<>();
        for (int i = 0, count = dice.between(place.isEmpty() ? 2 : 0, 3); i < count; i++) {
            Object step = isArray ? (Object) i : dice.oneOf("a", "b", "c");
            List<Object> below = Stream.concat(place.stream(), Stream.of(step)).toList();
            String key = isArray ? "" : "\"" + step + "\":";
            children.add(
                    dice.below(6) < below.size()
                            ? new Json(below, key, dice.oneOf("1.0", "-0", "1e3", "null", "\"x\""), List.of(), "")
                            : container(dice, below, key, dice.oneIn(2)));
        }
        return new Json(place, label, isArray ? "[" : "{", children, isArray ? "]" : "}");
    }

    private void put(String key, String filter, String... paths) {
        Compiled compiled =
                engine.compile(Definition.of(Language.FILTER, filter).withSelect(List.of(paths)));
        engine.change(changes -> changes.put(key, compiled));
    }

    private Outcome<String> match(String message) {
        return engine.match(Payload.of(message.getBytes(StandardCharsets.UTF_8)));
    }
}
