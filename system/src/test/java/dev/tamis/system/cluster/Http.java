package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tamis.testing.Children;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Calls one broker. Routes are as in "GET /healthz", and in a body backticks stand for double quotes. */
record Http(String url, String token) {
    static final String ADMIN = "the-administrator";

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Http(String url) {
        this(url, ADMIN);
    }

    static JsonNode json(String text) {
        try {
            return new ObjectMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Http as(String other) {
        return new Http(url, other);
    }

    CompletableFuture<HttpResponse<String>> send(String route, String body, String... headers) {
        return CLIENT.sendAsync(request(route, body, headers), HttpResponse.BodyHandlers.ofString());
    }

    /** Returns the lines of a stream, once that has begun. */
    Stream<String> open(String route) {
        return CLIENT.sendAsync(request(route, ""), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body();
    }

    private HttpRequest request(String route, String body, String... headers) {
        String[] parts = route.split(" ");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + parts[1]))
                .method(parts[0], HttpRequest.BodyPublishers.ofString(body.replace('`', '"')))
                .header("Authorization", "Bearer " + token);
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }

    int status(String route, String body) {
        return send(route, body).join().statusCode();
    }

    /** Expects success, and tries again for as long as the answer is 503. */
    JsonNode call(String route, String body, String... headers) {
        AtomicReference<HttpResponse<String>> answer = new AtomicReference<>();
        Children.await(
                () -> answer.updateAndGet(earlier -> send(route, body, headers).join())
                                .statusCode()
                        != 503,
                () -> answer.get().body());
        assertThat(answer.get().statusCode())
                .as("%s: %s", route, answer.get().body())
                .isBetween(200, 299);
        return json(answer.get().body().startsWith("<") ? "" : answer.get().body());
    }

    JsonNode get(String path) {
        return call("GET " + path, "");
    }

    /** Returns the first answer that meets the condition. */
    JsonNode await(String path, Predicate<JsonNode> condition) {
        AtomicReference<JsonNode> answer = new AtomicReference<>();
        Children.await(
                () -> condition.test(answer.updateAndGet(earlier -> get(path))), () -> path + " gives " + answer.get());
        return answer.get();
    }

    void subscribe(String subscriber, String id, String json) {
        call("PUT /v1/subscribers/" + subscriber + "/subscriptions/" + id, json);
    }

    void publish(String messages) {
        call("POST /v1/messages", messages);
    }

    void awaitMatching() {
        await("/v1/cluster", cluster -> cluster.get("backlog").asInt() == 0);
    }

    /** Returns all of an inbox, without the times, which differ between brokers. */
    List<JsonNode> inbox(String subscriber) {
        List<JsonNode> all = new ArrayList<>();
        while (true) {
            String after =
                    all.isEmpty() ? "0" : all.get(all.size() - 1).get("cursor").asText();
            JsonNode page = get("/v1/subscribers/" + subscriber + "/notifications?limit=1000&after=" + after)
                    .get("notifications");
            if (page.isEmpty()) {
                return all;
            }
            page.forEach(notification -> all.add(((ObjectNode) notification).without("publishedAt")));
        }
    }

    /** Returns the member n of each message in an inbox, once all have been matched. */
    List<Integer> numbers(String subscriber) {
        awaitMatching();
        return inbox(subscriber).stream()
                .map(notification -> notification.at("/body/n").asInt())
                .toList();
    }
}
