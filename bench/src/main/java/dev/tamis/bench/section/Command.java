package dev.tamis.bench.section;

import dev.tamis.bench.form.Orders;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Program;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code tamis match} with one condition, from launch to exit: beside an empty Java program, and beside {@code jq}. */
final class Command implements Section {
    private static final int TURNS = 7;

    /** Does nothing. */
    public static final class Empty {
        private Empty() {}

        public static void main(String[] arguments) {}
    }

    @Override
    public String name() {
        return "command";
    }

    @Override
    public List<String> workloads() {
        return List.of("forms");
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        Path file = Files.createTempFile("tamis-bench", null);
        try {
            var rows = new ArrayList<Row>();
            Program empty = Program.of(
                    Path.of(System.getProperty("java.home"), "bin", "java"),
                    "-cp",
                    Path.of(Empty.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI()),
                    Empty.class.getName());
            Program filter = Program.tamis("match", "--print-messages", "--filter", "price = 0 AND qty > 1", file);
            Orders.write(file, Orders.XML.small(), 1);
            rows.add(inTurns(
                    "an XPath on one message, against an empty Java program",
                    Program.tamis("match", "--xpath", "/order[qty > 1]", file),
                    empty,
                    TURNS));
            Orders.write(file, Orders.JSON.small(), 1);
            rows.add(inTurns("a filter on one message, against an empty Java program", filter, empty, TURNS)
                    .must(Must.atMost(8)));
            Program jq = Program.of("jq", "--compact-output", "select(.price == 0 and .qty > 1)", file);
            for (int count : new int[] {1, 10_000, trial.scale().count(200_000)}) {
                Orders.write(file, Orders.JSON.small(), count);
                if (filter.run().output().lines().count()
                        != jq.run().output().lines().count()) {
                    throw new IOException("jq selects other messages");
                }
                rows.add(inTurns(
                        String.format(Locale.ROOT, "a filter on %,d bytes, against jq", Files.size(file)),
                        filter,
                        jq,
                        count == 1 ? TURNS : 2));
            }
            return rows;
        } finally {
            Files.delete(file);
        }
    }

    private static Row inTurns(String measure, Program tamis, Program other, int turns) throws IOException {
        tamis.run();
        double[] ours = new double[turns];
        double[] theirs = new double[turns];
        for (int turn = 0; turn < turns; turn++) {
            ours[turn] = tamis.run().seconds();
            theirs[turn] = other.run().seconds();
        }
        return Row.ratio(measure, Figure.of(ours, " s"), Figure.of(theirs, " s"));
    }
}
