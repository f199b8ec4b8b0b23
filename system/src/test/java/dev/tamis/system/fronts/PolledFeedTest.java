package dev.tamis.system.fronts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with the feed "news", from a real server. It is polled when the test puts the clock forward. */
abstract class PolledFeedTest {
    record Page(int status, byte[] body, String... headers) {}

    final Map<String, Page> pages = new ConcurrentHashMap<>();
    final Map<String, Headers> asked = new ConcurrentHashMap<>();
    final AtomicReference<Runnable> beforeNextAnswer = new AtomicReference<>();
    Site site;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        site = new Site(folder);
        List.of("/f", "/news.xml").forEach(path -> site.serve(path, this::answer));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    void answer(HttpExchange exchange) throws IOException {
        Runnable before = beforeNextAnswer.getAndSet(null);
        if (before != null) {
            before.run();
        }
        asked.put(exchange.getRequestURI().getPath(), exchange.getRequestHeaders());
        Page page = pages.getOrDefault(exchange.getRequestURI().getPath(), new Page(404, new byte[0]));
        for (int i = 0; i < page.headers().length; i += 2) {
            exchange.getResponseHeaders().add(page.headers()[i], page.headers()[i + 1]);
        }
        try (exchange) {
            exchange.sendResponseHeaders(page.status(), page.body().length == 0 ? -1 : page.body().length);
            exchange.getResponseBody().write(page.body());
        }
    }

    void serve(String path, String body) {
        pages.put(path, new Page(200, bytes(body)));
    }

    String settings(String members) {
        return "{`url`:`" + site.sink("/f") + "`" + (members.isEmpty() ? "" : "," + members) + "}";
    }

    /** Returns the status after the poll that follows. */
    JsonNode put(String members) {
        site.call("PUT /v1/feeds/news", settings(members));
        return settled();
    }

    JsonNode settled() {
        Site.until(() -> !status().get("state").asText().equals("new"));
        return status();
    }

    /** Lets the time until the next poll pass, and returns the status after it. */
    JsonNode poll() {
        JsonNode before = status();
        site.pass(pause(before));
        Site.until(() -> !status().get("polledAt").equals(before.get("polledAt")));
        return status();
    }

    JsonNode status() {
        return site.call("GET /v1/feeds/news", "").get("status");
    }

    List<JsonNode> messages() {
        List<JsonNode> messages = new ArrayList<>();
        site.call("GET /v1/messages?limit=1000", "").get("messages").forEach(messages::add);
        return messages;
    }

    List<String> titles() {
        return messages().stream()
                .map(message -> message.at("/headers/title").asText())
                .toList();
    }

    void assertRefused(String route, String body, int status, String cause) {
        HttpResponse<String> answer = site.send(Site.ADMIN, route, bytes(body.replace('`', '"')));
        assertThat(answer.body()).contains(cause);
        assertThat(answer.statusCode()).isEqualTo(status);
    }

    static void assertFailed(JsonNode status, String cause, int seconds) {
        assertThat(status.get("state").asText()).isEqualTo("failing");
        assertThat(status.get("error").asText()).contains(cause);
        assertThat(pause(status)).hasSeconds(seconds);
    }

    static Duration pause(JsonNode status) {
        return Duration.between(
                Instant.parse(status.get("polledAt").asText()),
                Instant.parse(status.get("nextPollAt").asText()));
    }

    static String rss(String... titles) {
        return Stream.of(titles)
                .map("<item><title>%1$s</title><guid>%1$s</guid></item>"::formatted)
                .collect(Collectors.joining("", "<rss><channel>", "</channel></rss>"));
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(bytes);
        }
        return packed.toByteArray();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
