package dev.tamis.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A command line, timed from its launch to its exit. */
public record Program(List<String> words) {
    /** Standard output and standard error together, and how long the program took. */
    public record Run(String output, double seconds) {}

    public static Program of(Object... words) {
        return new Program(Stream.of(words).map(Object::toString).toList());
    }

    public static Program tamis(Object... arguments) {
        return of(Stream.concat(Stream.of(System.getProperty("bench.launcher", "./tamis")), Stream.of(arguments))
                .toArray());
    }

    public Run run() throws IOException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(words + " failed: " + output);
        }
        return new Run(output, (System.nanoTime() - start) / 1e9);
    }
}
