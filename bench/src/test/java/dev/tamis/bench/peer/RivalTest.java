package dev.tamis.bench.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tamis.bench.contestant.Agreement;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.contestant.Twin;
import dev.tamis.bench.input.Input;
import dev.tamis.workloads.Scale;
import dev.tamis.workloads.Twinned;
import dev.tamis.workloads.Workloads;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RivalTest {
    private static final Duration UNHURRIED = Duration.ofMinutes(5);

    @ParameterizedTest
    @CsvSource({
        "auction, LOOP ESPER RULER LUCENE ARTEMIS",
        "ranges, LOOP ESPER LUCENE ARTEMIS",
        "ticker, LOOP ESPER LUCENE ARTEMIS",
        "alerts, LUCENE",
        "fences, JTS",
        "urls, HYPERSCAN",
        "agents, HYPERSCAN",
        "patterns, RULER",
        "paths, YFILTER SAXON",
        "twigs, YFILTER SAXON",
        "transform, SAXON",
        "shapes, YFILTER SAXON"
    })
    void eachRivalAgreesWithTamis(String workload, String expected) throws Exception {
        Input input = tiny(workload);
        var tamis = new Tamis(input);
        List<Rival> rivals = Arrays.stream(Rival.values())
                .filter(rival -> rival != Rival.FLOOR && rival.takes(input))
                .toList();

        assertThat(rivals.stream().map(Rival::name)).containsExactly(expected.split(" "));
        for (Rival rival : rivals) {
            assumeTrue(rival.isAvailable(), rival.title() + " does not run here");
            try (Contestant contestant = rival.load(input)) {
                assertThat(Agreement.check(input, tamis, contestant, UNHURRIED).matches())
                        .as(rival.title())
                        .isPositive();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"computed", "computed-scaled", "computed-apart", "items"})
    void eachTwinAgreesWithItsWorkload(String workload) throws Exception {
        Input input = tiny(workload);
        var twin = new Twin(input, (Twinned) input.generator());

        assertThat(Agreement.check(input, new Tamis(input), twin, UNHURRIED).matches())
                .isPositive();
    }

    @Test
    void aMissedMatchIsADisagreementThatNamesItsCondition() {
        Input input = tiny("auction");
        var whole = new Tamis(input);
        var half = new Tamis(input.withSize(input.size() / 2));

        assertThatExceptionOfType(Agreement.Disagreement.class)
                .isThrownBy(() -> Agreement.check(input, whole, half, UNHURRIED))
                .withMessageContaining("only Tamis gives publisher =");
        assertThatExceptionOfType(Agreement.Disagreement.class)
                .isThrownBy(() -> Agreement.check(input, half, whole, UNHURRIED))
                .withMessageContaining("only the other gives publisher =");
    }

    private static Input tiny(String name) {
        Input input = Input.generated(name, Workloads.generate(name, 3, new Scale(0.01)));
        int messages = name.equals("patterns") ? 2_000 : 30;
        return input.withSize(Math.min(input.size(), 1_000))
                .withMessages(input.messages().subList(0, messages));
    }
}
