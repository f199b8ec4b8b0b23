package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.ExplanationText;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.explain.TestVerdict;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An explanation never contradicts the matcher: neither its verdict, nor the tests that it evaluates on its own. */
class ExplanationsTest {
    private static final Settings SETTINGS = Settings.DEFAULT.withClock(Clock.fixed(Subscription.NOW, ZoneOffset.UTC));
    private static final Explainer EXPLAINER = new Explainer(SETTINGS);

    static Stream<Arguments> runs() {
        return Stream.of(
                        runs("filters", 5, 60, Source::filters),
                        runs("places", 1, 25, dice -> {
                            ContextSource places =
                                    Travels.around(dice, 47.4, 8.5).withParameters(dice);
                            return new Source(places.subscriptions(), places.messages(), places.messages());
                        }),
                        runs("native XPaths", 1, 25, dice -> Source.xpaths(dice, RandomXPaths.Reach.NATIVE)),
                        runs("any XPaths", 1, 25, dice -> Source.xpaths(dice, RandomXPaths.Reach.ALL)),
                        runs("both languages", 1, 40, Source::mixed))
                .flatMap(runs -> runs);
    }

    private static Stream<Arguments> runs(String name, int seeds, int size, Function<Dice, Source> sources) {
        return Seeds.stream(seeds).map(seed -> Arguments.of(name, seed, size, sources));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("runs")
    void agreesWithTheMatcher(String name, long seed, int size, Function<Dice, Source> sources) {
        Dice dice = new Dice(seed);
        Source source = sources.apply(dice);
        List<Subscription> subscriptions = Stream.generate(source.subscriptions())
                .limit(size)
                .map(subscription -> dice.oneIn(10) ? subscription.on(Set.of("news")) : subscription)
                .toList();
        Engine<Subscription> engine = new Engine<>(SETTINGS);
        engine.change(changes -> subscriptions.forEach(each -> changes.put(each, engine.compile(each.definition()))));

        Set<Boolean> verdicts = new HashSet<>();
        for (Message message : Stream.generate(source.messages()).limit(5).toList()) {
            Set<Subscription> matched = new HashSet<>();
            engine.match(message.payload()).forEach(matched::add);
            for (Subscription subscription : subscriptions) {
                FullExplanation explanation =
                        EXPLAINER.explain(subscription.definition(), message.payload(), Subscription.NOW);
                String text = ExplanationText.of(explanation, subscription.toString(), message.toString());

                assertThat(explanation.matches()).as(text).isEqualTo(matched.contains(subscription));
                assertThat(explanation.tests().stream().allMatch(test -> test.verdict() == TestVerdict.PASSED))
                        .as(text)
                        .isEqualTo(explanation.matches());
                assertThat(text).doesNotContain("no details", "cannot be evaluated apart");
                verdicts.add(explanation.matches());
            }
        }
        assertThat(verdicts).as("the verdicts among %s", name).hasSize(2);
    }
}
