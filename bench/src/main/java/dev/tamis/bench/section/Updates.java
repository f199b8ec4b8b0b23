package dev.tamis.bench.section;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.tamis.bench.contestant.Loop;
import dev.tamis.bench.contestant.Traffic;
import dev.tamis.bench.contestant.Traffic.Load;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Heap;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.RatePlot;
import dev.tamis.bench.report.Row;
import dev.tamis.engine.context.Accuracy;
import dev.tamis.workloads.Roaming;
import dev.tamis.workloads.Workloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** AGILE beside an eager index and no index, while subscribers move: at each rate of updates, and over time. */
final class Updates implements Section {
    private static final Map<Accuracy, String> NAMES =
            new EnumMap<>(Map.of(Accuracy.ADAPTIVE, "AGILE", Accuracy.EAGER, "eager", Accuracy.NONE, "no index"));
    private static final List<Integer> RATES = List.of(0, 10, 1_000, 100_000, Load.ALONE);
    private static final int MIDDLE_RATE = 1_000;

    /** AGILE has to adapt, and the others only to be compiled. */
    private static final Duration ADAPTING = Duration.ofSeconds(6);

    private static final Duration WARMING = Duration.ofSeconds(1);
    private static final Duration SLICE = Duration.ofMillis(400);
    private static final int SLICES = 8;

    /** How long AGILE has to regain its speed once updates stop, whatever the length of the run. */
    private static final Duration RECOVERING = Duration.ofSeconds(10);
    /** Where a single round takes this long, two slices must do. */
    private static final Duration SLOW_ROUND = Duration.ofSeconds(2);

    private record Phase(String caption, int slices, Load load) {}

    @Override
    public String name() {
        return "updates";
    }

    @Override
    public List<String> workloads() {
        return Workloads.roamingNames();
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        if (!(trial.input().generator() instanceof Roaming workload)) {
            throw new IOException("'updates' runs only on " + String.join(", ", workloads()));
        }
        return new Run(trial, workload).rows();
    }

    /** The same three matchers meet one rate after another, so AGILE starts each from what the last one left. */
    private static final class Run {
        private final Trial trial;
        private final Roaming workload;
        private final boolean hasTargets;
        private final int[] everyone;
        private final int[] everywhere;
        private final Map<Accuracy, Traffic> matchers = new EnumMap<>(Accuracy.class);
        private final List<Row> rows = new ArrayList<>();

        Run(Trial trial, Roaming workload) {
            this.trial = trial;
            this.workload = workload;
            hasTargets = trial.input().name().equals("moving");
            everyone = IntStream.range(0, workload.size()).toArray();
            everywhere = IntStream.range(0, workload.messageCount()).toArray();
        }

        List<Row> rows() throws Exception {
            load();
            var plot = new RatePlot("Messages and updates a second, on one thread", "Updates for each message");
            Map<Integer, Map<Accuracy, Figure>> byRate = new LinkedHashMap<>();
            for (int rate : RATES) {
                if (rate == MIDDLE_RATE) {
                    save("time", overTime());
                    reportRecovery(Objects.requireNonNull(byRate.get(0)));
                }
                Map<Accuracy, Figure> figures = race(new Load(rate, everyone, everywhere));
                int x = RATES.indexOf(rate);
                plot.tick(x, rate == Load.ALONE ? "alone" : Figure.digits(rate));
                figures.forEach((accuracy, figure) ->
                        plot.point(nameOf(accuracy), x, figure.value() * (Math.max(rate, 0) + 1)));
                report(rate, figures);
                byRate.put(rate, figures);
            }
            reportWorst(byRate);
            save("rates", plot);
            return rows;
        }

        private void load() {
            long before = Heap.live();
            for (Accuracy accuracy : NAMES.keySet()) {
                matchers.put(accuracy, new Traffic(workload, trial.input().messages(), accuracy));
                if (accuracy == Accuracy.ADAPTIVE) {
                    rows.add(Row.of(
                                    "bytes a subscriber",
                                    Figure.once((double) (Heap.live() - before) / workload.size(), " B"))
                            .noting("with its name, its context, its key and the benchmark's own copy of its place"));
                }
            }
            Heap.live();
        }

        private Map<Accuracy, Figure> race(Load load) {
            Map<Accuracy, DoubleArrayList> samples = new EnumMap<>(Accuracy.class);
            matchers.forEach((accuracy, traffic) -> {
                if (accuracy == Accuracy.ADAPTIVE || load.updates() < MIDDLE_RATE) {
                    traffic.run(load, trial.timer().lengthened(accuracy == Accuracy.ADAPTIVE ? ADAPTING : WARMING));
                }
                samples.put(accuracy, new DoubleArrayList());
            });
            for (int slice = 0; slice < SLICES; slice++) {
                samples.forEach((accuracy, rates) -> {
                    if (rates.size() < 2 || rates.get(0) * SLOW_ROUND.toSeconds() > 1) {
                        rates.add(slice(accuracy, load));
                    }
                });
            }
            matchers.values().forEach(Traffic::check);
            Map<Accuracy, Figure> figures = new EnumMap<>(Accuracy.class);

            samples.forEach((accuracy, rates) -> figures.put(accuracy, mean(rates.toArray())));
            return figures;
        }

        /** Not the median: the slices that collect garbage or merge runs are part of the price. */
        private static Figure mean(double[] rates) {
            return new Figure(
                    Arrays.stream(rates).average().orElseThrow(),
                    Figure.of(rates, "").noise(),
                    "/s");
        }

        private double slice(Accuracy accuracy, Load load) {
            if (accuracy == Accuracy.ADAPTIVE) {
                trial.timer().profiler().resume();
            }
            double rate = Objects.requireNonNull(matchers.get(accuracy))
                    .run(load, trial.timer().lengthened(SLICE));
            trial.timer().profiler().pause();
            return rate;
        }

