package dev.tamis.bench;

import dev.tamis.bench.report.Markdown;
import dev.tamis.bench.report.Results;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;

/** Runs each workload in a JVM of its own, so that none is compiled for another's messages, and prints the results. */
public final class Bench {
    /**
     * The collector is the JVM's default. The young space has one size, and the heap grows only by need and never
     * shrinks, so that timed code allocates in memory that has been touched before.
     */
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms1g",
            "-Xmx10g",
            "-Xmn512m",
            "-XX:MaxHeapFreeRatio=100",
            "-XX:GCTimeRatio=1",
            "-Djmh.ignoreLock=true",
            "-Dslf4j.internal.verbosity=ERROR");

    private Bench() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        var options = new Options();
        var commandLine = new CommandLine(options);
        try {
            commandLine.parseArgs(arguments);
            if (options.help) {
                commandLine.usage(System.out);
                return;
            }
            options.validate();
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(2);
        }
        var results = new Results(options.results);
        int earlier = options.report ? 0 : results.count();
        var failed = new ArrayList<String>();
        // The JVMs of one workload are spread over the call, so that a slow spell of the machine meets only one.
        for (int jvm = 0; !options.report && jvm < (options.jfr == null ? options.jvms : 1); jvm++) {
            for (String workload : options.plannedWorkloads()) {
                if (!failed.contains(workload) && !fork(workload, options, arguments)) {
                    failed.add(workload);
                }
            }
        }
        results.writeReport();
        new PrintStream(System.out, true, StandardCharsets.UTF_8).print(Markdown.of(results.latest(earlier)));
        if (!failed.isEmpty()) {
            System.err.println("bench: FAILED on " + String.join(", ", failed));
            System.exit(1);
        }
    }

    private static boolean fork(String workload, Options options, String[] arguments)
            throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        if (options.jfr != null) {
            command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        Arrays.stream(System.getenv().getOrDefault("JAVA_OPTS", "").split("\\s+"))
                .filter(word -> !word.isEmpty())
                .forEach(command::add);
        command.add("-Dbench.commit=" + System.getProperty("bench.commit", ""));
        command.add("-Dbench.call=" + ManagementFactory.getRuntimeMXBean().getStartTime());
        command.add("-Dbench.results=" + options.results);
        command.add("-Dbench.launcher=" + System.getProperty("bench.launcher", "./tamis"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), WorkloadRun.class.getName(), workload));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return process.waitFor() == 0;
    }
}
