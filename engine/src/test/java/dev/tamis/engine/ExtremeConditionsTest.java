package dev.tamis.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** A condition at the edge of what can be written leaves the engine, and the other subscriptions, unharmed. */
class ExtremeConditionsTest {
    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);

    @Test
    void removalEndsMatchesOfAFilterWithAnImpossibleBranch() {
        for (int i = 0; i < 20; i++) {
            put(i, "x > " + i);
        }
        put(99, "(x > 1 AND b > TRUE) OR x > 5");
        assertThat(match("{\"x\":50}").size()).isEqualTo(21);

        engine.change(changes -> changes.remove(99));

        assertThat(match("{\"x\":50}").size()).isEqualTo(20);
    }

    @Test
    void distanceFromAnInfiniteLatitudeHidesNoOtherMatch() {
        put(-1, "distance(lat, lon, 1e999, 0) < 1e999");
        put(-2, "distance(lat, lon, 1e999, 0) < 1e999");
        for (int i = 0; i < 12; i++) {
            put(i, "lat > " + i + " AND NOT z = 1");
            put(-3 - i, "distance(lat, lon, 1e999, 0) < 1e999");

            assertThat(match("{\"lat\":40}").size()).isEqualTo(i + 1);
        }
    }

    @Test
    void chainsWithinChainsCountTowardTheNestingLimit() {
        String sum = "a";
        for (int i = 0; i < 95; i++) {
            sum = "(" + sum + "+a".repeat(100) + ")";
        }

        assertRefused(sum + " > 1", "limit of 200 levels");
    }

    @Test
    void listOfPathsCannotMultiplyALargeLeftSide() {
        String sum = "a";
        for (int i = 0; i < 12; i++) {
            sum = "(" + sum + "+" + sum + ")";
        }
        put(0, sum + " IN (4096" + ", 1".repeat(20_000) + ")");
        assertThat(match("{\"a\":1}").size()).isEqualTo(1);

        assertRefused(sum + " IN (b" + ", b".repeat(20_000) + ")", "left side repeated for each member");
    }

    @Test
    void pathsOfThousandsOfStepsComeAndGo() {
        String filter = "b = 1";
        for (int i = 0; i < 150; i++) {
            filter = "ANY a" + ".a".repeat(45 + i) + " (" + filter + ")";
        }
        put(0, filter);
        assertThat(match("{\"a\":{\"b\":1}}").size()).isZero();

        engine.change(changes -> changes.remove(0));

        assertThat(engine.figures().paths()).isZero();
    }

    @Test
    void aLongRunOfOptionalPartsNeedsNoStack() {
        put(0, "x MATCHES '" + "a?".repeat(30_000) + "'");
        put(1, "x = 'b'");

        Outcome<Integer> outcome = match("{\"x\":\"b\"}");

        assertThat(outcome.size()).isEqualTo(2);
    }

    private void put(int key, String filter) {
        engine.change(changes -> changes.put(key, engine.compile(Definition.of(Language.FILTER, filter))));
    }

    private Outcome<Integer> match(String message) {
        return engine.match(Payload.of(message.getBytes(StandardCharsets.UTF_8)));
    }

    private void assertRefused(String filter, String reason) {
        assertThatExceptionOfType(InvalidCondition.class)
                .isThrownBy(() -> put(0, filter))
                .withMessageContaining(reason);
    }
}
