package dev.tamis.engine.words;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.value.PhraseSearch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    private final Engine<Integer> engine = new Engine<>(Settings.DEFAULT);

    /** Otherwise a summary, whose words are folded twice, could lose a message. */
    @Test
    void whatIsFoldedStaysSo() {
        for (int c = 0x80; c < 0x20000; c++) {
            String text = "a" + Character.toString(c) + "b";
            String folded = Folding.phrase(text);
            String accented = Stemmer.phrase(text);
            if (!Folding.phrase(folded).equals(folded)
                    || !Stemmer.phrase(accented).equals(accented)
                    || !Folding.phrase(accented).equals(folded)) {
                assertThat(List.of(Folding.phrase(folded), Stemmer.phrase(accented), Folding.phrase(accented)))
                        .as("U+%04X", c)
                        .containsExactly(folded, accented, folded);
            }
        }
    }

    @Test
    void theIndexFindsWhatASearchFindsInAnyScript() {
        Dice dice = new Dice(15);
        String[] pieces =
                "a|s|es|É|ß|ы|й|ς|ال|َ|ב|क|ा|ก|้|東|지|ｶ|ﾞ|\u0301|¹|½|ŉ|™|\u200B|\u200C|\u00AD|\uFE0F|𐐨|😀| | |-|'"
                        .split("\\|");
        int found = 0;
        for (Stemmer stemmer : Stemmer.values()) {
            Matcher<String> matcher = Matcher.create();
            Map<String, Phrase> phrases = new HashMap<>();
            for (int i = 0; i < 60; i++) {
                String text = dice.joined(1, 3, "", () -> dice.oneOf(pieces));
                if (!Folding.phrase(text).isEmpty()) {
                    phrases.put("\"" + text + "\"", Phrase.of(text, WordForm.PLAIN, false));
                    phrases.put("prefix(\"" + text + "\")", Phrase.of(text, WordForm.PLAIN, true));
                    phrases.put(
                            "stem(\"" + text + "\", '" + stemmer + "')",
                            Phrase.of(text, new WordForm(false, stemmer), false));
                }
            }
            phrases.keySet().forEach(sought -> matcher.put(sought, Subscription.filter("t CONTAINS " + sought)));
            for (int i = 0; i < 15; i++) {
                String text = dice.joined(1, 20, "", () -> dice.oneOf(pieces));
                List<String> held = phrases.keySet().stream()
                        .filter(sought ->
                                PhraseSearch.holds(phrases.get(sought).form().fold(text), phrases.get(sought)))
                        .toList();
                assertThat(matcher.match(Message.of("{\"t\":\"" + text + "\"}")))
                        .as(text)
                        .containsExactlyInAnyOrderElementsOf(held);
                found += held.size();
            }
        }
        assertThat(found).isGreaterThan(1_500);
    }

    @Test
    void aWordHasOnlySoManyPieces() {
        String text = Folding.fold("a\u200B".repeat(40));
        assertThat(PhraseSearch.holds(text, "a".repeat(16), false)).isTrue();
        assertThat(PhraseSearch.holds(text, "a".repeat(17), false)).isFalse();
    }

    @Test
    void aSearchOverSeamsHasABudget() {
        String text = Folding.fold("a\u200B,".repeat(10_000));
        assertThat(PhraseSearch.holds(text, "a,".repeat(49) + "b", false)).isFalse();
        assertThatThrownBy(() -> PhraseSearch.holds(text, "a,".repeat(5_000) + "b", false))
                .hasMessageContaining("over its budget");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<a ", "<a b='", "<!--", "<script>", "<", "&", "&#", "&a", "<?", "\u0e49\u0e38"})
    void aLongRunOfAnythingIsReadOnce(String piece) {
        assertThat(new WordForm(true, Stemmer.EN).fold("bikes " + piece.repeat(100_000)))
                .startsWith("bike");
    }
}
