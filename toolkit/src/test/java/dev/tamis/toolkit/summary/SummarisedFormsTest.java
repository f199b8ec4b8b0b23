package dev.tamis.toolkit.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a summary makes of the filter language's functions and forms. */
class SummarisedFormsTest {
    private final Engine<String> engine = new Engine<>(Settings.DEFAULT);

    @Test
    void aStoredPhraseOfWhichNothingIsLeftLoadsAndMatchesNothing() {
        Definition invisible = Definition.of(Language.FILTER, "t CONTAINS '\u00AD'");
        assertThatThrownBy(() -> engine.admit(invisible)).hasMessageContaining("the phrase is empty");
        assertThat(Summary.of(List.of(engine.compile(invisible).condition()), 1_000)
                        .definitions())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            t CONTAINS stem('Universities', 'en');        t CONTAINS stem('universities','en')
            prose(t) CONTAINS prefix('red Bi');           prose(t) CONTAINS 'red' AND prose(t) CONTAINS prefix('bi')
            prose(t) ILIKE 'A%';                          prose(t) ILIKE 'a%'
            text(t) = 1.10;                               t='1.10'
            epoch(t) >= TIMESTAMP '1970-01-02';           t>=86400
            epoch(t) < now();                             EXISTS t
            """)
    void aSummarySaysIt(String filter, String summary) {
        Condition condition =
                engine.compile(Definition.of(Language.FILTER, filter)).condition();
        assertThat(Summary.of(List.of(condition), 1_000).definitions())
                .extracting(Definition::text)
                .containsExactly(summary);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ANY json(p) (env = 'prod')",
                "*.sum > 10",
                "ip IN network('10.0.0.0/9', '::/1')",
                "a IS DISTINCT FROM b",
                "a IS NOT DISTINCT FROM 1",
                "inside(lat, lon, 'POLYGON ((0 0, 9 0, 0 9))')"
            })
    void formsAreIndexedAndSummarised(String filter) {
        Compiled compiled = engine.admit(Definition.of(Language.FILTER, filter));
        assertThat(compiled.isUnindexed()).isFalse();
        Definition summary =
                Summary.of(List.of(compiled.condition()), 1_000).definitions().get(0);
        engine.change(changes -> changes.put("summary", engine.admit(summary)));
        assertThat(engine.match(Payload.of(
                                "{\"p\":\"{\\\"env\\\":1}\",\"v\":{\"sum\":1},\"ip\":\"10.128.0.0\",\"lat\":50,\"lon\":1}"
                                        .getBytes(UTF_8)))
                        .size())
                .as(summary.text())
                .isZero();
    }
}
