package dev.tamis.bench;

import dev.tamis.bench.contestant.Agreement;
import dev.tamis.bench.input.GivenFiles;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Profiler;
import dev.tamis.bench.measure.Timer;
import dev.tamis.bench.report.Results;
import dev.tamis.bench.section.Section;
import dev.tamis.bench.section.Trial;
import dev.tamis.workloads.Agents;
import dev.tamis.workloads.Patterns;
import dev.tamis.workloads.Scale;
import dev.tamis.workloads.Workloads;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The JVM of one workload: runs its sections in turn, and records each one's rows once all its checks have passed. */
public final class WorkloadRun {
    private final String workload;
    private final Options options;

    private WorkloadRun(String workload, Options options) {
        this.workload = workload;
        this.options = options;
    }

    /** Takes the workload's name, then the user's own arguments. */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            Options options =
                    CommandLine.populateCommand(new Options(), Arrays.copyOfRange(arguments, 1, arguments.length));
            new WorkloadRun(arguments[0], options).run();
            status = 0;
        } catch (NoSuchFileException e) {
            System.err.println("bench: " + e.getFile() + " does not exist");
        } catch (IOException | Agreement.Disagreement e) {
            System.err.println("bench: " + e.getMessage());
        } catch (Exception | OutOfMemoryError e) {
            e.printStackTrace(System.err);
        }
        System.exit(status); // Some peers leave threads behind.
    }

    private void run() throws Exception {
        var scale = new Scale(options.scale);
        try (var profiler = new Profiler(options.jfr)) {
            var trial = new Trial(input(scale), scale, this::tenth, new Timer(options.length, profiler), options.only);
            for (Section section : options.sectionsFor(workload)) {
                progress(section.name());
                new Results(options.results)
                        .add(section.run(trial).stream()
                                .map(row -> new Results.Entry(
                                        section.name(),
                                        label(),
                                        System.getProperty("bench.call", ""),
                                        circumstances(),
                                        row))
                                .toList());
            }
        }
        progress("done");
    }

    private void progress(String stage) {
        long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1_000;
        System.err.println("bench: " + label() + ", " + stage + " (at " + seconds + " s)");
    }

    private Supplier<Input> input(Scale scale) throws IOException {
        if (options.messages == null) {
            return () -> generate(scale);
        }
        if (options.subscriptions == null && workload.equals("agents")) {
            var agents = new Agents(
                    GivenFiles.lines(options.messages.resolve("regexes.txt")),
                    GivenFiles.lines(options.messages.resolve("agents.txt")));
            return () -> Input.generated(workload, agents);
        }
        List<byte[]> messages = GivenFiles.messages(options.messages);
        Input given = options.subscriptions == null
                ? Input.generated(workload, new Patterns(options.seed, scale, messages))
                : Input.given(workload, GivenFiles.subscriptions(options.subscriptions), messages);
        return () -> given;
    }

    private Optional<Input> tenth() {
        return options.messages == null ? Optional.of(generate(new Scale(options.scale / 10))) : Optional.empty();
    }

    private Input generate(Scale scale) {
        return Input.generated(workload, Workloads.generate(workload, options.seed, scale));
    }

    /** Runs that differ in their label do not replace each other's rows. */
    private String label() {
        var differences = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (options.messages != null) {
            differences.add("given files");
        }
        if (options.scale != 1) {
            differences.add("scale " + Figure.digits(options.scale));
        }
        if (options.seed != 1) {
            differences.add("seed " + options.seed);
        }
        if (options.jfr != null) {
            differences.add("profiled");
        }
        return workload + differences;
    }

    private String circumstances() {
        String collectors = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .map(GarbageCollectorMXBean::getName)
                .findFirst()
                .orElse("");
        return "commit " + System.getProperty("bench.commit") + ", length " + Figure.digits(options.length) + ", on "
                + Runtime.getRuntime().availableProcessors() + " " + System.getProperty("os.arch") + " cores with Java "
                + System.getProperty("java.version") + " (" + collectors + ")";
    }
}
