package dev.tamis.system.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tamis.cli.Tamis;
import dev.tamis.testing.Children;
import dev.tamis.testing.Node;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A broker in a process of its own, which can be killed and started again on its data. Routes are as in "GET /readyz". */
final class Victim implements AutoCloseable {
    static final String TOKEN = "the-administrator";

    private static final ObjectMapper JSON = new ObjectMapper();

    final Path data;
    private final List<String> command = new ArrayList<>();
    private final List<String> options = new ArrayList<>(List.of("--port", "0"));
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Node node;

    /** Null while it is down, since its port may by then be another program's. */
    private volatile String url;

    /** Running out of memory ends the process, so that no test can overlook it. */
    Victim(Path data, int heapMegabytes, String... options) {
        this.data = data;
        command.addAll(
                Children.java("-Xmx" + heapMegabytes + "m", "-XX:+ExitOnOutOfMemoryError", Tamis.class.getName()));
        this.options.addAll(List.of(options));
    }

    static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a program to its successful end, and returns its output. */
    static String run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }

    /** Has it run by another program, such as a tracer. */
    Victim under(String... wrapper) {
        command.addAll(0, List.of(wrapper));
        return this;
    }

    /** Starts the process without waiting for it. */
    Node launch() throws IOException {
        Files.deleteIfExists(Path.of(data + ".log"));
        node = new Node(command, data, TOKEN, options);
        return node;
    }

    Victim start() throws IOException {
        url = launch().url();
        return this;
    }

    Process process() {
        return node.process();
    }

    String log() {
        return node.log();
    }

    int port() {
        return URI.create(url).getPort();
    }

    /** Asks it to stop, and expects an orderly end. */
    void stop() {
        url = null;
        process().destroy();
        assertThat(process().onExit().join().exitValue()).as(log()).isZero();
    }

    void kill() {
        url = null;
        process().descendants().forEach(ProcessHandle::destroyForcibly);
        node.close();
    }

    @Override
    public void close() {
        if (node != null) {
            kill();
        }
    }

    <T> HttpResponse<T> send(String route, byte[] body, BodyHandler<T> handler, String... headers) throws IOException {
        String base = url;
        if (base == null) {
            throw new ConnectException("the broker is down");
        }
        String[] parts = route.split(" ");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + parts[1]))
                .method(parts[0], BodyPublishers.ofByteArray(body))
                .timeout(Duration.ofMinutes(5))
                .header("Authorization", "Bearer " + TOKEN);
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            return client.send(request.build(), handler);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    HttpResponse<String> send(String route, String body, String... headers) throws IOException {
        return send(route, body.getBytes(UTF_8), BodyHandlers.ofString(), headers);
    }

    /** Expects success. */
    JsonNode call(String route, String body, String... headers) throws IOException {
        HttpResponse<String> answer = send(route, body, headers);
        assertThat(answer.statusCode()).as("%s: %s", route, answer.body()).isBetween(200, 299);
        return json(answer.body());
    }

    /** Returns what a delivery or a group has yet to hand over. It must have set nothing aside. */
    long backlog(String path) {
        try {
            JsonNode status = call("GET " + path, "");
            assertThat(status.get("failed").asInt()).as("%s", status).isZero();
            return status.get("backlog").asLong();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the bytes in the heap after a full collection. */
    long liveHeap() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram =
                run(jcmd, Long.toString(process().pid()), "GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    long diskBytes() throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .sum();
        }
    }
}
