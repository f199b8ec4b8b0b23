package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.oracle.Dice;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Many queries in one engine give, to the character, what plain Saxon gives for each alone. */
class XQueryAgreesTest {
    private static final int QUERIES = 120;

    private final QueryCheck queries = new QueryCheck();

    static Stream<Long> seeds() {
        return Seeds.stream(5);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void resultsAreSaxons(long seed) {
        Dice dice = new Dice(seed);
        RandomDocuments documents = new RandomDocuments(dice);
        RandomQueries random = new RandomQueries(dice, documents::value);
        for (int key = 0; key < QUERIES; key++) {
            queries.put(key, random.next());
        }
        queries.check(QueryCheck.AWKWARD);
        for (int round = 0; round < 10; round++) {
            queries.check(documents.next());
            queries.put(dice.below(QUERIES), random.next());
            queries.put(dice.below(QUERIES), dice.pick(queries.definitions()));
        }
        assertThat(queries.nativeResults).isGreaterThan(50);
        assertThat(queries.saxonResults).isGreaterThan(10);

        queries.removeAll();
        assertThat(queries.engine.figures()).isEqualTo(new Engine<>(Settings.DEFAULT).figures());
    }
}
