package dev.tamis.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.Payload;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the subscriptions that a message looks at in vain: a measure of the index that needs no clock. */
class AnchorsTest {
    private static final int SUBSCRIPTIONS = 2_000;

    private final Engine<Integer> compiler = new Engine<>(Settings.DEFAULT);
    private final Structures structures = Structures.create(Settings.DEFAULT);
    private final Registry<Integer> registry = new Registry<>(structures, Tuning.DEFAULT);
    private final Worker worker = new Worker(structures, Settings.DEFAULT);
    private final Learner learner = new Learner(structures.vocabulary().statistics(), 1);

    /** Each {@code #} is a number from 1000 on, of which the message picks out 1500. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a = 'v#'                                         | {"a": "v1500"}
            a IN (#, -#) AND b IN ('x', 'y', 'z')            | {"a": 1500, "b": "y"}
            lower(a) = 'v#'                                  | {"a": "V1500"}
            a >= # AND a <= #.5                              | {"a": 1500.25}
            a BETWEEN 0 AND 9 AND b BETWEEN # AND #.5        | {"a": 5, "b": 1500}
            a BETWEEN TIMESTAMP '#-01-01' AND TIMESTAMP '#-12-31' | {"a": "1500-06-01T12:00:00Z"}
            a IS KIND OF 'all/#'                             | {"a": "all/1500/more"}
            a LIKE 'order-#%'                                | {"a": "order-1500-x"}
            a ILIKE '%.#.EXAMPLE'                            | {"a": "www.1500.example"}
            a LIKE '%/item/#/view%'                          | {"a": "shop/item/1500/view?x"}
            a LIKE 'x_%id#_%y'                               | {"a": "xx-id1500--y"}
            a MATCHES '^[a-z]+-k#[0-9]*x'                    | {"a": "abc-k1500x"}
            a MATCHES '(?i)ЗАКАЗ-#\\d*'                     | {"a": "Заказ-1500"}
            a MATCHES '[Oo]rder ?\\Q#\\E\\b'                | {"a": "an order 1500"}
            lower(a) MATCHES '(?i)Order-#'                   | {"a": "ORDER-1500"}
            a CONTAINS 'the w#'                              | {"a": "All the W1500 here"}
            a CONTAINS stem('the w#ers', 'en')               | {"a": "All the W1500er here"}
            a CONTAINS prefix('the w#')                      | {"a": "All the W1500s here"}
            prose(a) CONTAINS 'w#'                           | {"a": "<p>w<b>1500</b></p>"}
            prose(a) ILIKE 'w#%'                             | {"a": "<p>W<b>1500</b></p>"}
            text(a) = #                                      | {"a": 1500}
            epoch(a) = TIMESTAMP '1970-01-01' + INTERVAL '# seconds' | {"a": 1500}
            ANY a (epoch_ms(b) = epoch(#))                   | {"a": [{"b": 1500000}]}
            distance(a, b, 47 + # / 1000, 8) < 50            | {"a": 48.5, "b": 8}
            a >= 'SKU-#' AND a < 'SKU-#z'                    | {"a": "SKU-1500a"}
            a BETWEEN '#-03-01' AND '#-03-02'                | {"a": "1500-03-01"}
            b * a = #                                        | {"a": 15, "b": 100}
            (a - b) / b BETWEEN # AND #.5                    | {"a": 3002, "b": 2}
            a * 1.1 = 1.1 * #                                | {"a": 1500}
            a = b + #                                        | {"a": 1507, "b": 7}
            a = b * #                                        | {"a": -3000, "b": -2}
            abs(a - #) < 0.5                                 | {"a": 1500.25}
            length(a) * 500 IN (#, -#)                       | {"a": "abc"}
            upper(lower(a)) LIKE 'V#%'                       | {"a": "v1500x"}
            a < f#                                           | {"a": 1, "f1500": 2}
            NOT a < # AND NOT a > #                          | {"a": 1000}
            a NOT BETWEEN 0 AND #                            | {"a": 1000.5}
            ALL a (this > #)                                 | {"a": [1000.5, 1002]}
            a > b OR a = #                                   | {"a": 1500, "b": 1501}
            ANY a (b = 'x' AND c >= #)                       | {"a": [{"b": "x", "c": 1000}, {"b": "y", "c": 9999}]}
            ANY a (b = 'x' AND c * c + 1000 > #)             | {"a": [{"b": "x", "c": 1}, {"b": "y", "c": 99}]}
            distance(a, b, 48.#, 8) / 1000 < 0.005           | {"a": 48.15, "b": 8}
            EXISTS f# AND NOT b = 1                          | {"f1500": null}
            ANY a (sku = 's#' AND qty > 1)                   | {"a": [{"sku": "s1500", "qty": 2}]}
            """)
    void everyKindOfTestAnchors(String filter, String message) {
        subscribe(n -> filter.replace("#", Integer.toString(n)));

        assertThat(match(message).size()).isEqualTo(1);
        assertThat(worker.feedback().failedSlots().length).isLessThan(SUBSCRIPTIONS / 15);
    }

    @Test
    void anchorsMoveAwayFromTermsThatEveryMessageHas() {
        subscribe(n -> "a = 'a%d' AND b = 'b%d'".formatted(n % 50, n % 20));
        String everyA = list("a", 50);
        String everyB = list("b", 20);

        assertThat(failuresAfterLearning("{\"a\": " + everyA + ", \"b\": \"none\"}"))
                .isZero();
        assertThat(failuresAfterLearning("{\"a\": \"none\", \"b\": " + everyB + "}"))
                .isZero();
        assertThat(match("{\"a\": " + everyA + ", \"b\": " + everyB + "}").size())
                .isEqualTo(SUBSCRIPTIONS);
    }

    @Test
    void listsCostTheirSumAndNotTheirProduct() {
        String values = list("v", 1_000).replace('[', '(').replace(']', ')');
        registry.put(0, compile("a IN %s AND b IN %s AND c IN %s".formatted(values, values, values)));
        registry.publish();

        assertThat(registry.figures().terms()).isEqualTo(3_000);
        assertThat(registry.figures().clusters()).isZero();
        assertThat(match("{\"a\": \"v999\", \"b\": \"v0\", \"c\": \"v500\"}").size())
                .isOne();
    }

    private int failuresAfterLearning(String message) {
        match(message);
        assertThat(worker.feedback().failedSlots().length).isGreaterThan(SUBSCRIPTIONS / 2);
        for (int i = 0; i < 3_000; i++) {
            match(message);
            learner.offer(worker.feedback());
            learner.step(registry);
            registry.publish();
            registry.sweep(Long.MAX_VALUE, Integer.MAX_VALUE);
        }
        return worker.feedback().failedSlots().length;
    }

    private void subscribe(IntFunction<String> filter) {
        IntStream.range(1_000, 1_000 + SUBSCRIPTIONS).forEach(n -> registry.put(n, compile(filter.apply(n))));
        registry.publish();
    }

    private Compiled compile(String filter) {
        return compiler.compile(Definition.of(Language.FILTER, filter));
    }

    private Outcome<Integer> match(String message) {
        return worker.match(Payload.of(message.getBytes(StandardCharsets.UTF_8)), registry.current(), true, null);
    }

    private static String list(String prefix, int size) {
        return IntStream.range(0, size)
                .mapToObj(n -> '"' + prefix + n + '"')
                .collect(Collectors.joining(",", "[", "]"));
    }
}