        private void report(int rate, Map<Accuracy, Figure> figures) throws Exception {
            Figure agile = Objects.requireNonNull(figures.get(Accuracy.ADAPTIVE));
            String mix = mixOf(rate);
            Must must = rate <= 0 ? Must.atLeast(1 / 1.25) : rate == MIDDLE_RATE ? Must.atLeast(1.5) : null;
            for (Accuracy other : List.of(Accuracy.EAGER, Accuracy.NONE)) {
                rows.add(Row.ratio(
                                mix + ", speed against " + nameOf(other),
                                agile,
                                Objects.requireNonNull(figures.get(other)))
                        .must(hasTargets ? must : null));
            }
            if (rate == 0 && hasTargets) {
                Input ranges = Input.generated("ranges", Workloads.generate("ranges", 1, trial.scale()));
                Figure loop =
                        trial.timer().rival(Loop.of(ranges), ranges.messages()).figure();
                rows.add(Row.ratio(mix + ", speed against the loop of `ranges`", agile, loop)
                        .must(Must.atLeast(15)));
            }
        }

        private void reportWorst(Map<Integer, Map<Accuracy, Figure>> byRate) {
            List<Row> all = new ArrayList<>();
            byRate.forEach((rate, figures) -> {
                for (Accuracy other : List.of(Accuracy.EAGER, Accuracy.NONE)) {
                    all.add(Row.ratio(
                                    "speed against the better of eager and no index, at the worst rate",
                                    Objects.requireNonNull(figures.get(Accuracy.ADAPTIVE)),
                                    Objects.requireNonNull(figures.get(other)))
                            .noting(mixOf(rate) + ", against " + nameOf(other)));
                }
            });
            Row worst = Collections.min(
                    all, Comparator.comparingDouble(row -> row.result().value()));
            rows.add(worst.must(trial.input().name().startsWith("moving") ? Must.atLeast(0.9) : null));
        }

        /** It follows {@link #overTime}, which ends with the time for recovering. */
        private void reportRecovery(Map<Accuracy, Figure> before) {
            Load still = new Load(0, everyone, everywhere);
            Figure after = mean(IntStream.range(0, SLICES)
                    .mapToDouble(slice -> slice(Accuracy.ADAPTIVE, still))
                    .toArray());
            rows.add(Row.ratio(
                            "speed " + RECOVERING.toSeconds() + " s after updates stop, against before they began",
                            after,
                            Objects.requireNonNull(before.get(Accuracy.ADAPTIVE)))
                    .must(hasTargets ? Must.atLeast(0.8) : null));
        }

        private static String mixOf(int rate) {
            return rate == Load.ALONE ? "updates alone" : Figure.digits(rate) + " updates a message";
        }

        /** It follows the low rates, and so starts with nearly every entry sharp. */
        private RatePlot overTime() {
            int[] lowMovers = third(everyone, subscriber -> workload.start(subscriber)[0]);
            int[] highMovers = third(everyone, subscriber -> -workload.start(subscriber)[0]);
            int[] lowEvents = third(everywhere, message -> workload.event(message)[0]);
            int[] highEvents = third(everywhere, message -> -workload.event(message)[0]);
            double seconds = trial.timer().lengthened(SLICE).toNanos() / 1e9;
            List<Phase> phases = List.of(
                    new Phase("none", 8, new Load(0, everyone, everywhere)),
                    new Phase("1,000 west, messages east", 30, new Load(MIDDLE_RATE, lowMovers, highEvents)),
                    new Phase("1,000 east, messages west", 30, new Load(MIDDLE_RATE, highMovers, lowEvents)),
                    new Phase(
                            "none",
                            (int) Math.round(RECOVERING.toSeconds() / seconds),
                            new Load(0, everyone, everywhere)));
            var plot = new RatePlot("Messages a second, as the updates for each message change", "Seconds");

            plot.tick(0, "0");
            int start = 0;
            for (Phase phase : phases) {
                int end = start + phase.slices();
                plot.caption((start + end) * seconds / 2, phase.caption());
                plot.tick(end * seconds, Figure.digits(end * seconds));
                for (int slice = start; slice < end; slice++) {
                    plot.point(
                            nameOf(Accuracy.ADAPTIVE), (slice + 0.5) * seconds, slice(Accuracy.ADAPTIVE, phase.load()));
                    // The eager index has nothing to adapt, so a few samples show it.
                    if ((slice - start) % 10 == 0 || slice == end - 1) {
                        plot.point(
                                nameOf(Accuracy.EAGER), (slice + 0.5) * seconds, slice(Accuracy.EAGER, phase.load()));
                    }
                }
                start = end;
            }
            matchers.values().forEach(Traffic::check);
            return plot;
        }

        private void save(String kind, RatePlot plot) throws IOException {
            Path folder = Files.createDirectories(Path.of(System.getProperty("bench.results", "results")));
            Files.writeString(folder.resolve(trial.input().name() + "-" + kind + ".svg"), plot.svg());
        }

        /** Returns the third of the numbers that lie furthest west, in their own order. */
        private static int[] third(int[] numbers, IntToDoubleFunction eastward) {
            double[] places = Arrays.stream(numbers).mapToDouble(eastward).toArray();
            double border = Arrays.stream(places)
                    .sorted()
                    .skip(places.length / 3)
                    .findFirst()
                    .orElseThrow();
            return Arrays.stream(numbers)
                    .filter(number -> places[number] <= border)
                    .toArray();
        }

        private static String nameOf(Accuracy accuracy) {
            return Objects.requireNonNull(NAMES.get(accuracy));
        }
    }
}
