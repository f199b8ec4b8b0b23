package dev.tamis.bench.report;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** A folder of results. Every row ever measured stays in {@code results.jsonl}; reports show the latest of each. */
public record Results(Path folder) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * A row and where it comes from.
     *
     * @param workload its name, and whatever sets this run of it apart: given files, a seed, a scale
     * @param call tells one call of {@code bench/run} from another
     * @param run the commit, the machine and the JVM
     */
    public record Entry(String section, String workload, String call, String run, Row row) {}

    /** What the JVMs of one call measured for one row, from the least result to the greatest. */
    public record Spread(List<Entry> entries) {
        /** Of an even number it takes the lower, so that a ratio keeps the two sides that it was measured with. */
        Entry median() {
            return entries.get((entries.size() - 1) / 2);
        }

        Row row() {
            return median().row();
        }
    }

    public void add(List<Entry> entries) throws IOException {
        var lines = new ArrayList<String>();
        for (Entry entry : entries) {
            lines.add(JSON.writeValueAsString(entry));
        }
        Files.createDirectories(folder);
        Files.write(file(), lines, CREATE, APPEND);
    }

    /** Returns how many entries have been added so far. */
    public int count() throws IOException {
        return lines().size();
    }

    /** Returns the latest call's entries for each row, among those added after the first so many. */
    public List<Spread> latest(int after) throws IOException {
        var latest = new LinkedHashMap<List<String>, List<Entry>>();
        for (String line : lines().stream().skip(after).toList()) {
            Entry entry = JSON.readValue(line, Entry.class);
            List<Entry> row = latest.computeIfAbsent(
                    List.of(
                            entry.section(),
                            entry.row().table(),
                            entry.workload(),
                            entry.row().measure()),
                    key -> new ArrayList<>());
            row.removeIf(earlier -> !earlier.call().equals(entry.call()));
            row.add(entry);
            row.sort(Comparator.comparingDouble(each -> each.row().result().value()));
        }
        return latest.values().stream().map(Spread::new).toList();
    }

    /** Brings {@code report.md} and the chart up to date. */
    public void writeReport() throws IOException {
        List<Spread> entries = latest(0);
        Files.createDirectories(folder);
        Files.writeString(folder.resolve("report.md"), Markdown.of(entries));
        List<Entry> points = entries.stream()
                .map(Spread::median)
                .filter(entry -> entry.row().table().equals(Row.CHART))
                .toList();
        if (!points.isEmpty()) {
            Files.writeString(folder.resolve(Chart.FILE), Chart.svg(points));
        }
    }

    private List<String> lines() throws IOException {
        return Files.exists(file()) ? Files.readAllLines(file()) : List.of();
    }

    private Path file() {
        return folder.resolve("results.jsonl");
    }
}
