package dev.tamis.engine.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnchorsTest {
    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            FILTER; kind = 'art'; false
            FILTER; price < 20; false
            FILTER; price * qty < 20; false
            FILTER; kind IN ('a', 'b') AND NOT sold; false
            FILTER; kind = 'art' OR price BETWEEN 1 AND 2; false
            FILTER; EXISTS refund; false
            FILTER; refund IS NOT NULL; false
            FILTER; kind = $text; false
            FILTER; price BETWEEN $n - 1 AND $n + 1; false
            FILTER; FALSE; false
            FILTER; TRUE; true
            FILTER; NOT kind = 'art'; true
            FILTER; kind <> 'art'; true
            FILTER; kind <> $text; true
            FILTER; kind MATCHES '^.{3}$'; true
            FILTER; $n = 2 AND NOT kind = 'art'; true
            FILTER; kind = 'art' OR NOT sold; true
            XPATH; /a/b; false
            XPATH; //a[b][not(c)]/d[2]; false
            XPATH; //a[@x = 1]/b; false
            XPATH; //a[sum(b) > 3]; false
            XPATH; //Amt[xs:decimal(.) > 9]; false
            XPATH; //a[contains(., $text)]; false
            XPATH; //a[normalize-space(b) = $text]; false
            XPATH; //a[@x = 1][b = c]; false
            XPATH; //Amt[. idiv 2 > 9]; true
            XPATH; //a[b = c]; true
            XPATH; //a[. != 'x']; true
            XPATH; //a[name(..) = $text]; true
            XPATH; not(//a); true
            XPATH; /*; true
            XQUERY; for $a in //a return $a/b; false
            XQUERY; for $a in //a where $a/b > $n order by $a return $a; false
            XQUERY; for $a in //a where $a/b = $a/c return $a; true
            XQUERY; for $a in //a where $a/b != 'x' return $a; true
            PATTERN; {"a": ["x"]}; false
            PATTERN; {"a": [{"exists": true}]}; false
            PATTERN; {"a": [{"anything-but": "x"}]}; true
            """)
    void theQuotaTheFiguresAndExplainAgree(Language language, String text, boolean unindexed) {
        Definition definition = Definition.of(language, text);
        Compiled compiled = engine.compile(definition);
        engine.updateContext("default", Map.of("text", "art", "n", 2));
        engine.change(changes -> changes.put(1, compiled));

        assertThat(compiled.isUnindexed()).isEqualTo(unindexed);
        assertThat(engine.figures().unanchored()).isEqualTo(unindexed ? 1 : 0);
        assertThat(new Explainer(Settings.DEFAULT)
                        .explain(
                                definition,
                                Payload.of("<a/>".getBytes(UTF_8)),
                                Instant.EPOCH,
                                engine.context("default"))
                        .execution()
                        .indexed())
                .isEqualTo(!unindexed);
        engine.change(changes -> changes.remove(1));
        assertThat(engine.figures().unanchored()).isZero();
    }
}
