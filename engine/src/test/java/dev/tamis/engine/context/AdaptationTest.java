package dev.tamis.engine.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Figures;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.ContextJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the index does about updates and false positives. That its answers are right is for the property tests. */
class AdaptationTest {
    private static final String NEAR = "x BETWEEN $x - 10 AND $x + 10";

    private final Engine<String> engine = new Engine<>(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            x = $v                                   | {"v": "a"}             | {"x": "a"}             | {"x": "b"}
            x IN $v                                  | {"v": [1, "a"]}        | {"x": 1.0}             | {"x": 2}
            lower(x) IN $v                           | {"v": ["a"]}           | {"x": "A"}             | {"x": "B"}
            ALL x (this IN $v)                       | {"v": ["a", "b"]}      | {"x": ["a", "b"]}      | {"x": ["c"]}
            x IS NOT DISTINCT FROM $v                | {"v": "a"}             | {"x": "a"}             | {"x": "b"}
            x CONTAINS $v                            | {"v": ["tide"]}        | {"x": "High tide"}     | {"x": "tidy"}
            x < $v                                   | {"v": 5}               | {"x": 4}               | {"x": 6}
            x > $v * 1.1                             | {"v": 100}             | {"x": 111}             | {"x": 109}
            x BETWEEN $v - 1 AND $v + 1              | {"v": 5}               | {"x": 4}               | {"x": 7}
            abs(x - $v) < $r                         | {"v": 5, "r": 2}       | {"x": 4}               | {"x": 8}
            distance(y, x, $y, $x) < 500             | {"y": 47, "x": 8}      | {"y": 47.004, "x": 8}  | {"y": 47.005, "x": 8}
            inside($y, $x, area)                     | {"y": 47, "x": 8}      | {"area": "47.1,8 20"}  | {"area": "47.1,8 5"}
            distance(y, x, $y, $x) / 1000 < 5        | {"y": 47, "x": 8}      | {"y": 47.04, "x": 8}   | {"y": 49, "x": 8}
            inside(y, x, $v)                         | {"v": "0,0 0,2 2,0"}   | {"y": 1, "x": 1}       | {"y": 3, "x": 3}
            $v = 'on' AND x = 1 OR $v = 'off' AND x = 2 | {"v": "on"}         | {"x": 1}               | {"x": 2}
            //x[@k = $v]                             | {"v": ["a", "b"]}      | <x k='b'/>             | <x k='c'/>
            //x[. > $v]                              | {"v": 5}               | <x>6</x>               | <x>4</x>
            //x[$v = 'on'] or //y[$v = 'off']        | {"v": "on"}            | <x/>                   | <y/>
            """)
    void aMessageThatFailsIsNotEvenLookedAt(String condition, String context, String passing, String failing) {
        engine.updateContext("s", ContextJson.parse(context));
        put("s", condition);

        assertThat(match(passing)).containsExactly("s");
        assertThat(lookedAt(passing)).containsExactly("s");
        assertThat(lookedAt(failing)).isEmpty();
    }

    @Test
    void aCrowdOfExclusionsIsNarrowedDownByBitmaps() {
        for (int i = 0; i < 200; i++) {
            engine.updateContext("s" + i, Map.of("v", List.of(i == 0 ? "b" : "a", "c" + i)));
            put("s" + i, "x NOT IN $v");
        }
        engine.updateContext("s1", Map.of("v", "c"));

        assertThat(match("{\"x\": \"a\"}")).containsExactlyInAnyOrder("s0", "s1");
        assertThat(lookedAt("{\"x\": \"a\"}")).hasSizeLessThan(80);
    }

    @Test
    void onceUpdatesStopOneFalsePositiveSharpensAnEntry() {
        IntStream.range(0, 200).forEach(i -> place("s" + i, 0));
        IntStream.range(0, 200).forEach(i -> move("s" + i, 5));
        probe(500, 10);
        assertThat(lookedAt("{\"x\": 20}")).hasSize(200);

        probe(20, 60);

        assertThat(lookedAt("{\"x\": 20}")).isEmpty();
    }

    @Test
    void whileEveryoneMovesBetweenMessagesLittleIsFiled() {
        IntStream.range(0, 200).forEach(i -> place("s" + i, 0));
        probe(500, 1);
        for (int round = 1; round <= 20; round++) {
            for (int i = 0; i < 200; i++) {
                move("s" + i, 1_000 * round);
            }
            probe(500, 1);
        }

        assertThat(engine.figures().refilings()).isLessThan(10);
    }

    @Test
    void smallStepsAddUpToLeavingARegion() {
        place("s", 0);
        move("s", 5);
        probe(1_000, 100);

        for (int x = 6; x < 100; x++) {
            move("s", x);
            assertThat(match("{\"x\": " + (x + 10) + "}")).containsExactly("s");
        }
    }

    @Test
    void updatesAloneFileNothing() {
        place("s", 0);
        IntStream.range(1, 1_000).forEach(x -> move("s", 100 * x));

        assertThat(engine.figures().strays()).isOne();
        assertThat(engine.figures().refilings()).isZero();
        assertThat(match("{\"x\": 99905}")).containsExactly("s");
    }

    @Test
    void afterAnEscalationNearbyUpdatesTouchNoIndex() {
        place("s", 0);
        move("s", 5);
        probe(1_000, 100);
        Figures escalated = engine.figures();

        for (int x : List.of(10, 0, -5, 20)) {
            move("s", x);
            assertThat(match("{\"x\": " + (x + 10) + "}")).containsExactly("s");
            assertThat(match("{\"x\": " + (x + 11) + "}")).isEmpty();
        }

        assertThat(escalated.strays()).isZero();
        assertThat(escalated.refilings()).isOne();
        assertThat(engine.figures()).isEqualTo(escalated);
    }

    @Test
    void aProbedEntryGoesSharpWhileAnotherStaysFuzzy() {
        place("probed", 0);
        place("busy", 1_000);
        move("probed", 5);
        move("busy", 1_005);
        probe(500, 100);
        assertThat(lookedAt("{\"x\": 20}")).containsExactly("probed");

        probe(20, 200);

        assertThat(lookedAt("{\"x\": 20}")).isEmpty();
        assertThat(lookedAt("{\"x\": 1020}")).containsExactly("busy");
    }

    @Test
    void aGateThatShutsTakesItsEntryOutAndUpdatesBehindItCostNothing() {
        engine.updateContext("s", Map.of("speed", 120));
        put("s", "$speed > 100");
        assertThat(match("{}")).containsExactly("s");

        engine.updateContext("s", Map.of("speed", 90));
        probe(0, 200);
        IntStream.rangeClosed(0, 100).forEach(speed -> engine.updateContext("s", Map.of("speed", speed)));
        assertThat(lookedAt("{}")).isEmpty();

        engine.updateContext("s", Map.of("speed", 101));
        assertThat(match("{}")).containsExactly("s");
    }

    @Test
    void aValueThatComesBackIsCoveredAlready() {
        engine.updateContext("s", Map.of("zone", "a"));
        put("s", "zone = $zone");
        engine.updateContext("s", Map.of("zone", "b"));
        probe(0, 100);

        engine.updateContext("s", Map.of("zone", "a"));

        assertThat(engine.figures().strays()).isZero();
        assertThat(match("{\"zone\": \"a\"}")).containsExactly("s");
        assertThat(match("{\"zone\": \"b\"}")).isEmpty();
    }

    @Test
    void aListOfAnyLengthIsIndexed() {
        engine.updateContext("s", Map.of("v", IntStream.range(0, 50_000).boxed().toList()));
        put("s", "x IN $v");

        assertThat(match("{\"x\": 49999}")).containsExactly("s");
        assertThat(lookedAt("{\"x\": 50000}")).isEmpty();
    }

    @Test
    void theSlotOfARemovedStrayCanPassToAPlainSubscription() {
        List.of("a", "b", "c", "d").forEach(name -> place(name, 0));
        List.of("a", "b", "c", "d").forEach(name -> move(name, 100));
        engine.change(changes -> changes.remove("b"));
        put("path", "/never");

        assertThat(match("{\"x\": 100}")).containsExactlyInAnyOrder("a", "c", "d");
    }

    private void place(String subscriber, int x) {
        move(subscriber, x);
        put(subscriber, NEAR);
    }

    private void move(String subscriber, int x) {
        engine.updateContext(subscriber, Map.of("x", x));
    }

    private void put(String subscriber, String condition) {
        Definition definition = Definition.of(condition.startsWith("/") ? Language.XPATH : Language.FILTER, condition);
        engine.change(
                changes -> changes.put(subscriber, engine.compile(definition).forSubscriber(subscriber)));
    }

    private void probe(int x, int times) {
        IntStream.range(0, times)
                .forEach(i -> assertThat(match("{\"x\": " + x + "}")).isEmpty());
    }

    private List<String> match(String message) {
        List<String> keys = new ArrayList<>();
        engine.match(Payload.of(message.getBytes(UTF_8))).forEach(keys::add);
        return keys;
    }

    private Set<String> lookedAt(String message) {
        return engine.profile(Payload.of(message.getBytes(UTF_8))).nanos().keySet();
    }
}
