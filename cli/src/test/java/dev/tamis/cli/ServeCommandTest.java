package dev.tamis.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.testing.Certificate;
import dev.tamis.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.rmi.RemoteException;
import java.rmi.registry.LocateRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code tamis serve} as a child process. */
@Timeout(120)
class ServeCommandTest {
    private static final Pattern BODY = Pattern.compile("\"body\":\\{\"n\":(\\d+)}");
    private static final Pattern CURSOR = Pattern.compile("\"cursor\":\"([^\"]+)\"");

    @TempDir
    Path folder;

    private final List<Process> children = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private String data = "data";
    private String url;

    @AfterEach
    void killChildren() {
        children.forEach(child -> child.destroyForcibly().onExit().join());
    }

    @Test
    void whatWasAnsweredSurvivesAKillAndRetriesDoubleNothing() throws Exception {
        Set<Integer> answered = ConcurrentHashMap.newKeySet();
        AtomicInteger batches = new AtomicInteger();
        Process child = serve();
        call("PUT", "/v1/subscribers/ann/subscriptions/all", "{\"filter\":\"TRUE\"}");
        List<Thread> publishers = Stream.generate(() -> new Thread(() -> publishUntilKilled(batches, answered)))
                .limit(6)
                .toList();
        publishers.forEach(Thread::start);
        while (answered.size() < 150) {
            Thread.sleep(5);
        }
        child.destroyForcibly().waitFor();
        for (Thread publisher : publishers) {
            publisher.join();
        }

        serve();
        List<Integer> stored = inbox();
        for (int batch = 0; batch < batches.get(); batch++) {
            int copies = Collections.frequency(stored, batch);
            assertThat(copies).as("batch %d", batch).isIn(answered.contains(batch) ? List.of(3) : List.of(0, 3));
            publish(batch);
        }
        assertThat(inbox()).hasSize(3 * batches.get()).startsWith(stored.toArray(Integer[]::new));
    }

