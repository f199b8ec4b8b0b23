package dev.tamis.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the engine says that it holds is no less than the heap shows, and not absurdly more. */
class MemoryTest {
    @ParameterizedTest
    @MethodSource
    void estimatesItsSubscriptions(String family, Language language, int count, IntFunction<String> text) {
        Engine<Long> engine = new Engine<>(Settings.DEFAULT);
        engine.compile(Definition.of(language, text.apply(count)));
        long before = Heap.used();
        long[] alone = {0};
        engine.change(changes -> IntStream.range(0, count).forEach(i -> {
            Compiled compiled = engine.compile(Definition.of(language, text.apply(i)));
            alone[0] += compiled.bytes();
            changes.put(1_000L + i, compiled);
        }));
        long held = Heap.used() - before;

        assertThat(engine.subscriptionBytes()).as("%s, of %d", family, held).isBetween(held * 9 / 10, held * 3);
        assertThat(alone[0]).as("%s, each alone", family).isGreaterThan(held * 9 / 10);
    }

    static Stream<Arguments> estimatesItsSubscriptions() {
        return Stream.of(
                filters("shared terms", 30_000, i -> "s = 's" + i % 300 + "' AND p > " + i),
                filters("own terms", 10_000, i -> "customer = 'customer-number-" + i + "'"),
                filters("own paths", 3_000, i -> "a" + i + ".b" + i + " > 3"),
                filters("lists", 10, i -> "f IN (" + join(1_000, n -> "'" + i + "-" + n + "'", ",") + ")"),
                filters("branches", 10, i -> join(300, n -> "(a" + n + " = " + i + " AND b > " + n + ")", " OR ")),
                filters("ranges", 20_000, i -> join(8, n -> "x" + n + " BETWEEN " + i % 97 + " AND " + i, " AND ")),
                filters("phrases", 5_000, i -> "t CONTAINS 'word" + i + " and more" + i + "'"),
                filters("arithmetic", 10, i -> join(500, n -> "a * " + n + " > b + " + i, " AND ")),
                filters("patterns", 100, i -> "t LIKE '" + ("%x_" + i).repeat(200) + "'"),
                filters(
                        "lists in items",
                        10,
                        i -> "ANY l (f IN (" + join(5_000, n -> i + "." + n, ",") + ") AND g = h)"),
                filters("context", 10_000, i -> "x > $x + " + i + " AND k = 'k" + i + "'"),
                family("twigs", Language.XPATH, 5_000, i -> "//a" + i % 50 + "[b = 'v" + i + "'][c/@d]/e"),
                family("Saxon", Language.XPATH, 200, i -> "sum(//a ! number(.)) idiv 1 > " + i),
                family("long Saxon", Language.XPATH, 10, i -> join(100, n -> "sum(a/b[..]) > " + n + i, " or ")),
                family(
                        "templates",
                        Language.XQUERY,
                        2_000,
                        i -> "for $b in //b where $b/p < " + i + " return <x>{$b/t}</x>"));
    }

    @Test
    void aRepeatedWordCountsAsOneTerm() {
        Compiled phrase = new Engine<>(Settings.DEFAULT)
                .compile(Definition.of(Language.FILTER, "t CONTAINS '" + "a ".repeat(10_000) + "b'"));

        assertThat(phrase.bytes()).isLessThan(1 << 20);
    }

    @Test
    void constantsThatSaxonCouldFoldStayUnfolded() {
        Engine<Long> engine = new Engine<>(Settings.DEFAULT);
        IntFunction<Definition> folded = i -> Definition.of(
                Language.XQUERY,
                "let $a := '" + i + "x'" + " let $a := concat($a, $a, $a, $a)".repeat(9) + " return /r[. = $a],"
                        + " /r[. = string-join((1 to 100000) ! 'x', '" + i + "')], /r[. = reverse(" + i
                        + " to 50000)]");
        engine.compile(folded.apply(-1));
        long before = Heap.used();
        engine.change(changes ->
                IntStream.range(0, 20).forEach(i -> changes.put((long) i, engine.compile(folded.apply(i)))));

        assertThat(Heap.used() - before).isLessThan(engine.subscriptionBytes());
    }

    @Test
    void listsInContextAreIndexedOnlySoFarAndStillMatch() {
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
        engine.updateContext(
                "default", Map.of("v", IntStream.range(0, 3_400).boxed().toList()));
        long before = Heap.used();
        engine.change(changes -> IntStream.range(0, 200)
                .forEach(i -> changes.put(
                        i,
                        engine.compile(
                                Definition.of(Language.FILTER, join(8, n -> "f" + i + "x" + n + " IN $v", " OR "))))));

        assertThat(Heap.used() - before).isLessThan(20 << 20);
        assertThat(engine.match(json("{\"f0x0\":3399,\"f100x3\":3400,\"f199x7\":0}"))
                        .iterator())
                .toIterable()
                .containsExactlyInAnyOrder(0, 199);
    }

    @Test
    void expressionsThatSpellOutMegabytesAreCountedBeforeTheyAreKept() {
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT);
        long before = Heap.used();
        engine.change(changes -> IntStream.range(0, 5)
                .forEach(i -> changes.put(
                        i,
                        engine.compile(Definition.of(
                                Language.FILTER, "t MATCHES '" + i + "[a-z]{1000}".repeat(150) + "|b'")))));

        assertThat(Heap.used() - before).isLessThan(2 << 20);
        assertThat(engine.subscriptionBytes()).isGreaterThan(8 << 20);
        assertThat(engine.match(json("{\"t\":\"b\"}")).size()).isEqualTo(5);
    }

    private static Payload json(String text) {
        return Payload.of(text.getBytes(StandardCharsets.UTF_8));
    }

    private static Arguments filters(String name, int count, IntFunction<String> text) {
        return family(name, Language.FILTER, count, text);
    }

    private static Arguments family(String name, Language language, int count, IntFunction<String> text) {
        return Arguments.of(name, language, count, text);
    }

    private static String join(int count, IntFunction<String> part, String between) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(between));
    }
}
