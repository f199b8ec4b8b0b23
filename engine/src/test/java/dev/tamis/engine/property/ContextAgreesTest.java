package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.context.Accuracy;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Verdict;
import dev.tamis.engine.variables.Context;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine agrees with the oracles while contexts move, subscriptions come and go, and the load swings. */
class ContextAgreesTest {
    private static final int KEYS = 120;
    private static final int SUBSCRIBERS = 12;
    private static final int ROUNDS = 12;

    static Stream<Arguments> sources() {
        return Stream.of(
                        runs("filters", 4, ContextSource::filters),
                        runs("numbers", 6, ContextSource::numbers),
                        runs("XPaths", 1, ContextSource::xpaths),
                        runs(
                                "filters with parameters",
                                3,
                                dice -> ContextSource.filters(dice).withParameters(dice)),
                        runs(
                                "numbers with parameters",
                                2,
                                dice -> ContextSource.numbers(dice).withParameters(dice)),
                        runs(
                                "XPaths with parameters",
                                1,
                                dice -> ContextSource.xpaths(dice).withParameters(dice)),
                        runs("a city", 1, dice -> Travels.around(dice, 47.4, 8.5)),
                        runs(
                                "a city with parameters",
                                1,
                                dice -> Travels.around(dice, 47.4, 8.5).withParameters(dice)),
                        runs("the date line", 1, dice -> Travels.around(dice, -17, 180)),
                        runs("the pole", 1, dice -> Travels.around(dice, 89.4, -40)))
                .flatMap(runs -> runs);
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("sources")
    void agreesWithTheOracles(String name, long seed, Function<Dice, ContextSource> sources) {
        Dice dice = new Dice(seed);
        Run run = new Run(name + ", seed " + seed, dice, sources.apply(dice));
        run.update(SUBSCRIBERS * 2);
        run.change(KEYS);
        for (int round = 0; round < ROUNDS; round++) {
            run.update(dice.oneOf(1, 10, 60));
            run.change(dice.oneOf(0, 3, 20));
            // Once finds the strays at the root. Many times files them again, and then sharpens them.
            run.match(dice.oneOf(1, 8, 40));
        }
        run.finish();
    }

    private static Stream<Arguments> runs(String name, int seeds, Function<Dice, ContextSource> sources) {
        return Seeds.stream(seeds).map(seed -> Arguments.of(name, seed, sources));
    }

    /** Plays the same to an engine of each accuracy. */
    private static final class Run {
        private final String name;
        private final Dice dice;
        private final ContextSource source;
        private final Map<Accuracy, Engine<Integer>> engines = new EnumMap<>(Accuracy.class);
        private final Map<String, Map<String, Object>> contexts = new HashMap<>();
        private final Map<Integer, Subscription> subscriptions = new HashMap<>();
        private int matches;

        Run(String name, Dice dice, ContextSource source) {
            this.name = name;
            this.dice = dice;
            this.source = source;
            Settings settings = dice.oneOf(Variant.DEFAULT, Variant.RESTLESS_ANCHORS, Variant.DERIVING_AT_ONCE)
                    .settings();
            for (Accuracy accuracy : Accuracy.values()) {
                engines.put(
                        accuracy,
                        new Engine<>(settings.withTuning(settings.tuning().withAccuracy(accuracy))));
            }
        }

        void update(int count) {
            for (int i = 0; i < count; i++) {
                String subscriber = subscriberOf(dice.below(KEYS));
                Map<String, Object> context = contexts.computeIfAbsent(subscriber, none -> new HashMap<>());
                Map<String, Object> patch = source.updates().apply(context);
                context.putAll(patch);
                context.values().removeIf(Objects::isNull);
                boolean whole = dice.oneIn(5);
                for (Engine<Integer> engine : engines.values()) {
                    if (whole) {
                        engine.setContexts(Map.of(subscriber, Context.EMPTY.patched(context)));
                    } else {
                        engine.updateContext(subscriber, patch);
                    }
                }
            }
        }

        /** A third of the small batches are abandoned, and must leave no trace. */
        void change(int count) {
            Map<Integer, Subscription> batch = new HashMap<>();
            for (int i = 0; i < count; i++) {
                batch.put(
                        dice.below(KEYS),
                        dice.oneIn(5) ? null : source.subscriptions().get());
            }
            boolean abandoned = count < KEYS && dice.oneIn(3);
            for (Engine<Integer> engine : engines.values()) {
                Throwable thrown = catchThrowable(() -> engine.change(changes -> {
                    batch.forEach((key, subscription) -> {
                        if (subscription == null) {
                            changes.remove(key);
                        } else {
                            changes.put(
                                    key,
                                    engine.compile(subscription.definition()).forSubscriber(subscriberOf(key)));
                        }
                    });
                    if (abandoned) {
                        throw new CancellationException();
                    }
                }));
                if (thrown != null && !(thrown instanceof CancellationException)) {
                    throw new AssertionError(name, thrown);
                }
            }
            if (!abandoned) {
                subscriptions.putAll(batch);
                subscriptions.values().removeIf(Objects::isNull);
            }
        }

        void match(int repeats) {
            List<Expectation> expectations =
                    dice.several(6, 6, () -> expect(source.messages().get()));
            engines.forEach((accuracy, engine) -> {
                for (int i = 0; i < (accuracy == Accuracy.ADAPTIVE ? repeats : 1); i++) {
                    for (Expectation expected : expectations) {
                        expected.check(
                                engine.match(expected.message().payload()),
                                subscriptions,
                                name + ", " + accuracy + ", " + contexts);
                    }
                }
            });
        }

        void finish() {
            assertThat(matches).as("matches").isPositive();
            assertThat(engines.get(Accuracy.ADAPTIVE).figures().refilings()).isPositive();
            Map<String, Long> nothing = new Engine<>(Settings.DEFAULT).figures().asMap();
            for (Engine<Integer> engine : engines.values()) {
                engine.change(changes -> subscriptions.keySet().forEach(changes::remove));
                assertThat(engine.figures().asMap()).as("what is left").isEqualTo(nothing);
                assertThat(engine.figures().strays()).isZero();
            }
        }

        private Expectation expect(Message message) {
            Expectation expectation = new Expectation(message, new BitSet(), new BitSet());
            subscriptions.forEach((key, subscription) -> {
                Verdict verdict = subscription.judge(message, contexts.getOrDefault(subscriberOf(key), Map.of()));
                expectation.matches().set(key, verdict == Verdict.MATCH);
                expectation.undecided().set(key, verdict == Verdict.UNDECIDED);
            });
            matches += expectation.matches().cardinality();
            return expectation;
        }

        private static String subscriberOf(int key) {
            return "s" + key % SUBSCRIBERS;
        }
    }
}
