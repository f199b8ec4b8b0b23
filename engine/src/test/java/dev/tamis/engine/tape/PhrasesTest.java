package dev.tamis.engine.tape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.Subscription;
import dev.tamis.engine.value.PhraseSearch;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PhrasesTest {
    private static final List<String> PIECES = List.of(
            "a", "b", "ab", "7", " ", " ", " ", ".", "'", "+", "\n", "a\tb", "東", "京", "ก", "\u0e31", "𐐨", "😀");

    @Test
    void findsWhatAScanFinds() {
        Random random = new Random(1);
        Phrases phrases = new Phrases(true);
        int found = 0;
        for (int message = 0; message < 300; message++) {
            List<String> texts = List.of(text(random, 300), text(random, 300), text(random, 3));
            for (int search = 0; search < 40 * Phrases.SCANS_BEFORE_INDEX; search++) {
                // The texts turn up one by one, so a longer one may come after a shorter has its index.
                String text = texts.get(random.nextInt(search < 6 * Phrases.SCANS_BEFORE_INDEX ? 1 : texts.size()));
                String phrase = (random.nextInt(4) == 0 ? text(random, 9) : stretch(text, random))
                        .replace("\t", random.nextBoolean() ? "" : " ");
                boolean open = random.nextInt(4) == 0;
                boolean holds = PhraseSearch.holds(text, phrase, open);
                assertThat(phrases.holds(text, phrase, open))
                        .as("'%s' in '%s'", phrase, text)
                        .isEqualTo(holds);
                found += holds ? 1 : 0;
            }
            phrases.forget();
        }
        assertThat(found).isBetween(30_000, 120_000);
    }

    @Test
    void eachMessageIsSearchedByItself() {
        Matcher<Integer> matcher = Matcher.create();
        List<Integer> numbers = IntStream.range(0, 100).boxed().toList();
        numbers.forEach(n -> matcher.put(n, Subscription.filter("body CONTAINS 'word" + n + " word" + (n + 1) + "'")));

        assertThat(matcher.match(body(IntStream.rangeClosed(0, 100)))).containsExactlyInAnyOrderElementsOf(numbers);
        assertThat(matcher.match(body(IntStream.rangeClosed(0, 100).map(n -> 100 - n))))
                .isEmpty();
        assertThat(matcher.match(body(IntStream.rangeClosed(0, 100).map(n -> n ^ 2))))
                .containsExactlyInAnyOrderElementsOf(
                        numbers.stream().filter(n -> n % 2 == 0 && n < 100).toList());
    }

    @Test
    void anEmptyTextMayFollowOneWhoseIndexWasDropped() {
        Phrases phrases = new Phrases(true);
        for (String text : List.of("high tide ".repeat(50_000), "")) {
            for (int search = 0; search < 2 * Phrases.SCANS_BEFORE_INDEX; search++) {
                assertThat(phrases.holds(text, "tide high", false)).isEqualTo(!text.isEmpty());
            }
            phrases.forget();
        }
    }

    private static Message body(IntStream words) {
        return Message.of(words.mapToObj(n -> "Word" + n).collect(Collectors.joining(" ", "{\"body\":\"", "\"}")));
    }

    private static String text(Random random, int mostPieces) {
        return random.ints(random.nextInt(mostPieces + 1), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private static String stretch(String text, Random random) {
        int[] points = text.codePoints().toArray();
        int from = random.nextInt(points.length + 1);
        return new String(
                points, from, Math.min(points.length - from, random.nextInt(random.nextInt(4) > 0 ? 16 : 90)));
    }
}
