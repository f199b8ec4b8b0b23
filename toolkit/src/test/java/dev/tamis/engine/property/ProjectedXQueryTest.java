package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.toolkit.project.Projection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A query gives on a projection, to the character, what plain Saxon gives on the whole document. */
class ProjectedXQueryTest {
    static Stream<Long> seeds() {
        return Seeds.stream(5);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void resultsAreTheSameOnAProjection(long seed) throws IOException {
        Dice dice = new Dice(seed);
        RandomDocuments documents = new RandomDocuments(dice);
        RandomQueries random = new RandomQueries(dice, documents::value);
        List<Message> messages = dice.several(4, 4, documents::next);
        QueryCheck queries = new QueryCheck();
        for (int i = 0; i < 50; i++) {
            queries.put(0, random.next());
            Projection projection = new Projection(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
            for (Definition query : queries.definitions()) {
                projection.addSubscription("q", query);
            }
            for (Message whole : messages) {
                ByteArrayOutputStream projected = new ByteArrayOutputStream();
                projection.write(new ByteArrayInputStream(whole.payload().bytes()), projected);
                queries.check(whole, Payload.of(projected.toByteArray()));
            }
        }
        assertThat(queries.nativeResults + queries.saxonResults).isGreaterThan(10);
    }
}
