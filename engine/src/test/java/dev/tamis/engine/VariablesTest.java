package dev.tamis.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.ExplanationText;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.Context;
import dev.tamis.engine.variables.Params;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of values that arrive as text, whether as parameters or in the context. */
class VariablesTest {
    private static final Payload MESSAGE =
            Payload.of("<m><amount>19.99</amount><on>2026-03-02</on></m>".getBytes(UTF_8));
    private final Explainer explainer = new Explainer(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FILTER | amount < $v | 100.5 | true
            FILTER | amount BETWEEN 3 AND $v | 1e2 | true
            FILTER | $v > amount AND $v > '9' | 100.5 | true
            FILTER | amount = $v | 19.990 | false
            XPATH | /m/amount > $v | 100.5 | true
            XQUERY | declare variable $v as xs:date external; xs:date(/m/on) > $v | 2026-03-01 | true
            XQUERY | declare variable $v as xs:dateTime? external; year-from-dateTime($v) = 2026 | 2026-03-01T10:00:00Z | true
            XQUERY | declare variable $v as xs:dayTimeDuration+ external; $v > xs:dayTimeDuration('PT1H') | PT90M | true
            XQUERY | declare variable $v as xs:decimal external := 0; /m/amount < $v | 100.5 | true
            XQUERY | declare variable $v as xs:anyAtomicType external; $v instance of xs:string | 1 | true
            XQUERY | declare variable $v as xs:date external; year-from-date($v) != 0 | soon | false
            XQUERY | declare %private variable $own := 'x'; declare %private variable $v external; $v = $own | x | true
            """)
    void textIsReadAsItsPlaceAsks(Language language, String condition, String text, boolean matches) {
        Definition definition = Definition.of(language, condition);
        Map<String, String> values = Map.of("v", text);
        assertThat(explainer.matches(definition, MESSAGE, Instant.EPOCH, Context.EMPTY.patched(values)))
                .isEqualTo(matches);
        assertThat(explainer.matches(definition.withParams(Params.NONE.with(values)), MESSAGE, Instant.EPOCH))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({"XPATH, /m[amount > $v]", "XPATH, /m/amount < $v", "XQUERY, for $m in /m where $v < $m/amount return 1"
    })
    void anExplanationPointsOutThatXPathOrdersItAsText(Language language, String condition) {
        FullExplanation explanation = explainer.explain(
                Definition.of(language, condition),
                MESSAGE,
                Instant.EPOCH,
                Context.EMPTY.patched(Map.of("v", "100.5")));
        assertThat(ExplanationText.of(explanation, "", ""))
                .contains("$v is the text '100.5', so it is ordered as text");
    }

    @Test
    void aNumberThatMovesAsTextStaysInItsRegion() {
        Engine<String> engine = new Engine<>(Settings.DEFAULT);
        engine.updateContext("default", Map.of("v", "20"));
        engine.change(changes -> changes.put("limit", engine.admit(Definition.of(Language.FILTER, "amount < $v"))));
        // The first move leaves a sharp region, and messages then pay for a wider one.
        engine.updateContext("default", Map.of("v", "20.1"));
        for (int message = 0; message < 100; message++) {
            engine.match(MESSAGE);
        }
        for (int step = 1; step <= 20; step++) {
            engine.updateContext("default", Map.of("v", "20." + (100 + step)));
            assertThat(engine.match(MESSAGE).size()).isEqualTo(1);
            assertThat(engine.figures().strays()).isZero();
        }
        assertThat(engine.figures().refilings()).isOne();
    }
}
