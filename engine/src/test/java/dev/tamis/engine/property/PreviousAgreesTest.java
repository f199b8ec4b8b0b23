package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.Tuning;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.On;
import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.oracle.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Entering, leaving and the previous message's paths agree with the oracles' verdicts on each message by itself. */
class PreviousAgreesTest {
    private static final int SUBSCRIPTIONS = 150;

    private record Registered(Subscription condition, On on, Subscription scope) {
        Verdict judge(Message message) {
            Verdict within = scope == null ? Verdict.MATCH : scope.judge(message);
            return within == Verdict.MATCH ? condition.judge(message) : within;
        }

        Verdict judge(Message previous, Message message) {
            Verdict within = scope == null ? Verdict.MATCH : scope.judge(message);
            Verdict before = previous == null ? Verdict.NO_MATCH : judge(previous);
            Verdict now = judge(message);
            if (within != Verdict.MATCH || before == Verdict.UNDECIDED || now == Verdict.UNDECIDED) {
                return within == Verdict.NO_MATCH ? within : Verdict.UNDECIDED;
            }
            return Verdict.of(
                    switch (on) {
                        case MATCH -> now == Verdict.MATCH;
                        case ENTER -> now == Verdict.MATCH && before == Verdict.NO_MATCH;
                        case LEAVE -> now == Verdict.NO_MATCH && before == Verdict.MATCH;
                        case MATCH_OR_LEAVE -> now == Verdict.MATCH || before == Verdict.MATCH;
                    });
        }
    }

