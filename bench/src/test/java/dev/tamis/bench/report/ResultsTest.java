package dev.tamis.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Results.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    @Test
    void theReportShowsTheMedianOfTheLatestCallWithItsOwnTwoSides(@TempDir Path folder) throws IOException {
        var results = new Results(folder);
        results.add(List.of(
                loop("first", 1_000, 10),
                entry("first", Row.cost("floor", rate(1_000), rate(20_000)).must(Must.atMost(12)))));
        results.add(List.of(loop("second", 9_000, 10), loop("second", 12_345, 20), loop("second", 20_000, 100)));
        results.writeReport();

        assertThat(Files.readAllLines(folder.resolve("report.md")))
                .filteredOn(line -> line.startsWith("| ticker"))
                .containsExactly(
                        "| ticker | loop | 12,300/s | 20/s | 617× | 200 to 900 | ≥ 400 | yes |",
                        "| ticker | floor | 1,000/s | 20,000/s | 20× | ±14% | ≤ 12 | **no** |");
    }

    private static Entry loop(String call, double tamis, double loop) {
        return entry(call, Row.ratio("loop", rate(tamis), rate(loop)).must(Must.atLeast(400)));
    }

    private static Entry entry(String call, Row row) {
        return new Entry("throughput", "ticker", call, "a machine", row);
    }

    private static Figure rate(double value) {
        return new Figure(value, 0.1, "/s");
    }
}
