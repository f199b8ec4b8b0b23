package dev.tamis.bench.report;

import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Results.Entry;
import dev.tamis.bench.report.Results.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays results out as tables. */
public final class Markdown {
    private Markdown() {}

    public static String of(List<Spread> results) {
        var tables = new TreeMap<String, List<Spread>>();
        results.forEach(result -> tables.computeIfAbsent(title(result.median()), title -> new ArrayList<>())
                .add(result));
        var out = new StringBuilder();
        tables.forEach((title, rows) -> {
            rows.sort(
                    title.contains(Row.WORST_FIRST)
                            ? Comparator.comparingDouble(
                                    row -> -row.row().result().value())
                            : Comparator.comparing(row -> row.median().workload()));
            List<Entry> medians = rows.stream().map(Spread::median).toList();
            out.append("## ").append(title).append("\n\n");
            out.append(title.endsWith(Row.CHART) ? points(medians) : table(rows) + notes(medians))
                    .append('\n');
        });
        results.stream()
                .map(result ->
                        result.median().run() + ", in " + result.entries().size() + " JVMs")
                .distinct()
                .forEach(run -> out.append("Measured at ").append(run).append(".\n"));
        return out.toString();
    }

    private static String title(Entry entry) {
        return entry.section()
                + (entry.row().table().equals(Row.OF_SECTION)
                        ? ""
                        : ". " + entry.row().table());
    }

    private static String table(List<Spread> results) {
        var table =
                new StringBuilder(line("Workload", "Measure", "Tamis", "Against", "Result", "Range", "Must", "Met"));
        table.append("|---|---|--:|--:|--:|--:|--:|---|\n");
        for (Spread result : results) {
            Row row = result.row();
            String met = row.must() == null ? "" : row.must().isMetBy(row.result()) ? "yes" : "**no**";
            table.append(line(
                    result.median().workload(),
                    row.measure(),
                    plain(row.tamis()),
                    plain(row.against()),
                    plain(row.result()),
                    range(result),
                    row.must(),
                    met));
        }
        return table.toString();
    }

    private static String plain(@Nullable Figure figure) {
        return figure == null ? "" : Figure.digits(figure.value()) + figure.unit();
    }

    /** One JVM has only the noise of its own iterations to show. */
    private static String range(Spread result) {
        List<Entry> entries = result.entries();
        Double noise = result.row().result().noise();
        if (entries.size() == 1) {
            return noise == null ? "" : "±" + Math.round(100 * noise) + "%";
        }
        return Figure.digits(entries.get(0).row().result().value()) + " to "
                + Figure.digits(entries.get(entries.size() - 1).row().result().value());
    }

    private static String notes(List<Entry> entries) {
        String notes = entries.stream()
                .filter(entry -> !entry.row().note().isEmpty())
                .map(entry -> "- " + entry.workload() + ", " + entry.row().measure() + ": "
                        + entry.row().note() + ".\n")
                .collect(Collectors.joining());
        return notes.isEmpty() ? "" : "\n" + notes;
    }

    private static String points(List<Entry> entries) {
        var table = new StringBuilder("![" + Row.CHART + "](" + Chart.FILE + ")\n\n");
        table.append(line("Workload", "Subscriptions", "Tamis")).append("|---|--:|--:|\n");
        entries.forEach(entry -> table.append(
                line(entry.workload(), entry.row().measure(), entry.row().result())));
        return table.toString();
    }

    private static String line(@Nullable Object... cells) {
        return Arrays.stream(cells)
                .map(cell -> Objects.toString(cell, ""))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
