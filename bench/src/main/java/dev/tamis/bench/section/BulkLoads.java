package dev.tamis.bench.section;

import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Heap;
import dev.tamis.bench.report.Row;
import dev.tamis.engine.Compiled;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.Tuning;
import dev.tamis.engine.language.Definition;
import java.util.List;
import java.util.stream.IntStream;

/** Times a mechanism that serves loading, and not matching. */
final class BulkLoads {
    private static final int ROUNDS = 3;
    private static final int COMPILED_AHEAD = 50;

    private BulkLoads() {}

    /** Compares subscriptions loaded a second, in turns, after one load that has the JVM compile the code. */
    static Row race(String title, Input input, Tuning without) {
        List<Definition> definitions =
                IntStream.range(0, input.size()).mapToObj(input::definition).toList();
        List<Integer> keys = Tamis.keys(input.size());
        double[] on = new double[ROUNDS];
        double[] off = new double[ROUNDS];
        rate(keys, definitions, Tuning.DEFAULT);
        for (int round = 0; round < ROUNDS; round++) {
            off[round] = rate(keys, definitions, without);
            on[round] = rate(keys, definitions, Tuning.DEFAULT);
        }
        return Row.ratio(title, Figure.of(on, "/s"), Figure.of(off, "/s"));
    }

    private static double rate(List<Integer> keys, List<Definition> definitions, Tuning tuning) {
        Heap.live();
        Engine<Integer> engine = new Engine<>(Settings.DEFAULT.withTuning(tuning));
        long start = System.nanoTime();
        for (int first = 0; first < keys.size(); first += Tamis.BATCH) {
            List<Integer> batch = keys.subList(first, Math.min(first + Tamis.BATCH, keys.size()));
            engine.change(changes -> {
                for (int from = 0; from < batch.size(); from += COMPILED_AHEAD) {
                    List<Integer> some = batch.subList(from, Math.min(from + COMPILED_AHEAD, batch.size()));
                    List<Compiled> compiled = some.stream()
                            .map(key -> engine.admit(definitions.get(key)))
                            .toList();
                    changes.putAll(some, compiled);
                }
            });
        }
        return engine.size() * 1e9 / (System.nanoTime() - start);
    }
}
