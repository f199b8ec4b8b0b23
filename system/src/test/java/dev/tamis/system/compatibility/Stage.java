package dev.tamis.system.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.store.Dialect;
import dev.tamis.connectors.feed.HttpFeedPoller;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.Proxies;
import dev.tamis.connectors.outbound.Targets;
import dev.tamis.engine.Settings;
import dev.tamis.server.HttpFront;
import dev.tamis.server.Secrets;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Jdbi;

/** A broker whose clock stands still, so that nothing in a fixture ever expires. */
final class Stage implements AutoCloseable {
    static final Instant NOW = Instant.parse("2026-03-01T09:30:00Z");
    static final String ADMIN = "fixture-administrator";
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** So small that a few messages fill one, and have their postings stored. */
    private static final SegmentSize SEGMENTS = new SegmentSize(4, 1_000);

    final Broker broker;

    private final Clock clock;
    private final HttpFront front;
    /** Where the ids jumped to as this broker started, and from where. */
    private final Map.Entry<Long, Long> jump;

    /** The route is as in "GET /healthz". */
    record Request(String token, String route, String body, Map<String, String> headers) {
        /** In the body, backticks stand for double quotes. */
        static Request of(String token, String route, String body) {
            return new Request(token, route, body.replace('`', '"'), Map.of());
        }

        Request with(String header, String value) {
            return new Request(token, route, body, Map.of(header, value));
        }
    }

    record Answer(int status, JsonNode body) {}

    Stage(Dialect database, Path scratch, Instant time) {
        clock = Clock.fixed(time, ZoneOffset.UTC);
        broker = Broker.open(
                new Broker.Options(database, ADMIN, Settings.DEFAULT.withClock(clock), SEGMENTS, Retention.DEFAULT, 1),
                Tenancy.DEFAULT);
        jump = Jdbi.create(database.source())
                .withHandle(sql -> sql.select("SELECT landed, entry_before FROM leaps ORDER BY landed DESC LIMIT 1")
                        .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                        .findOne()
                        .orElse(Map.entry(0L, 0L)));
        front = HttpFront.start(
                broker,
                new HttpFront.Options("127.0.0.1", 0, scratch, 1 << 20),
                new Secrets(null, Secrets.GIVEN_TOKEN));
    }

    /** An empty token is not sent. */
    Answer send(Request request) {
        String[] route = request.route().split(" ");
        HttpRequest.Builder built = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + front.port() + route[1]))
                .method(route[0], HttpRequest.BodyPublishers.ofString(request.body()));
        if (!request.token().isEmpty()) {
            built.header("Authorization", "Bearer " + request.token());
        }
        request.headers().forEach(built::header);
        HttpResponse<String> answer = CLIENT.sendAsync(built.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        try {
            String body = answer.body();
            return new Answer(answer.statusCode(), body.startsWith("{") ? JSON.readTree(body) : new TextNode(body));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends a request whose answer is kept or compared. Ids are shown as they would be without the start's jump. */
    Answer ask(Request request) throws IOException {
        Answer answer = send(request);
        String body = Pattern.compile("\"(\\d{16})\"")
                .matcher(answer.body().toString())
                .replaceAll(found -> {
                    long id = Long.parseLong(found.group(1));
                    return "\"" + (id >= jump.getKey() ? id - jump.getKey() + jump.getValue() : id) + "\"";
                });
        return new Answer(answer.status(), JSON.readTree(body));
    }

    /** Expects success. */
    JsonNode call(Request request) {
        Answer answer = send(request);
        assertThat(answer.status()).as("%s: %s", request.route(), answer.body()).isBetween(200, 299);
        return answer.body();
    }

    JsonNode call(String route, String body) {
        return call(Request.of(ADMIN, route, body));
    }

    void await(String path, Predicate<JsonNode> condition) {
        Children.await(() -> condition.test(call("GET " + path, "")), () -> path + " gives " + call("GET " + path, ""));
    }

    /**
     * Has the feed "harbour" read a document with these items, and returns how many it has ever published. The broker
     * may reach only the given host, which leads to this method's own server.
     */
    int poll(String host, List<String> titles) throws IOException {
        String items = titles.stream()
                .map("<item><guid>urn:%1$s</guid><title>%1$s</title></item>"::formatted)
                .collect(Collectors.joining());
        read("harbour", host, "`topics`:[`News`]", items, "ok");
        return call("GET /v1/feeds/harbour", "").at("/status/published").asInt();
    }

    /** Has a feed with further keys read these items, and waits for its state. */
    void read(String feed, String host, String keys, String items, String state) throws IOException {
        byte[] document =
                ("<rss version='2.0'><channel><title>Harbour</title>" + items + "</channel></rss>").getBytes(UTF_8);
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("ETag", "\"1\"");
            exchange.sendResponseHeaders(200, document.length);
            exchange.getResponseBody().write(document);
            exchange.close();
        });
        server.start();
        try {
            Gate gate = new Gate(
                    new Targets(List.of(host)), name -> List.of(InetAddress.getByName("127.0.0.1")), Proxies.NONE);
            broker.feeds().attach(new HttpFeedPoller(gate, HttpFeedPoller.TIMEOUT, clock));
            String url = "http://" + host + ":" + server.getAddress().getPort() + "/news.xml";
            call("PUT /v1/feeds/" + feed, "{`url`:`" + url + "`,`backfill`:true," + keys + "}");
            await(
                    "/v1/feeds/" + feed,
                    found -> found.at("/status/state").asText().equals(state));
        } finally {
            server.stop(0);
        }
    }

    @Override
    public void close() {
        front.close();
        broker.close();
    }
}
