package dev.tamis.server;

import static dev.tamis.server.Served.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tamis.testing.Postgres;
import dev.tamis.testing.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class SubscribingTest extends ServedTest {
    @Test
    void eachTokenOpensOnlyItsOwnRoutes() {
        String ann = served.call("PUT /v1/subscribers/ann", "").is(201).text("token");
        String bob = served.call("PUT /v1/subscribers/bob", "{`managed`:true}")
                .is(201)
                .text("token");
        served.subscribe("bob", "x", "TRUE");
        Map<String, String> receiving =
                Map.of("GET /v1/subscribers/bob/notifications", "", "POST /v1/subscribers/bob/ack", "{`cursor`:`0`}");
        Map<String, String> others =
                new HashMap<>(Map.of("PUT /v1/subscribers/bob/subscriptions/x", "{`filter`:`TRUE`}"));
        Stream.of(
                        "PUT /v1/subscribers/bob",
                        "GET /v1/subscribers/bob",
                        "DELETE /v1/subscribers/bob",
                        "PUT /v1/subscribers/nobody",
                        "GET /v1/subscribers/nobody/stream",
                        "POST /v1/subscribers/bob/token",
                        "GET /v1/subscribers/bob/subscriptions",
                        "GET /v1/subscribers/bob/subscriptions/x",
                        "DELETE /v1/subscribers/bob/subscriptions/x",
                        "POST /v1/subscriptions",
                        "GET /v1/subscriptions",
                        "POST /v1/messages",
                        "GET /v1/messages/1")
                .forEach(route -> others.put(route, "{}"));

        receiving.forEach((route, body) -> assertThat(
                        served.callAs(bob, route, body).response().statusCode())
                .isIn(200, 204));
        others.forEach((route, body) -> served.callAs(bob, route, body).is(403));
        others.putAll(receiving);
        others.forEach((route, body) -> {
            served.callAs(ann, route, body).is(403);
            served.callAs("wrong", route, body).is(401);
            assertThat(served.callAs(null, route, body).is(401).header("WWW-Authenticate"))
                    .isEqualTo("Bearer");
        });
    }

    @Test
    void aProfileIsPatchedAndOnlyTheAdministratorConfinesIt() {
        String ann = served.call("PUT /v1/subscribers/ann", "{`scope`:`t = 1`}").text("token");
        served.callAs(ann, "PUT /v1/subscribers/ann/subscriptions/all", "{`filter`:`TRUE`}")
                .is(201);
        served.callAs(ann, "PUT /v1/subscribers/ann", "{`scope`:null}").refuses(403, "scope");
        served.callAs(ann, "PUT /v1/subscribers/ann", "{`managed`:true}").refuses(403, "managed");
        served.call("PUT /v1/subscribers/ann", "{`scope`:`t =`}").refuses(400, "column");
        served.call("PUT /v1/subscribers/ann", "{`scop`:null}").refuses(400, "'scop'");
        served.call("PUT /v1/subscribers/ann", "{`managed`:`yes`}").refuses(400, "true or false");
        served.call("PUT /v1/subscribers/ann", "{`scope`:").refuses(400, "line 1");
        served.call("PUT /v1/subscribers/a%2Fb", "").refuses(400, "'/'");

        assertThat(served.call("PUT /v1/subscribers/ann", "{`managed`:true}")
                        .is(200)
                        .body())
                .startsWith("{\"name\":\"ann\",\"scope\":\"t = 1\",\"managed\":true,");
        assertThat(served.publish("{`t`:1}{`t`:2}").text("matches")).isEqualTo("1");
        served.call("PUT /v1/subscribers/ann", "{`scope`:null}").is(200);
        assertThat(served.publish("{`t`:1}{`t`:2}").text("matches")).isEqualTo("2");
    }

    @Test
    void tokensAreNotStoredAndDoNotOutliveTheirSubscriber() throws IOException {
        String first = served.call("PUT /v1/subscribers/ann", "").text("token");
        String second = served.callAs(first, "POST /v1/subscribers/ann/token", "")
                .is(200)
                .text("token");
        served.callAs(first, "GET /v1/subscribers/ann", "").is(401);
        served.callAs(second, "PUT /v1/subscribers/ann/subscriptions/stored-id", "{`filter`:`TRUE`}")
                .is(201);
        served.publish("{}");
        assertThat(everythingStored()).contains("stored-id").doesNotContain(first, second, ADMIN);

        served.call("DELETE /v1/subscribers/ann").is(204);
        served.call("PUT /v1/subscribers/ann", "").is(201);
        served.callAs(second, "GET /v1/subscribers/ann", "").is(401);
        served.publish("{}");
        assertThat(served.inbox("ann", "?after=0")).isEmpty();
    }

    @Test
    void aBodyThatARouteIgnoresDoesNotSpoilTheConnection() throws IOException {
        served.call("PUT /v1/subscribers/ann", "").is(201);
        try (Socket socket = served.raw("POST /v1/subscribers/ann/token", "Content-Length: 2")) {
            String next = "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(("{}" + next).getBytes(StandardCharsets.UTF_8));
            assertThat(Served.lines(socket).lines().toList()).endsWith("ok");
        }
    }

    @Test
    void listsSubscriptionsInPages() {
        for (String id : List.of("c", "a%2Fb%20+", "b")) {
            served.subscribe("ann", id, "TRUE");
        }
        served.call("PUT /v1/subscribers/ann/subscriptions/d", "{`filter`:`TRUE`,`delivery`:`email`}")
                .refuses(409, "address");
        served.call("PUT /v1/subscribers/ann/subscriptions/d", "{`filter`:`t = '\\ud800'`}")
                .refuses(400, "D800");
        served.call("DELETE /v1/subscribers/ann/subscriptions/d").refuses(404, "'d'");

        JsonNode first =
                served.call("GET /v1/subscribers/ann/subscriptions?limit=2").json();
        assertThat(first.findValuesAsText("id")).containsExactly("a/b +", "b");
        JsonNode last = served.call("GET /v1/subscribers/ann/subscriptions?after="
                        + first.get("next").asText())
                .json();
        assertThat(last.findValuesAsText("id")).containsExactly("c");
        assertThat(last.has("next")).isFalse();
        assertThat(served.call("GET /v1/subscribers/ann/subscriptions/b").text("filter"))
                .isEqualTo("TRUE");
    }

    @Test
    void exportsWhatWasImported() throws IOException {
        List<String> lines = IntStream.range(0, 9_000)
                .mapToObj(n -> "{\"id\":\"i%d\",\"subscriber\":\"s%d\",\"filter\":\"n = %d\"}".formatted(n, n % 7, n))
                .toList();
        served.subscribe("s1", "i1", "FALSE");
        assertThat(served.call("POST /v1/subscriptions", String.join("\n", lines))
                        .is(200)
                        .text("count"))
                .isEqualTo("9000");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(("[" + String.join(",\r\n", lines) + "]").getBytes(StandardCharsets.UTF_16));
        }
        served.send(served.request(ADMIN, "POST /v1/subscriptions", packed.toByteArray()))
                .join()
                .is(200);
        served.send(served.request(ADMIN, "POST /v1/subscriptions", Arrays.copyOf(packed.toByteArray(), 500)))
                .join()
                .refuses(400, "gzip");

        assertThat(served.call("GET /v1/subscriptions").body().lines().sorted().toList())
                .isEqualTo(lines.stream().sorted().toList());
        assertThat(served.publish("{`n`:1}{`n`:8999}").text("matches")).isEqualTo("2");
    }

    @Test
    void aBadImportNamesItsFaultsAndChangesNothing() {
        String detail = served.call("POST /v1/subscriptions", """
                        {`id`:`good`,`subscriber`:`ann`,`filter`:`TRUE`}
                        {`id`:`broken`,`filter`:`n >`}
                        {`id`:`good`,`subscriber`:`ann`,`filter`:`FALSE`}
                        {`id`:`typo`,`filtr`:`TRUE`}""").is(400).text("detail");

        assertThat(detail).contains("line 2", "'broken'", "line 3", "twice", "line 4", "'filtr'");
        served.call("GET /v1/subscribers/ann").is(404);
        assertThat(served.call("GET /v1/subscriptions").is(200).body()).isEmpty();
    }

    @Test
    void aPausedSubscriptionMatchesNothingUntilItResumes() {
        String route = "PUT /v1/subscribers/ann/subscriptions/a";
        served.call(route, "{`filter`:`n >`,`paused`:true}").is(400);
        served.call(route, "{`filter`:`n > 0`,`paused`:1}").refuses(400, "'paused' must be true or false");
        served.publish("{`n`:1}");
        served.call(route + "?since=2020-01-01", "{`filter`:`n > 0`,`paused`:true}")
                .is(201);
        served.publish("{`n`:2}");
        String export = served.call("GET /v1/subscriptions").body();
        served.call("POST /v1/subscriptions", export).is(200);
        served.close();
        served = new Served(folder);
        served.publish("{`n`:3}");

        assertThat(export).contains("\"paused\":true");
        assertThat(served.inbox("ann", "")).isEmpty();
        assertThat(served.call("POST /v1/explain", "{`subscriber`:`ann`,`subscription`:`a`,`message`:{`n`:1}}")
                        .body())
                .contains("\"matches\":false", "is paused");

        served.call(route + "?since=2020-01-01", "{`filter`:`n > 0`}").is(200);
        assertThat(served.inbox("ann", "")).hasSize(3);
    }

    @Test
    void listsSubscribersInPages() {
        for (String name : List.of("user-2", "other", "user-1", "user-3")) {
            served.call("PUT /v1/subscribers/" + name, "{`scope`:`n > 0`}").is(201);
        }
        JsonNode first =
                served.call("GET /v1/subscribers?prefix=user-&limit=2").is(200).json();
        JsonNode last = served.call("GET /v1/subscribers?prefix=user-&after="
                        + first.get("next").asText())
                .json();

        assertThat(first.findValuesAsText("name")).containsExactly("user-1", "user-2");
        assertThat(first.findValuesAsText("scope")).containsOnly("n > 0");
        assertThat(last.findValuesAsText("name")).containsExactly("user-3");
        assertThat(last.has("next")).isFalse();
    }

    private String everythingStored() throws IOException {
        return Storage.POSTGRESQL
                ? Postgres.shared().dump(Storage.schemaFor(folder.resolve("tamis.db")))
                : Files.readString(folder.resolve("tamis.db-wal"), StandardCharsets.ISO_8859_1);
    }
}
