package dev.tamis.engine.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.PatternSyntaxException;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Heap;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.value.RegexMeter;
import dev.tamis.engine.value.Texts;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegularExpressionTest {
    private final Random random = new Random(15);

    /** With room for all states, for a few, and for none. */
    private final List<Searcher> searchers = Stream.of(1L << 24, 12_000L, 0L)
            .map(bytes -> new Searcher(bytes, RegexMeter::new))
            .toList();

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            (?i)[\\x{80}-\\x{FFFF}];     é;          true
            (?i)[\\x{80}-\\x{FFFF}];     ᲀ;          true
            (?i)[\\x{80}-\\x{FFFF}];     abc;        false
            (?i)[^\\x{80}-\\x{FFFF}];    ᲀé;         false
            (?i)ᲀ;                       В;          true
            (?i)\\Qᲀ.\\E;                в.;         true
            (?i)\\ᲈ;                     Ꙋ;          true
            (?i)\\x{0001c81};            Д;          true
            (?i)в;                       ᲀ;          true
            (?i)[^в];                    ᲀ;          false
            (?i)[ᲀ-ᲁ-я];                 г;          false
            (?i)[+-[:ᲀ:]];               в];         true
            (?i)\\p{Cyrillic};           ᲀ;          true
            (?i:x)ᲀ;                     Xв;         false
            (?i:в)ᲀ;                     ᲀᲀ;         true
            A\\d|[Aa]pple;               apple;      true
            A\\d|(A|a)pple;              apple;      true
            (?i:a)\\d|A.;                ab;         false
            \\bcafé\\b;                  un café noir; true
            \\bcaf\\b;                   un café noir; false
            \\bsu\\b;                    suất;       false
            su\\B;                       suất;       true
            (?i)\\bМИР\\b;               о мир!;     true
            \\bJava\\b;                  用Java写;    true
            \\b산\\b;                     부산;        false
            \\bWarning\\b;               é ⚠️Warning; true
            """)
    void finds(String expression, String text, boolean found) {
        assertThat(finds(compile(expression), text)).isEqualTo(found);
    }

    /** The index files a letter of either case under its caseless form, so all that it matches must have that form. */
    @Test
    void ignoresCaseAsRe2Does() {
        int[] letters = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(c -> Character.toUpperCase(c) != c || Character.toLowerCase(c) != c || c == 'ß')
                .toArray();
        String all = new String(IntStream.of(letters).map(OldLetters::usual).toArray(), 0, letters.length);
        for (int c : IntStream.of(letters).filter(c -> c % 3 == 0 || c < 0x500).toArray()) {
            String letter = Character.toString(OldLetters.usual(c));
            CharSet ours = CharSet.of(new Regexp.One(letter, true));
            com.google.re2j.Matcher theirs =
                    com.google.re2j.Pattern.compile("(?i)" + letter).matcher(all);
            List<Integer> expected = new ArrayList<>();
            while (theirs.find()) {
                expected.add(all.codePointAt(theirs.start()));
            }
            assertThat(all.codePoints().filter(ours::has).boxed().toList())
                    .as("U+%04X", c)
                    .isEqualTo(expected)
                    .allMatch(other -> Texts.caseless(other) == Texts.caseless(c));
        }
    }

    @Test
    void countedRepeatsAgreeWithRe2() {
        for (int i = 0; i < 1_500; i++) {
            String expression = Stream.generate(() -> one("a", "b", "[ab]", ".", "(ab|a)", "(a{0,2}b)", "^", "$")
                            + one("", "", "{0,3}", "{1,4}", "{2,}", "{0,9}?", "{3}", "{0}"))
                    .limit(1 + random.nextInt(5))
                    .collect(Collectors.joining());
            RegularExpression ours = compile(expression);
            com.google.re2j.Pattern theirs = com.google.re2j.Pattern.compile(expression);
            for (int j = 0; j < 20; j++) {
                String text = several(16, "a", "a", "b", "c");
                assertThat(finds(ours, text))
                        .as("%s in '%s'", expression, text)
                        .isEqualTo(theirs.matcher(text).find());
            }
        }
    }

    @Test
    void aCountedGapTakesAStateForEachLengthAndNoMore() {
        Searcher searcher = new Searcher(1 << 30, RegexMeter::new);

        assertThat(searcher.finds(compile("a.{0,200}c"), several(100_000, "a", "b", "b", "b")))
                .isFalse();
        assertThat(searcher.bytes()).isLessThan(50_000);
    }

    @Test
    void countlessStatesStayWithinTheBudgetAndAreMetered() {
        AtomicInteger checks = new AtomicInteger();
        Searcher searcher = new Searcher(100_000, length -> checks::incrementAndGet);
        String text = Stream.generate(() -> one("a", "b")).limit(20_000).collect(Collectors.joining());
        for (int length = 30; length < 45; length++) {
            RegularExpression expression = compile("a[ab]{" + length + "}c");

            assertThat(searcher.finds(expression, text + "a".repeat(50) + "c")).isTrue();
            assertThat(searcher.bytes()).isLessThan(110_000);
        }
        assertThat(checks).hasPositiveValue();
    }

    @Test
    void agreesWithABacktrackingMatcher() {
        int flags = Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNIX_LINES;
        for (int i = 0; i < 4_000; i++) {
            String expression = alternatives(2);
            RegularExpression ours = compile(expression);
            // Started by hand, since Java's search also starts between the halves of a pair.
            Pattern theirs = Pattern.compile("\\A(?s:.)*?(?:" + expression + ")", flags);
            for (int j = 0; j < 10; j++) {
                String text = several(6, "a", "A", "é", "É", "в", "В", "ᲀ", "𐐨", " ", "\n", "_", "😀");
                assertThat(finds(ours, text))
                        .as("%s in '%s'", expression, text)
                        .isEqualTo(theirs.matcher(text).lookingAt());
            }
        }
    }

    @Test
    void refusesWhatRe2RefusesAndReadsTheRestAlike() {
        String[] pieces =
                "( ) (?: (?i) (?-s: (?P<n> (? [ ] [^ [: :] [:alpha:] - \\ \\Q \\E \\x \\0 \\pL \\b { } {2} {1001} {2,1} {2,} , 1 * ? | ^ b ."
                        .split(" ");
        for (int i = 0; i < 30_000; i++) {
            String expression = several(7, pieces);
            com.google.re2j.Pattern theirs;
            try {
                theirs = com.google.re2j.Pattern.compile(expression);
            } catch (PatternSyntaxException malformed) {
                if (!malformed.getDescription().startsWith("duplicate")) {
                    assertThatIllegalArgumentException().as(expression).isThrownBy(() -> compile(expression));
                }
                continue;
            }
            String text = "1" + several(5, "b", "B", "1", "{", "}", "-", ":", "]", "\n");
            assertThat(finds(compile(expression), text))
                    .as("%s in '%s'", expression, text)
                    .isEqualTo(theirs.matcher(text).find());
        }
    }

    @Test
    void refusesWhatWouldFillTheHeapOrHoldTheCompiler() {
        for (String expression : List.of(
                "(((){1000}){1000}){1000}",
                "(\\Q" + "a".repeat(1_000) + "\\E){1000}",
                "(a{1000})(?i){1000}",
                "(?i)" + "[\\x{80}-\\x{FFFF}]".repeat(10_000))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> compile(expression))
                    .withMessageContaining("limit");
        }
    }

    @Test
    void onlyAStoredFilterMayBePastTheLimits() {
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
        Definition large = Definition.of(Language.FILTER, "t MATCHES 'x|(\\Q" + "a".repeat(201) + "\\E){1000}'");
        assertThatThrownBy(() -> engine.admit(large)).hasMessageContaining("limit");
        engine.change(changes -> changes.put(1, engine.compile(large)));
        assertThat(engine.match(Payload.of("{\"t\":\"x\"}".getBytes(UTF_8))).size())
                .isEqualTo(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RegularExpression.compileStored("((((){1000}){1000}){1000}){1000}"))
                .withMessageContaining("heap");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            abc;                  1;   4000
            \\bab\\b;             1;   2000
            [a-z]{1000};          2;   20
            (a?){500};            1;   50
            \\b(.?){200};         1;   30
            (a)(a);               300; 30
            (?i)\\PL[\\p{Ll}x];   20;  30
            (?i)[\\x{101}-\\x{2C61}]; 10; 100
            """)
    void takesNoMoreHeapThanItsEstimate(String piece, int times, int copies) {
        String expression = piece.repeat(times);
        Searcher searcher = new Searcher(0, RegexMeter::new);
        searcher.finds(compile(expression), "é");
        long before = Heap.used();
        List<RegularExpression> kept =
                Stream.generate(() -> compile(expression)).limit(copies).toList();
        for (RegularExpression compiled : kept) {
            searcher.finds(compiled, "a".repeat(700));
            searcher.finds(compiled, "é".repeat(300));
        }
        long each = (Heap.used() - before) / copies;
        Reference.reachabilityFence(kept);
        assertThat(RegularExpression.compile(expression, 200).heapBytes()).isGreaterThan(each);
    }

    private boolean finds(RegularExpression expression, String text) {
        List<Boolean> answers = searchers.stream()
                .map(searcher -> searcher.finds(expression, text))
                .distinct()
                .toList();
        assertThat(answers).as("%s in '%s'", expression, text).hasSize(1);
        return answers.get(0);
    }

    private static RegularExpression compile(String expression) {
        return RegularExpression.compile(expression, 200);
    }

    private String alternatives(int depth) {
        return Stream.generate(() -> sequence(depth))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining("|"));
    }

    private String sequence(int depth) {
        StringBuilder sequence = new StringBuilder();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int kind = random.nextInt(8);
            if (kind == 0 && depth > 0) {
                sequence.append(one("(", "(?:", "(?i:", "(?-i:", "(?s:", "(?-s:"))
                        .append(alternatives(depth - 1))
                        .append(one(")", ")?"));
            } else if (kind < 3) {
                sequence.append(one("\\b", "\\b", "\\B", "^", "\\z", "(?m:$)"));
            } else {
                sequence.append(one("a", "A", "é", "в", "ᲀ", "𐐨", " ", ".", "[Aa]", "[^é]", "[а-я]", "[^ᲀ]", "\\S"))
                        .append(one("", "", "", "*", "+", "?", "{2}"));
            }
        }
        return sequence.toString();
    }

    private String several(int most, String... pieces) {
        return Stream.generate(() -> one(pieces))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining());
    }

    private String one(String... options) {
        return options[random.nextInt(options.length)];
    }
}
