package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Settings;
import dev.tamis.engine.Tuning;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a message is too large for the tape, each subscription has its right answer, or is told that it has none. */
class SheddingTest {
    @ParameterizedTest
    @MethodSource
    void neverAnswersWrongly(Script script, long tapeBytes) {
        Settings roomy = Variant.DEFAULT.settings();
        Engine<Integer> engine = new Engine<>(roomy.withTuning(Tuning.DEFAULT.withTapeBytes(tapeBytes)));
        Map<Integer, Subscription> registered = new HashMap<>();
        int[] failed = {0};
        for (Script.Step step : script.steps()) {
            if (step instanceof Script.Batch batch && !batch.abandoned()) {
                Script.apply(batch, engine, registered, script.name());
            } else if (step instanceof Script.Matches matches) {
                for (Expectation expected : matches.expectations()) {
                    Outcome<Integer> outcome = engine.match(expected.message().payload());
                    BitSet open = (BitSet) expected.undecided().clone();
                    outcome.failures().forEach((key, failure) -> {
                        open.set(key, open.get(key) || failure.kind() == Failure.Kind.LIMIT);
                        failed[0] += failure.kind() == Failure.Kind.LIMIT ? 1 : 0;
                    });
                    new Expectation(expected.message(), expected.matches(), open)
                            .check(outcome, registered, script + " in " + tapeBytes + " bytes");
                }
            }
        }
        assertThat(failed[0]).as("answers left open").isPositive();
    }

    static Stream<Arguments> neverAnswersWrongly() {
        return Seeds.stream(2)
                .flatMap(seed -> Stream.of(
                        ScriptWriter.write("filters", seed, Source::filters, 100, 1),
                        ScriptWriter.write("items", seed, ComputedCrowds::orders, 100, 1),
                        ScriptWriter.write("both languages", seed, Source::mixed, 100, 1)))
                .flatMap(script -> Stream.of(Arguments.of(script, 700), Arguments.of(script, 2_000)));
    }

