package dev.tamis.engine.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.MatchProfile;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where no test is rare, a message still looks at little more than what it matches. */
class BitmapsTest {
    private static final int COUNT = 4_096;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a IN (%d, 9) AND b IN (%d, 9) AND c IN (%d, 9) AND d IN (%d, 9)",
                "a = 0 AND b NOT IN (%d, 9) AND (c = %d OR (d = %d AND a IN (%d, 9))) AND d NOT IN (1, 2) AND c = 1",
                "NOT a IN (%d, 9) AND NOT b IN (%d, 9) AND NOT (c = %d OR d = %d) AND NOT a = 0",
                "a NOT IN (0, %d) AND b NOT IN (%d) AND c NOT IN (%d) AND d <> %d"
            })
    void fewAreVerifiedInVain(String form) {
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
        engine.change(changes -> IntStream.range(0, COUNT)
                .forEach(i -> changes.put(
                        i,
                        engine.compile(Definition.of(
                                Language.FILTER, form.formatted(i % 8, i / 8 % 8, i / 64 % 8, i / 512))))));

        MatchProfile<Integer> profile = engine.profile(Payload.of("{\"a\":0,\"b\":0,\"c\":1,\"d\":2}".getBytes(UTF_8)));

        assertThat(profile.nanos().size() - profile.outcome().size()).isLessThan(COUNT / 64);
    }
}
