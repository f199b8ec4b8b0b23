package dev.tamis.bench.partition;

import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Plot;
import dev.tamis.bench.report.Row;
import dev.tamis.cluster.partition.DryRun;
import dev.tamis.cluster.partition.Strategy;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.condition.Condition;
import dev.tamis.engine.read.Payload;
import dev.tamis.workloads.Scale;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The traffic of the four ways to place rectangles. Every message is also matched, so a missed bucket fails the run. */
public final class RangeStrategies implements Simulation {
    private static final int PER_NODE = 10_000;
    private static final int WIDEST = 4_000;
    private static final int MESSAGES = 2_000;

    @Override
    public String name() {
        return "ranges";
    }

    @Override
    public Findings run(Scale scale) {
        List<Row> rows = new ArrayList<>();
        List<Plot> plots = new ArrayList<>();
        for (String kind : List.of("uniform", "clustered")) {
            Rectangles rectangles = new Rectangles(PER_NODE, kind.equals("clustered"), WIDEST);
            List<Condition> conditions = rectangles.conditions(scale);
            List<Payload> messages = rectangles.messages(MESSAGES);
            List<int[]> matches = matches(Simulation.engine(conditions, number -> true), messages);
            double mean =
                    matches.stream().mapToInt(each -> each.length).average().orElseThrow();
            rows.add(Row.of("matches of a message, " + kind, Figure.once(mean, "")));
            Plot plot = new Plot("Traffic on " + kind + " rectangles", "");
            for (Strategy strategy :
                    List.of(Strategy.OFFLINE_R_TREE, Strategy.ONLINE_R_TREE, Strategy.K_MEANS, Strategy.RANDOM)) {
                DryRun cluster = new DryRun(strategy, NODES, conditions, Settings.DEFAULT);
                IntStream.range(0, MESSAGES).forEach(i -> cluster.send(messages.get(i), matches.get(i)));
                DryRun.Report report = cluster.report();
                plot.bar(strategy.key(), report.traffic());
                rows.add(Row.of("traffic, " + kind + ", " + strategy.key(), Figure.once(report.traffic(), ""))
                        .noting(String.format(
                                Locale.ROOT,
                                "needed %.3f; imbalance %.2f, of messages %.2f, of matches %.2f",
                                report.needed(),
                                report.imbalance(),
                                report.messageImbalance(),
                                report.matchImbalance())));
            }
            plots.add(plot);
        }
        return new Findings(rows, plots);
    }

    private static List<int[]> matches(Engine<Integer> engine, List<Payload> messages) {
        return messages.stream()
                .map(engine::match)
                .map(outcome ->
                        IntStream.range(0, outcome.size()).map(outcome::key).toArray())
                .toList();
    }
}
