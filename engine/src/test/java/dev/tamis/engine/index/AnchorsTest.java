package dev.tamis.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnchorsTest {
    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            kind = 'art'; false
            price < 20; false
            kind IN ('a', 'b') AND NOT sold; false
            kind = 'art' OR price BETWEEN 1 AND 2; false
            FALSE; false
            TRUE; true
            NOT kind = 'art'; true
            kind IS NULL; true
            kind = 'art' OR NOT sold; true
            """)
    void agreesWithTheIndexOnFilters(String filter, boolean unindexed) {
        Compiled compiled = engine.compile(Definition.of(Language.FILTER, filter));
        engine.change(changes -> changes.put(1, compiled));

        assertThat(compiled.isUnindexed()).isEqualTo(unindexed);
        assertThat(engine.figures().unanchored() > 0).isEqualTo(unindexed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            /a/b; false
            //a[@x = 1]/b; false
            //a[sum(b) > 3]; false
            not(//a); true
            /*; true
            name(/*) > string(.); true
            """)
    void beingXmlIsNoAnchor(String xpath, boolean unindexed) {
        assertThat(engine.compile(Definition.of(Language.XPATH, xpath)).isUnindexed())
                .isEqualTo(unindexed);
    }
}