    @Test
    void guidesANewcomerOwnsItsDirectoryAndStopsCleanly() throws Exception {
        Process first = serve();
        Path token = folder.resolve("data/admin.token");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(token)))
                .isEqualTo("rw-------");

        assertThat(launch("second.err").waitFor()).isEqualTo(1);
        assertThat(folder.resolve("second.err")).content().contains("another broker is using");

        assertThat(call("GET", "/readyz", "")).isEqualTo("ok\n");
        first.destroy();
        assertThat(first.waitFor()).isZero();
        assertThat(folder.resolve("data/tamis.db-wal")).doesNotExist();
        assertThat(folder.resolve("serve.err"))
                .content()
                .contains(token.toString(), "curl", url)
                .doesNotContain(Files.readString(token).strip(), "WARN", "ERROR");
    }

    @Test
    void aBackupTakenUnderLoadRestoresWholeBatchesAndAllThatWasAnswered() throws Exception {
        Set<Integer> answered = ConcurrentHashMap.newKeySet();
        AtomicInteger batches = new AtomicInteger();
        Process child = serve();
        call("PUT", "/v1/subscribers/ann/subscriptions/all", "{\"filter\":\"TRUE\"}");
        Thread publisher = new Thread(() -> publishUntilKilled(batches, answered));
        publisher.start();
        while (answered.size() < 30) {
            Thread.sleep(5);
        }
        Set<Integer> before = Set.copyOf(answered);
        call("PATCH", "/v1/subscribers/ann/context", "{\"zone\":7}");
        assertThat(backup("data", "copy").err()).startsWith("Backed up");
        child.destroyForcibly().waitFor();
        publisher.join();

        assertThat(folder.resolve("copy").toFile().list()).containsExactly("tamis.db");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("copy/tamis.db"))))
                .isEqualTo("rw-------");
        assertThat(backup("data", "after a kill").status()).isZero();
        assertThat(backup("data", "copy").err()).contains("not empty");
        assertThat(backup("nowhere", "other").err()).contains("--data", "pg_dump");
        Files.writeString(Files.createDirectory(folder.resolve("junk")).resolve("tamis.db"), "junk".repeat(1_000));
        assertThat(backup("junk", "other").status()).isEqualTo(1);
        assertThat(folder.resolve("other")).isEmptyDirectory();

        data = "copy";
        serve();
        assertThat(call("GET", "/v1/subscribers/ann/context", "")).contains("{\"zone\":7}");
        List<Integer> restored = inbox();
        assertThat(restored).containsAll(before).allMatch(batch -> Collections.frequency(restored, batch) == 3);
        publish(0);
        publish(-1);
        assertThat(call("GET", "/metrics", "")).contains("tamis_messages_total 3.0", "tamis_matches_total 3.0");
    }

    @Test
    void servesPostgresqlOverTlsAndKeepsAReplacedToken() throws Exception {
        Certificate certificate = Certificate.make(folder.resolve("tls"), "EC");
        client = HttpClient.newBuilder().sslContext(certificate.trust()).build();
        environment.put("TAMIS_TLS_CERT", certificate.file().toString());
        environment.put("TAMIS_TLS_KEY", certificate.key().toString());
        environment.put("TAMIS_DATABASE", Postgres.shared().newSchema());
        environment.put("TAMIS_RMI_PORT", "0");
        Process first = serve();
        assertThat(url).startsWith("https://");
        String rmiPort =
                Files.readString(folder.resolve("serve.err")).replaceFirst("(?s).*RMI is on port (\\d+).*", "$1");
        assertThat(LocateRegistry.getRegistry(
                                "127.0.0.1",
                                Integer.parseInt(rmiPort),
                                certificate.trust().getSocketFactory()::createSocket)
                        .list())
                .containsExactly("tamis");
        assertThatThrownBy(LocateRegistry.getRegistry("127.0.0.1", Integer.parseInt(rmiPort))::list)
                .isInstanceOf(RemoteException.class);
        call("PUT", "/v1/subscribers/ann/subscriptions/all", "{\"filter\":\"TRUE\"}");
        HttpRequest withOldToken = HttpRequest.newBuilder(URI.create(url + "/v1/subscribers/ann/stream"))
                .header("Authorization", "Bearer " + token())
                .build();
        Stream<String> stream =
                client.send(withOldToken, BodyHandlers.ofLines()).body();

        assertThat(call("POST", "/v1/admin/token", "")).contains(token());
        publish(1);
        assertThat(stream).containsExactly(":", "");
        assertThat(client.send(withOldToken, BodyHandlers.discarding()).statusCode())
                .isEqualTo(401);
        first.destroy();
        assertThat(first.waitFor()).isZero();
        assertThat(folder.resolve("serve.err"))
                .content()
                .doesNotContain(Postgres.shared().password(), "WARN", "ERROR");
        assertThat(folder.resolve("data/tamis.db")).doesNotExist();

        serve();
        assertThat(inbox()).containsExactly(1, 1, 1);
    }

    @Test
    void aWrongCallIsExplainedWithoutItsPassword() {
        assertThat(Run.of("", "serve", "--tls-key", "key.pem").err()).contains("go together");
        assertThat(Run.of("", "backup", "--database", "jdbc:postgresql://h/d", "x")
                        .err())
                .contains("pg_dump");
        assertThat(Run.of("", "serve", "--databse", "jdbc:postgresql://h/d?password=hush", "postgres://u:hush@h/d")
                        .err())
                .contains("--databse")
                .doesNotContain("hush");
    }

    private Run backup(String from, String to) {
        return Run.of(
                "",
                "backup",
                "--data",
                folder.resolve(from).toString(),
                folder.resolve(to).toString());
    }

    private String token() throws IOException {
        return Files.readString(folder.resolve(data).resolve("admin.token")).strip();
    }

    private Process launch(String errors) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Tamis.class.getName(),
                        "serve",
                        "--port",
                        "0")
                .redirectError(folder.resolve(errors).toFile());
        command.environment().keySet().removeIf(name -> name.startsWith("TAMIS_"));
        command.environment().put("TAMIS_DATA", folder.resolve(data).toString());
        command.environment().putAll(environment);
        command.environment().put("TAMIS_PORT", "outranked by the option");
        Process child = command.start();
        children.add(child);
        return child;
    }

    private Process serve() throws IOException {
        Process child = launch("serve.err");
        String line = child.inputReader().readLine();
        assertThat(line)
                .as(Files.readString(folder.resolve("serve.err")))
                .matches("listening on https?://127\\.0\\.0\\.1:\\d+");
        url = line.substring("listening on ".length());
        return child;
    }

    private void publishUntilKilled(AtomicInteger batches, Set<Integer> answered) {
        try {
            while (true) {
                int batch = batches.getAndIncrement();
                publish(batch);
                answered.add(batch);
            }
        } catch (IOException | InterruptedException killed) {
            return;
        }
    }

    private void publish(int batch) throws IOException, InterruptedException {
        call("POST", "/v1/messages", ("{\"n\":" + batch + "}\n").repeat(3), "Idempotency-Key", "batch-" + batch);
    }

    private List<Integer> inbox() throws IOException, InterruptedException {
        List<Integer> batches = new ArrayList<>();
        for (String after = ""; after != null; ) {
            String page = call("GET", "/v1/subscribers/ann/notifications?after=" + after, "");
            BODY.matcher(page).results().forEach(body -> batches.add(Integer.valueOf(body.group(1))));
            after = CURSOR.matcher(page)
                    .results()
                    .map(cursor -> cursor.group(1))
                    .reduce(null, (earlier, later) -> later);
        }
        return batches;
    }

    private String call(String method, String path, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token());
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
        return response.body();
    }
}
