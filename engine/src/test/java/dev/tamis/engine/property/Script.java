package dev.tamis.engine.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.oracle.Message;
import dev.tamis.engine.oracle.Subscription;
import dev.tamis.engine.read.Payload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Changes and matches with their right answers, worked out once and then played to an engine of each tuning. */
record Script(String name, List<Step> steps) {
    sealed interface Step {}

    /** An abandoned batch throws after its last change. */
    record Batch(List<Change> changes, boolean abandoned) implements Step {}

    /** Repeating messages costs the oracles nothing, and lets the index learn. */
    record Matches(List<Expectation> expectations, int rounds) implements Step {}

    /** Without a subscription, this is a removal. */
    record Change(int key, Optional<Subscription> subscription, boolean keyWasTaken) {
        void applyTo(Map<Integer, Subscription> registered) {
            subscription.ifPresentOrElse(present -> registered.put(key, present), () -> registered.remove(key));
        }
    }

    private static final class Abandoned extends RuntimeException {}

    /** Returns the arguments of one test for each variant. */
    Stream<Arguments> under(Variant... variants) {
        return Stream.of(variants).map(variant -> Arguments.of(this, variant));
    }

    /** Checks every answer, and at the end that removing all subscriptions leaves nothing behind. */
    void play(Variant variant) {
        String run = name + ", " + variant;
        Engine<Integer> engine = new Engine<>(variant.settings());
        Map<Integer, Subscription> registered = new HashMap<>();
        for (Step step : steps) {
            if (step instanceof Batch batch) {
                apply(batch, engine, registered, run);
            } else if (step instanceof Matches matches) {
                for (int round = 0; round < matches.rounds(); round++) {
                    matches.expectations()
                            .forEach(expected -> expected.check(
                                    engine.match(expected.message().payload()), registered, run));
                }
            }
        }
        engine.change(changes -> registered.keySet().forEach(changes::remove));
        Engine<Integer> unused = new Engine<>(variant.settings());
        Payload last = new Message("<a><b>1</b></a>").payload();
        assertThat(engine.match(last).size()).as(run).isZero();
        unused.match(last);
        assertThat(engine.figures())
                .as("%s: what is left after removing everything", run)
                .isEqualTo(unused.figures());
        assertThat(engine.subscriptionBytes())
                .as("%s: the bytes that are left", run)
                .isZero();
    }

    private static Compiled compile(Change change, Engine<Integer> engine) {
        return engine.compile(change.subscription().orElseThrow().definition());
    }

    static void apply(Batch batch, Engine<Integer> engine, Map<Integer, Subscription> registered, String run) {
        Runnable attempt = () -> engine.change(changes -> {
            List<Change> all = batch.changes();
            List<Change> together = all.subList(0, all.size() / 2).stream()
                    .takeWhile(change -> change.subscription().isPresent())
                    .toList();
            changes.putAll(
                    together.stream().map(Change::key).toList(),
                    together.stream().map(change -> compile(change, engine)).toList());
            for (Change change : all.subList(together.size(), all.size())) {
                boolean taken = change.subscription().isPresent()
                        ? changes.put(change.key(), compile(change, engine))
                        : changes.remove(change.key());
                if (taken != change.keyWasTaken()) {
                    throw new AssertionError(run + ": " + change + " returned " + taken);
                }
            }
            if (batch.abandoned()) {
                throw new Abandoned();
            }
        });
        if (batch.abandoned()) {
            assertThatThrownBy(attempt::run).as(run).isInstanceOf(Abandoned.class);
        } else {
            attempt.run();
            batch.changes().forEach(change -> change.applyTo(registered));
        }
        assertThat(engine.size()).as(run).isEqualTo(registered.size());
    }

    @Override
    public String toString() {
        return name;
    }
}