    @Test
    void aLongListFailsOnlyThoseThatNeedAllOfIt() {
        Outcome<String> outcome = match(
                "{\"k\":1,\"v\":[" + "1,".repeat(50_000) + "7],\"a\":2,\"b\":3,\"lines\":[{\"qty\":9}]}",
                filter("count(v) = 7"),
                filter("k = 2 AND count(v) = 7"),
                filter("k = 1 OR count(v) = 7"),
                filter("v = 7"),
                filter("NOT v > 7"),
                filter("v = 8"),
                filter("a + b = 5"),
                filter("ANY lines (qty > 5 AND qty * 2 = 18)"));

        assertThat(outcome.failures()).containsOnlyKeys("count(v) = 7");
        assertThat(outcome.failures().get("count(v) = 7").kind()).isEqualTo(Failure.Kind.LIMIT);
        assertThat(outcome.iterator())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "k = 1 OR count(v) = 7",
                        "v = 7",
                        "NOT v > 7",
                        "a + b = 5",
                        "ANY lines (qty > 5 AND qty * 2 = 18)");
    }

    @Test
    void aLongTextFailsOnlyThoseThatReadIt() {
        Outcome<String> outcome = match(
                "<r><k>1</k><t>" + "word ".repeat(50_000) + "</t><n>2</n></r>",
                xpath("/r[contains(., 'x')]"),
                xpath("/r[t = 'x']"),
                xpath("/r[k = 1][n = 2][t]"),
                xpath("//t"));

        assertThat(outcome.failures()).containsOnlyKeys("/r[contains(., 'x')]", "/r[t = 'x']");
        assertThat(outcome.iterator()).toIterable().containsExactlyInAnyOrder("/r[k = 1][n = 2][t]", "//t");
    }

    @Test
    void aLongStringIsNotEvenDecoded() {
        Outcome<String> outcome = match(
                "{\"t\":\"" + "a \\\" b ".repeat(100_000) + "\",\"k\":1}",
                filter("t CONTAINS 'b'"),
                filter("EXISTS t AND k + 1 = 2"));

        assertThat(outcome.failures()).containsOnlyKeys("t CONTAINS 'b'");
        assertThat(outcome.iterator()).toIterable().containsExactly("EXISTS t AND k + 1 = 2");
    }

    @Test
    void aWildcardDoesNotTakeNamedPathsWithIt() {
        Outcome<String> outcome = match(
                "<r>" + "<i><a/><b/><c/><d/><e/><f/></i>".repeat(300) + "<i x='1'><a/></i></r>",
                xpath("//*[*][@y]"),
                xpath("/r/i[@x][a]"));

        assertThat(outcome.iterator()).toIterable().containsExactly("/r/i[@x][a]");
    }

    @Test
    void patternsOnOtherKeysGoOn() {
        Definition onList = Definition.of(Language.PATTERN, "{\"detail\":{\"v\":[7]}}");
        Definition exists = Definition.of(Language.PATTERN, "{\"detail\":{\"v\":[{\"exists\":false}]}}");
        Definition other = Definition.of(Language.PATTERN, "{\"detail\":{\"k\":[1]}}");

        Outcome<String> outcome =
                match("{\"detail\":{\"v\":[" + "1,".repeat(50_000) + "7],\"k\":1}}", onList, exists, other);

        assertThat(outcome.failures()).containsOnlyKeys(onList.text(), exists.text());
        assertThat(outcome.iterator()).toIterable().containsExactly(other.text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        FILTER  | count(detail.v%d) = 7  | detail.k + 1 = 2
        PATTERN | {"detail":{"v%d":[7]}} | {"detail":{"k":[1]}}""")
    void manyLongListsInARowFailOnlyTheirReaders(Language language, String onList, String other) {
        String lists = IntStream.range(0, 20)
                .mapToObj(i -> ",\"v" + i + "\":[" + "1,".repeat(2_000) + "1]")
                .collect(Collectors.joining());
        Stream<String> texts = Stream.concat(IntStream.range(0, 20).mapToObj(onList::formatted), Stream.of(other));

        Outcome<String> outcome = match(
                "{\"detail\":{\"k\":1" + lists + "}}",
                texts.map(text -> Definition.of(language, text)).toArray(Definition[]::new));

        assertThat(outcome.failures()).hasSize(20);
        assertThat(outcome.iterator()).toIterable().containsExactly(other);
    }

    @Test
    void aLongStringDoesNotTakeTheKeyBeforeItAlong() {
        Definition onText = Definition.of(Language.PATTERN, "{\"t\":[\"x\"]}");
        Definition other = Definition.of(Language.PATTERN, "{\"k\":[1]}");

        Outcome<String> outcome = match("{\"k\":1,\"t\":\"" + "x".repeat(500_000) + "\"}", onText, other);

        assertThat(outcome.failures()).containsOnlyKeys(onText.text());
        assertThat(outcome.iterator()).toIterable().containsExactly(other.text());
    }

    @Test
    void aLongListOfShortStringsCanStillBeSearched() {
        String items = ("\"" + "x".repeat(200) + "\",").repeat(5_000);

        Outcome<String> outcome = match("{\"v\":[" + items + "\"y\"]}", filter("count(v) = 7"), filter("v = 'y'"));

        assertThat(outcome.failures()).containsOnlyKeys("count(v) = 7");
        assertThat(outcome.iterator()).toIterable().containsExactly("v = 'y'");
    }

    @Test
    void aTreeForSaxonHasItsOwnRoom() {
        Outcome<String> outcome = match(
                "<r k='1'>" + "<i/>".repeat(50_000) + "</r>",
                xpath("sum(/r/@k ! number(.)) idiv 1 = 1"),
                xpath("/r[@k = 1]"));

        assertThat(outcome.failures().get("sum(/r/@k ! number(.)) idiv 1 = 1").kind())
                .isEqualTo(Failure.Kind.LIMIT);
        assertThat(outcome.iterator()).toIterable().containsExactly("/r[@k = 1]");
    }

    @ParameterizedTest
    @CsvSource({"450, k = 1, true", "450, ANY v (this * 2 = 2), false", "0, ANY v (this * 2 = 2), true"})
    void aFullTapeLeavesSaxonHalfOfItsRoom(int others, String beside, boolean fits) {
        String query = "sum(/r/k ! number(.)) idiv 1 = 1";

        Outcome<String> outcome = match(
                "<r><k>1</k>" + "<v>1</v>".repeat(500) + "<i/>".repeat(others) + "</r>", xpath(query), filter(beside));

        assertThat(outcome.iterator()).toIterable().contains(beside);
        assertThat(outcome.failures().containsKey(query)).isEqualTo(!fits);
    }

    @Test
    void theWordsOfALongListLeaveTheTapeItemByItem() {
        Outcome<String> outcome = match(
                "{\"t\":[" + "{\"x\":\"some words\"},".repeat(20_000) + "{}],\"k\":1}",
                filter("t CONTAINS 'words'"),
                filter("count(t) = 7"),
                filter("k = 1"));

        assertThat(outcome.iterator()).toIterable().containsExactlyInAnyOrder("t CONTAINS 'words'", "k = 1");
    }

    @Test
    void tooManyDifferentNumbersFailOnlyTheirReaders() {
        String list = IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining(","));

        Outcome<String> outcome = match(
                "{\"a\":2,\"v\":[" + list + "],\"k\":1}", filter("v > 49998"), filter("k > 0"), filter("a + k = 3"));

        assertThat(outcome.failures()).containsOnlyKeys("v > 49998");
        assertThat(outcome.iterator()).toIterable().containsExactlyInAnyOrder("k > 0", "a + k = 3");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLongListKeepsEachOfItsRepeatedNumbers(long seed) {
        Random random = new Random(seed);
        int[] values = random.ints(20_000, 0, 900).map(n -> n * (1 + n % 2)).toArray();
        Map<String, Boolean> expected = new HashMap<>();
        for (int low = 0; low < 1_800; low += 1 + random.nextInt(5)) {
            int wanted = low;
            expected.put(
                    "v BETWEEN " + low + " AND " + low + ".5",
                    IntStream.of(values).anyMatch(n -> n == wanted));
        }

        Outcome<String> outcome = match(
                "{\"v\":" + Arrays.toString(values) + "}",
                expected.keySet().stream().map(SheddingTest::filter).toArray(Definition[]::new));

        expected.values().removeIf(holds -> !holds);
        assertThat(outcome.failures()).isEmpty();
        assertThat(outcome.iterator()).toIterable().containsExactlyInAnyOrderElementsOf(expected.keySet());
    }

    static Stream<Long> seeds() {
        return Seeds.stream(2);
    }

    @Test
    void theNamesInSaxonsTreeCountTowardsItsRoom() {
        String query = "sum(/r/@k ! number(.)) idiv 1 = 1";
        String named = IntStream.range(0, 500).mapToObj(i -> "<i" + i + "/>").collect(Collectors.joining());

        assertThat(match("<r k='1'>" + "<i/>".repeat(500) + "</r>", xpath(query))
                        .size())
                .isOne();
        assertThat(match("<r k='1'>" + named + "</r>", xpath(query))
                        .failures()
                        .get(query)
                        .kind())
                .isEqualTo(Failure.Kind.LIMIT);
    }

    private static Definition filter(String text) {
        return Definition.of(Language.FILTER, text);
    }

    private static Definition xpath(String text) {
        return Definition.of(Language.XPATH, text);
    }

    private static Outcome<String> match(String message, Definition... all) {
        Engine<String> engine = new Engine<>(Settings.DEFAULT.withTuning(Tuning.DEFAULT.withTapeBytes(100_000)));
        engine.change(changes -> Stream.of(all).forEach(each -> changes.put(each.text(), engine.compile(each))));
        return engine.match(Payload.of(message.getBytes(StandardCharsets.UTF_8)));
    }
}
