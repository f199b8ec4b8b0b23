package dev.tamis.engine.property;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.explain.TestVerdict;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.read.Payload;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.event.ruler.JsonRuleCompiler;
import software.amazon.event.ruler.Machine;
import software.amazon.event.ruler.Patterns;

/** Compares patterns with the library that defines them. Each has a machine of its own there, and one index here. */
class EventRulerAgreesTest {
    /** Filters over the same keys share the parse, and must neither change patterns' answers nor be changed. */
    private static final List<String> FILTERS =
            List.of("a.b = 5", "`a.a` = 'x'", "this CONTAINS 'longer'", "ANY b (a = 'x' AND EXISTS b)", "count(a) > 1");

    static {
        // Some valid patterns trip the library's own assertions, so it runs as it does in production.
        Machine.class.getClassLoader().setPackageAssertionStatus(Machine.class.getPackageName(), false);
    }

    static Stream<Long> seeds() {
        return Seeds.stream(Variant.values().length);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void onRandomPatternsAndEvents(long seed) throws Exception {
        Dice dice = new Dice(seed);
        RandomEvents random = new RandomEvents(dice);
        Settings settings = Variant.values()[(int) (seed % Variant.values().length)].settings();
        Engine<String> engine = new Engine<>(settings);
        Engine<String> filtersAlone = new Engine<>(settings);
        for (String filter : dice.shuffled(FILTERS).subList(0, dice.below(FILTERS.size()))) {
            put(engine, Language.FILTER, filter);
            put(filtersAlone, Language.FILTER, filter);
        }
        Map<String, Machine> rulers = new LinkedHashMap<>();
        int matches = 0;
        for (int round = 0; round < 2; round++) {
            for (String gone : dice.shuffled(rulers.keySet()).subList(0, rulers.size() / 2)) {
                rulers.remove(gone);
                engine.change(changes -> changes.remove(gone));
            }
            for (String pattern : dice.several(30, 30, random::pattern)) {
                rulers.put(pattern, ruler(pattern));
                put(engine, Language.PATTERN, pattern);
            }
            for (String event : dice.several(30, 30, random::event)) {
                Set<String> expected = matches(filtersAlone, event);
                for (Map.Entry<String, Machine> ruler : rulers.entrySet()) {
                    if (!ruler.getValue().rulesForJSONEvent(event).isEmpty()) {
                        expected.add(ruler.getKey());
                    }
                }
                Set<String> found = matches(engine, event);
                assertThat(expected.stream().filter(key -> !found.contains(key)))
                        .as("missed on " + event)
                        .isEmpty();
                assertThat(found.stream().filter(key -> !expected.contains(key) && !matchesInPieces(key, event)))
                        .as("surplus on " + event)
                        .isEmpty();
                String explained = dice.pick(List.copyOf(rulers.keySet()));
                assertExplained(explained, event, found.contains(explained));
                matches += expected.size();
            }
        }
        assertThat(matches).isGreaterThan(100);
    }

    /** The rows of "Differences" in docs/pattern.md, each with Tamis's answer. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"n":[{"numeric":[">",0]}]}           | {"n":9007199254740993}      | true
            {"n":[9007199254740993]}              | {"n":9007199254740993.0}    | true
            {"s":[{"equals-ignore-case":"ss"}]}   | {"s":"ß"}                   | true
            {"ip":[{"cidr":"32.1.0.0/16"}]}       | {"ip":"2001:db8::1"}        | false
            {"a":{"b":[1],"c":[2]}}               | {"a":[{"b":1}],"a.c":2}     | false
            {"a":{"":[1]}}                        | {"a":{"":1}}                | true
            {"a":[{"wildcard":"*é"},{"anything-but":{"equals-ignore-case":"x"}}]} | {"a":"true"} | true
            {"a":["x"],"a.b":[1]}                 | {"a":[["x"],{"b":1}]}       | true
            """)
    void exceptWhereTheManualSaysSo(String pattern, String event, boolean matches) throws Exception {
        Engine<String> engine = new Engine<>(Settings.DEFAULT);
        put(engine, Language.PATTERN, pattern);

        assertThat(matches(engine, event)).hasSize(matches ? 1 : 0);
        assertThat(ruler(pattern).rulesForJSONEvent(event)).hasSize(matches ? 0 : 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"$or":["x",{"prefix":"y"}]}               | {"$or":"yes"}                         | true
            {"$or":{"a":[1]}}                          | {"$or":{"a":1}}                       | true
            {"a":[1],"a":[2]}                          | {"a":1}                               | false
            {"a":[1],"$or":[{"a":[2]},{"b":[3]}]}      | {"a":2}                               | true
            {"s":[{"equals-ignore-case":"Straße"}]}    | {"s":"STRASSE"}                       | true
            {"ip":["10.0.0.1"]}                        | {"ip":"::ffff:a00:1"}                 | true
            {"a":{"b":[1],"c":[2]}}                    | {"a":{"b":1},"a":{"c":2}}             | true
            {"l":{"k8s.io/app":["web"],"k8s.io/z":[1]}} | {"l":{"k8s.io/app":"web","k8s.io/z":1}} | true
            {"a":[{"exists":false}]}                   | {"a":[]}                              | true
            {"a":{"x":[1],"y":[{"exists":false}]}}     | {"a":[{"x":1},{"y":2}]}               | true
            {"a":{"x":[1],"w":[{"exists":false}]}}     | {"a":[{"x":1},{"w":2}]}               | false
            """)
    void inCorners(String pattern, String event, boolean matches) throws Exception {
        Engine<String> engine = new Engine<>(Settings.DEFAULT);
        put(engine, Language.PATTERN, pattern);

        assertThat(matches(engine, event)).hasSize(matches ? 1 : 0);
        assertThat(ruler(pattern).rulesForJSONEvent(event)).hasSize(matches ? 1 : 0);
    }

    /** The library loses a few matches where choices share its states. Given them one at a time, it does not. */
    private static boolean matchesInPieces(String pattern, String event) {
        try {
            for (Map<String, List<Patterns>> alternative : JsonRuleCompiler.compile(pattern)) {
                if (matchesSomeChoice(new TreeMap<>(alternative), event)) {
                    return true;
                }
            }
            return false;
        } catch (Exception e) {
            throw new AssertionError(pattern, e);
        }
    }

    private static boolean matchesSomeChoice(Map<String, List<Patterns>> fields, String event) throws Exception {
        for (Map.Entry<String, List<Patterns>> field : fields.entrySet()) {
            List<Patterns> choices = field.getValue();
            if (choices.size() > 1) {
                Map<String, List<Patterns>> first = new TreeMap<>(fields);
                first.put(field.getKey(), choices.subList(0, 1));
                field.setValue(choices.subList(1, choices.size()));
                return matchesSomeChoice(first, event) || matchesSomeChoice(fields, event);
            }
        }
        Machine machine = Machine.builder().build();
        machine.addPatternRule("rule", fields);
        return !machine.rulesForJSONEvent(event).isEmpty();
    }

    private static void assertExplained(String pattern, String event, boolean matches) {
        FullExplanation explanation = new Explainer(Settings.DEFAULT)
                .explain(Definition.of(Language.PATTERN, pattern), payload(event), Instant.EPOCH);
        assertThat(explanation.tests().get(0).verdict())
                .as("%s on %s", pattern, event)
                .isEqualTo(matches ? TestVerdict.PASSED : TestVerdict.FAILED);
    }

    private static Machine ruler(String pattern) throws IOException {
        Machine machine = Machine.builder().build();
        machine.addRule("rule", pattern);
        return machine;
    }

    private static void put(Engine<String> engine, Language language, String text) {
        engine.change(changes -> changes.put(text, engine.compile(Definition.of(language, text))));
    }

    private static Set<String> matches(Engine<String> engine, String event) {
        Set<String> keys = new HashSet<>();
        engine.match(payload(event)).forEach(keys::add);
        return keys;
    }

    private static Payload payload(String event) {
        return new Payload(event.getBytes(UTF_8), null, Map.of(), Set.of());
    }
}
