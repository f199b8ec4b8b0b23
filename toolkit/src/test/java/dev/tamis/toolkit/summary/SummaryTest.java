package dev.tamis.toolkit.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummaryTest {
    private static final int ROOMY = 1 << 16;

    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            FILTER  | a = 'x' AND b < 5                              | a='x' AND b<=5
            FILTER  | a IN (1, 2) OR a = 3                           | a IN(1,2,3)
            FILTER  | a > 1.00000000000000009                        | a>=1
            FILTER  | a < 1.00000000000000009                        | a<=1.00000000000001
            FILTER  | `in`.@id ILIKE '5!%%' ESCAPE '!'               | `in`.@id ILIKE '5!%%' ESCAPE '!'
            FILTER  | a IS KIND OF 'Art'                             | a LIKE 'Art%'
            FILTER  | a = 1 AND b IN $list                           | a=1 AND EXISTS b
            FILTER  | a = 1 AND NOT b = $mine                        | a=1
            FILTER  | NOT (a = 1 AND b = $mine)                      | TRUE
            FILTER  | a = 1 AND NOT t > now() - INTERVAL '1 hour'    | a=1
            FILTER  | t > now()                                      | EXISTS t
            FILTER  | t >= TIMESTAMP '2026-01-31T12:00:00.25Z'       | t>=TIMESTAMP '2026-01-31T12:00:00.25Z'
            XPATH   | /order[total > 9][not(@test)]                  | /order/total[.>=9]
            XQUERY  | for $i in //item where $i/@id = 'a' return $i  | //item/@id='a'
            PATTERN | {"a":{"b":["x"]},"c":[{"numeric":["<",5]}]}    | {"a.b":["x"],"c":[{"numeric":["<=",5]}]}
            """)
    void writes(Language language, String text, String expected) {
        Condition condition = engine.compile(Definition.of(language, text)).condition();
        assertThat(texts(Summary.of(List.of(condition), ROOMY))).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({"5,t,a IN(", "6,t,a MATCHES", "6,t.,a IN(", "6,it''s,a MATCHES", "3000,東,a MATCHES"})
    void aLongListSaysTheSameInFewerBytes(int count, String stem, String start) {
        Condition list = filter(IntStream.range(0, count)
                .mapToObj(i -> "'" + stem + (char) ('一' + i) + "'")
                .collect(Collectors.joining(",", "a IN (", ")")));
        Summary summary = Summary.of(List.of(list), ROOMY);
        String text = String.join(" OR ", texts(summary));
        assertThat(text).startsWith(start);
        assertThat(Covers.of(filter(text))).isEqualTo(Covers.of(list));
    }

    @Test
    void widensAHierarchyAway() {
        Schema schema = Schema.EMPTY.merge(Payload.of("""
                <schema><domain name="d" type="hierarchical"><node name="Art"><node name="Prints"/></node></domain>
                <attribute name="category" domain="d"/></schema>""".getBytes(UTF_8)));
        Definition art = Definition.of(Language.FILTER, "category IS KIND OF 'Art' AND price < 5");
        assertThat(texts(Summary.of(List.of(engine.compile(art, schema).condition()), ROOMY)))
                .containsExactly("price<=5 AND EXISTS category");
    }

    @Test
    void keepsATopicThatIsAllThereIsToGoBy() {
        Definition news = Definition.of(Language.FILTER, "TRUE").withTopics(Set.of("news"));
        assertThat(Summary.of(List.of(engine.compile(news).condition()), ROOMY).definitions())
                .containsExactly(news);
        assertThat(Summary.of(List.of(filter("FALSE")), ROOMY).definitions()).isEmpty();
    }

    @Test
    void knowsWhatItCovers() {
        Summary summary = Summary.of(List.of(filter("s = 'A' AND p > 10"), filter("s = 'B' AND p > 10")), ROOMY);
        assertThat(summary.covers(filter("s IN ('A', 'B') AND p BETWEEN 11 AND 12 AND q = 1")))
                .isTrue();
        assertThat(summary.covers(filter("s = 'A' AND p > 9"))).isFalse();
        assertThat(summary.covers(filter("s = 'C' AND p > 10"))).isFalse();
    }

    @Test
    void givesUpTheLeastToFitAndDoesSoInAnyOrder() {
        SplittableRandom random = new SplittableRandom(1);
        List<Condition> alarms = new ArrayList<>();
        for (int i = 0; i < 3_000; i++) {
            int symbol = random.nextInt(600);
            alarms.add(filter("s = 'S%d' AND p > %d".formatted(symbol, 1_050 + 10 * symbol + random.nextInt(200))));
        }
        Summary summary = Summary.of(alarms, 7_000);
        assertThat(summary.bytes()).isBetween(6_500L, 7_000L);
        engine.change(
                changes -> summary.definitions().forEach(each -> changes.put(each.hashCode(), engine.compile(each))));
        assertThat(IntStream.range(0, 600)
                        .mapToObj(symbol -> "{\"s\":\"S%d\",\"p\":%d}".formatted(symbol, 900 + 10 * symbol))
                        .filter(quote ->
                                engine.match(Payload.of(quote.getBytes(UTF_8))).size() > 0))
                .isEmpty();
        Collections.reverse(alarms);
        assertThat(Summary.of(alarms, 7_000).definitions()).isEqualTo(summary.definitions());
    }

    private Condition filter(String text) {
        return engine.compile(Definition.of(Language.FILTER, text)).condition();
    }

    private static List<String> texts(Summary summary) {
        return summary.definitions().stream().map(Definition::text).toList();
    }
}