    static Stream<Long> seeds() {
        return Seeds.stream(3);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void enteringAndLeavingFollowTheTwoVerdicts(long seed) {
        Dice dice = new Dice(seed);
        Source source = Source.mixed(dice);
        Engine<Integer> engine = new Engine<>(
                dice.oneOf(Variant.RESTLESS_ANCHORS, Variant.XPUSH_ALWAYS).settings());
        Map<Integer, Registered> registered = new HashMap<>();
        Set<On> notified = new HashSet<>();
        Message previous = null;
        for (int round = 0; round < 60; round++) {
            for (int change = 0; change < (round == 0 ? SUBSCRIPTIONS : 4); change++) {
                int key = dice.below(SUBSCRIPTIONS);
                Registered next = new Registered(
                        source.subscriptions().get(), dice.oneOf(On.values()), dice.oneIn(3) ? filter(source) : null);
                if (dice.oneIn(5)) {
                    engine.change(changes -> changes.remove(key));
                    registered.remove(key);
                } else {
                    engine.change(changes -> changes.put(key, compile(engine, next)));
                    registered.put(key, next);
                }
            }
            assertThat(engine.size()).isEqualTo(registered.size());
            Message message = source.messages().get();
            Message before = dice.oneIn(6) ? null : previous;
            Outcome<Integer> outcome = engine.match(message.payload().after(before == null ? null : before.payload()));
            List<Integer> found = new ArrayList<>();
            outcome.forEach(found::add);
            assertThat(found).doesNotHaveDuplicates().hasSize(outcome.size());
            registered.forEach((key, each) -> {
                Verdict verdict = each.judge(before, message);
                if (verdict != Verdict.UNDECIDED) {
                    assertThat(found.contains(key))
                            .as("%s on %s after %s", each, message, before)
                            .isEqualTo(verdict == Verdict.MATCH);
                }
            });
            found.forEach(key -> notified.add(registered.get(key).on()));
            previous = message;
        }
        assertThat(notified).containsExactlyInAnyOrder(On.values());
    }

    /** A scope is tried on the previous message through its paths, so this reads that message with every kind of test. */
    @ParameterizedTest
    @MethodSource("seeds")
    void thePreviousMessageReadsAsItWouldByItself(long seed) {
        Dice dice = new Dice(seed);
        Source source = Source.filters(dice);
        Engine<Integer> engine = new Engine<>(Variant.DEFAULT.settings());
        List<Subscription> scopes =
                Stream.generate(() -> filter(source)).limit(400).toList();
        Compiled absent = engine.compile(Definition.of(Language.FILTER, "NOT EXISTS previous(this)"));
        engine.change(changes -> IntStream.range(0, scopes.size())
                .forEach(key -> changes.put(
                        key, absent.within(engine.compile(scopes.get(key).definition())))));
        int hidden = 0;
        for (int round = 0; round < 40; round++) {
            Message previous = source.messages().get();
            Message message = source.messages().get();
            Set<Integer> found = new HashSet<>();
            engine.match(message.payload().after(previous.payload())).forEach(found::add);
            for (int key = 0; key < scopes.size(); key++) {
                Verdict before = scopes.get(key).judge(previous);
                Verdict now = scopes.get(key).judge(message);
                if (before != Verdict.UNDECIDED && now != Verdict.UNDECIDED) {
                    assertThat(found.contains(key))
                            .as("%s on %s after %s", scopes.get(key), message, previous)
                            .isEqualTo(now == Verdict.MATCH && before == Verdict.NO_MATCH);
                }
            }
            hidden += found.size();
        }
        assertThat(hidden).isPositive();
    }

    /** The previous message shares the tape with this one, which may be too small for both. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aCrowdedTapeHidesNoNotificationSilently(long seed) {
        Dice dice = new Dice(seed);
        Source source = Source.mixed(dice);
        Engine<Integer> engine =
                new Engine<>(Variant.DEFAULT.settings().withTuning(Tuning.DEFAULT.withTapeBytes(1_500)));
        Compiled absent = engine.compile(Definition.of(Language.FILTER, "NOT EXISTS previous(this)"));
        List<Registered> registered = Stream.generate(() -> new Registered(
                        source.subscriptions().get(), dice.oneOf(On.values()), dice.oneIn(3) ? filter(source) : null))
                .limit(SUBSCRIPTIONS)
                .toList();
        engine.change(changes -> IntStream.range(0, SUBSCRIPTIONS).forEach(key -> {
            changes.put(key, compile(engine, registered.get(key)));
            changes.put(~key, absent.within(engine.compile(filter(source).definition())));
        }));
        int unanswered = 0;
        for (int round = 0; round < 40; round++) {
            Message previous = source.messages().get();
            Message message = source.messages().get();
            Outcome<Integer> outcome = engine.match(message.payload().after(previous.payload()));
            Set<Integer> found = new HashSet<>();
            outcome.forEach(found::add);
            unanswered += (int) outcome.failures().values().stream()
                    .filter(Failure::mayHideMatch)
                    .count();
            for (int key = 0; key < SUBSCRIPTIONS; key++) {
                Registered each = registered.get(key);
                Verdict verdict = each.judge(previous, message);
                // Where the previous message has no answer, a match enters.
                boolean mayRepeat = each.on() == On.ENTER && each.judge(message) == Verdict.MATCH;
                if (verdict == Verdict.MATCH
                        ? !outcome.failures().containsKey(key)
                        : verdict == Verdict.NO_MATCH && !mayRepeat) {
                    assertThat(found.contains(key))
                            .as("%s on %s after %s", each, message, previous)
                            .isEqualTo(verdict == Verdict.MATCH);
                }
            }
        }
        assertThat(unanswered).isPositive();
    }

    private static Compiled compile(Engine<Integer> engine, Registered subscription) {
        Compiled compiled = engine.compile(subscription.condition().definition().withOn(subscription.on()));
        return subscription.scope() == null
                ? compiled
                : compiled.within(engine.compile(subscription.scope().definition()));
    }

    private static Subscription filter(Source source) {
        return Stream.generate(source.subscriptions())
                .filter(each -> each.definition().language() == Language.FILTER
                        && each.definition().topics().isEmpty())
                .findFirst()
                .orElseThrow();
    }
}
