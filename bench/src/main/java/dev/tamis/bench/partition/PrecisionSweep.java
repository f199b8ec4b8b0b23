package dev.tamis.bench.partition;

import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Plot;
import dev.tamis.bench.report.Row;
import dev.tamis.cluster.partition.DryRun;
import dev.tamis.cluster.partition.Precision;
import dev.tamis.cluster.partition.PrecisionController;
import dev.tamis.cluster.partition.Strategy;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.read.Payload;
import dev.tamis.workloads.Scale;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Throughput under overload at each precision of the summaries, and what the controller makes of it.
 *
 * <p>Routing and matching are timed on the real code. Sending a record and the dispatcher's link are constants, so the
 * throughput is that of a model: one over the time that a message takes at the busiest stage.
 */
public final class PrecisionSweep implements Simulation {
    /** The dispatcher's time to hand one record to Kafka's producer. */
    private static final double SEND_SECONDS = 1e-6;

    /** A record of 250 bytes, on a link of 1 Gbit/s. */
    private static final double LINK_SECONDS = 2e-6;

    private static final int PER_NODE = 2_000;
    private static final int WIDEST = 1_500;
    private static final int MESSAGES = 8_192;
    private static final int SAMPLES = 5;

    /** Long enough to hold the controller's first search, and one later look at its neighbours. */
    private static final int PERIODS = 100;

    private static final int SETTLING_PERIODS = 20;

    /** The seconds that one message takes at each stage. */
    private record Costs(double routing, double records, double matcher) {
        double dispatcher() {
            return routing + records * SEND_SECONDS;
        }

        double downstream() {
            return Math.max(records * LINK_SECONDS, matcher);
        }

        double rate() {
            return 1 / Math.max(dispatcher(), downstream());
        }
    }

    private final Rectangles rectangles = new Rectangles(PER_NODE, false, WIDEST);

    @Override
    public String name() {
        return "precision";
    }

    @Override
    public Findings run(Scale scale) {
        List<Row> rows = new ArrayList<>();
        Plot plot = new Plot("Thousands of messages a second", "Precision: 0 is none, and 5 is 16 KB for each bucket");
        List<Payload> messages = rectangles.messages(MESSAGES);
        for (Strategy strategy : List.of(Strategy.OFFLINE_R_TREE, Strategy.RANDOM)) {
            List<Condition> conditions = rectangles.conditions(scale);
            long start = Simulation.cpuNanos();
            DryRun cluster = new DryRun(strategy, NODES, conditions, Settings.DEFAULT);
            cluster.send(messages.get(0));
            rows.add(Row.of(
                    "compiling, placing and summarising a rectangle, " + strategy.key(),
                    Figure.once((Simulation.cpuNanos() - start) / 1e3 / conditions.size(), " µs")));
            Engine<Integer> node = Simulation.engine(conditions, number -> cluster.nodeOf(number) == 0);
            Stage stage = new Stage(cluster, messages, matchSeconds(node, messages));
            Map<Precision, Double> rates = new EnumMap<>(Precision.class);
            IntStream.range(0, SAMPLES).forEach(warmUp -> stage.measure());
            for (Precision precision : Precision.values()) {
                stage.change(precision);
                Costs costs = Stream.generate(stage::measure)
                        .limit(SAMPLES)
                        .sorted(Comparator.comparingDouble(Costs::rate))
                        .toList()
                        .get(SAMPLES / 2);
                rates.put(precision, costs.rate());
                plot.point(strategy.key(), precision.ordinal(), costs.rate() / 1e3);
                rows.add(Row.of(
                                "throughput, " + strategy.key() + ", " + precision.bytes() + " bytes",
                                Figure.once(costs.rate(), "/s"))
                        .noting(String.format(
                                Locale.ROOT,
                                "routing %.2f µs, %.2f records, matcher %.2f µs",
                                costs.routing() * 1e6,
                                costs.records(),
                                costs.matcher() * 1e6)));
            }
            rows.add(Row.ratio(
                            "the controller against the peak, " + strategy.key(),
                            Figure.once(control(stage, rates), "/s"),
                            Figure.once(Collections.max(rates.values()), "/s"))
                    .must(Must.atLeast(0.9))
                    .noting("it ended at " + cluster.partitioner().precision().bytes() + " bytes"));
        }
        return new Findings(rows, List.of(plot));
    }

    /**
     * Returns the controller's mean rate over periods of a second, less the time that its changes took. It sees fresh
     * timings, noise and all; its choices are scored on the sweep's curve, which the peak is taken from too.
     */
    private static double control(Stage stage, Map<Precision, Double> rates) {
        PrecisionController controller = new PrecisionController();
        Precision precision = Precision.FINEST;
        double sum = 0;
        for (int period = 0; period < PERIODS; period++) {
            double left = Math.max(0, 1 - stage.change(precision));
            Costs costs = stage.measure();
            double rate = left * costs.rate();
            sum += period >= SETTLING_PERIODS ? left * rates.getOrDefault(precision, 0.0) : 0;
            precision = controller.observe(rate, 1 - left + rate * costs.dispatcher(), rate * costs.downstream());
        }
        return sum / (PERIODS - SETTLING_PERIODS);
    }

    private record Stage(DryRun cluster, List<Payload> messages, double matchSeconds) {
        /** Returns the seconds that it took. */
        double change(Precision precision) {
            long start = Simulation.cpuNanos();
            cluster.partitioner().setPrecision(precision);
            cluster.send(messages.get(0));
            return (Simulation.cpuNanos() - start) / 1e9;
        }

        Costs measure() {
            int[] records = new int[NODES];
            long start = Simulation.cpuNanos();
            for (Payload message : messages) {
                BitSet nodes = cluster.send(message);
                for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
                    records[node]++;
                }
            }
            double routing = (Simulation.cpuNanos() - start) / 1e9;
            IntSummaryStatistics sent = Arrays.stream(records).summaryStatistics();
            return new Costs(
                    routing / messages.size(),
                    (double) sent.getSum() / messages.size(),
                    matchSeconds * sent.getMax() / messages.size());
        }
    }

    /** Returns the time of one node's engine for a message, in its last and warmest pass. */
    private static double matchSeconds(Engine<Integer> node, List<Payload> messages) {
        long start = 0;
        for (int pass = 0; pass < 2 * SAMPLES; pass++) {
            start = Simulation.cpuNanos();
            messages.forEach(node::match);
        }
        return (Simulation.cpuNanos() - start) / 1e9 / messages.size();
    }
}
