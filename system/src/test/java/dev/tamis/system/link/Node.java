package dev.tamis.system.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.Retention;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cli.Tamis;
import dev.tamis.client.Client;
import dev.tamis.client.Event;
import dev.tamis.client.Listener;
import dev.tamis.client.Notification;
import dev.tamis.client.Publication;
import dev.tamis.client.Subscription;
import dev.tamis.connectors.link.HttpLinks;
import dev.tamis.connectors.outbound.Gate;
import dev.tamis.connectors.outbound.HostResolver;
import dev.tamis.connectors.outbound.Proxies;
import dev.tamis.connectors.outbound.Targets;
import dev.tamis.engine.Settings;
import dev.tamis.server.HttpFront;
import dev.tamis.server.Secrets;
import dev.tamis.testing.Line;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One broker of an overlay, used over HTTP alone. Every link to it goes through a line of its own. */
final class Node implements AutoCloseable {
    private static final String TOKEN = "the-administrator";
    private static final Duration TIMEOUT = Duration.ofSeconds(90);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final String name;
    Dialect database;
    Retention retention = Retention.DEFAULT;
    Settings settings = Settings.DEFAULT;

    /** A review sends a request, so by default none falls within a test that counts bytes. */
    Duration review = Duration.ofHours(1);

    private final Path folder;
    private final List<Line> lines = new ArrayList<>();
    private Runnable stopper = () -> {};
    private int port;

    Node(Path parent, String name) throws IOException {
        this.name = name;
        folder = Files.createDirectory(parent.resolve(name));
        database = Dialect.sqlite(folder.resolve("tamis.db"));
    }

    static void eventually(String what, BooleanSupplier condition) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(30_000_000)) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(TIMEOUT);
        }
    }

    /** Waits until no summary is on its way anywhere: all links are current, and none has sent anything meanwhile. */
    static void settle(Node... nodes) {
        List<Object> earlier = new ArrayList<>();
        eventually("all links are current", () -> {
            List<JsonObject> links = Stream.of(nodes)
                    .flatMap(node -> node.json("GET /v1/links", "").getJsonArray("links").stream())
                    .map(JsonObject.class::cast)
                    .toList();
            boolean current =
                    links.stream().allMatch(link -> link.getString("state").equals("current"));
            List<Long> sent =
                    links.stream().map(link -> link.getLong("bytesSent")).toList();
            boolean settled = current && sent.equals(earlier);
            earlier.clear();
            earlier.addAll(current ? sent : List.of());
            return settled;
        });
    }

    /** Starts it in this process. */
    Node start() {
        Broker broker =
                Broker.open(new Broker.Options(database, TOKEN, settings).withRetention(retention), Tenancy.DEFAULT);
        Gate gate = new Gate(new Targets(List.of("127.0.0.1/32")), HostResolver.SYSTEM, Proxies.NONE);
        broker.links().attach(new HttpLinks(gate, review, Clock.systemUTC()));
        HttpFront front = HttpFront.start(
                broker, new HttpFront.Options("127.0.0.1", 0, folder, 1 << 20), new Secrets(null, Secrets.GIVEN_TOKEN));
        return started(front.port(), () -> {
            front.close();
            broker.close();
        });
    }

    /** Starts it as {@code tamis serve}. To {@link #stop} it is then to kill it. */
    Node spawn() throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Tamis.class.getName(),
                        "serve",
                        "--port=0",
                        "--allow-target=127.0.0.1/32",
                        "--data=" + folder)
                .redirectError(folder.resolve("errors").toFile());
        command.environment().keySet().removeIf(variable -> variable.startsWith("TAMIS_"));
        command.environment().putAll(Map.of("TAMIS_ADMIN_TOKEN", TOKEN, "XDG_STATE_HOME", folder.toString()));
        Process child = command.start();
        stopper = () -> child.destroyForcibly().onExit().join();
        String ready = child.inputReader().readLine();
        assertThat(ready).as(Files.readString(folder.resolve("errors"))).startsWith("listening on");
        return started(Integer.parseInt(ready.replaceFirst(".*:", "")), stopper);
    }

    /** Its lines are cut first, since the port may next be a stranger's. */
    void stop() {
        lines.forEach(Line::cut);
        stopper.run();
        stopper = () -> {};
    }

    /** Links this broker to another. The link has the other's name, and the subscriber there has this one's. */
    Line linkTo(Node upstream) {
        String token = upstream.json("PUT /v1/subscribers/" + name, "{}").getString("token");
        Line line = upstream.newLine();
        JsonObject link = JsonObject.of("url", line.url(), "subscriber", name, "token", token);
        json("PUT /v1/links/" + upstream.name, link.encode());
        return line;
    }

    Line newLine() {
        Line line = new Line(port);
        lines.add(line);
        return line;
    }

    JsonObject link(Node upstream) {
        return json("GET /v1/links/" + upstream.name, "");
    }

    /** Returns the subscriptions that another broker's link has here, as JSON. */
    String summaryOf(Node downstream) {
        return json("GET /v1/subscribers/" + downstream.name + "/subscriptions", "")
                .getJsonArray("subscriptions")
                .encode();
    }

    Client client() {
        return Client.of(URI.create(url()), TOKEN);
    }

    void subscribe(String subscriber, String id, String filter) {
        client().subscriber(subscriber).subscribe(id, Subscription.filter(filter));
    }

    void publish(String messages) {
        client().publish(Publication.of(messages));
    }

    List<Event> events(String subscriber) {
        Listener listener = client().subscriber(subscriber).listen();
        return Stream.generate(listener::poll)
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
    }

    /** Returns an inbox's bodies, with "gap" for a gap. */
    List<String> inbox(String subscriber) {
        return events(subscriber).stream()
                .map(event -> event instanceof Notification heard ? heard.body().orElseThrow() : "gap")
                .toList();
    }

    void awaitInbox(String subscriber, String... bodies) {
        eventually(name + " has " + List.of(bodies), () -> inbox(subscriber).size() >= bodies.length);
        assertThat(inbox(subscriber)).containsExactly(bodies);
    }

    JsonObject json(String route, String body) {
        HttpResponse<String> answer = call(TOKEN, route, body);
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 299);
        return new JsonObject(answer.body().startsWith("{") ? answer.body() : "{}");
    }

    HttpResponse<String> call(String route, String body) {
        return call(TOKEN, route, body);
    }

    HttpResponse<String> call(String token, String route, String body) {
        String[] parts = route.split(" ", 2);
        HttpRequest request = HttpRequest.newBuilder(URI.create(url() + parts[1]))
                .header("Authorization", "Bearer " + token)
                .method(parts[0], BodyPublishers.ofString(body))
                .build();
        return HTTP.sendAsync(request, BodyHandlers.ofString()).join();
    }

    @Override
    public void close() {
        stop();
        for (Line line : lines) {
            try {
                line.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private String url() {
        return "http://127.0.0.1:" + port;
    }

    private Node started(int newPort, Runnable howToStop) {
        port = newPort;
        stopper = howToStop;
        lines.forEach(line -> line.mend(port));
        return this;
    }
}
