package dev.tamis.bench.section;

import dev.tamis.bench.contestant.Agreement;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.contestant.Twin;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import dev.tamis.workloads.Spellings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rows of {@link Throughput} for {@link Spellings}: each spelling against its twin. */
final class Spelled {
    private static final String TABLE = "Each spelling's time, against its twin";
    private static final Must MUST = Must.atMost(5);

    private Spelled() {}

    static List<Row> rows(Trial trial, Spellings workload) throws Exception {
        var rows = new ArrayList<Row>();
        for (Spellings spelling : workload.each()) {
            System.err.println("bench:   " + spelling.name());
            Input input = Input.generated(trial.input().name(), spelling);
            Tamis tamis = new Tamis(input, spelling::context);
            Twin twin = new Twin(input, spelling);
            Agreement agreement =
                    Agreement.check(input, tamis, twin, trial.timer().lengthened(Duration.ofSeconds(1)));
            Figure own = trial.timer().tamis(tamis, input.messages());
            Figure best = trial.timer().tamis(twin.tamis(), twin.messages());
            rows.add(Row.cost(spelling.name(), own, best)
                    .in(TABLE)
                    .must(MUST)
                    .noting(spelling.condition(0) + "; " + agreement));
        }
        return rows;
    }
}
