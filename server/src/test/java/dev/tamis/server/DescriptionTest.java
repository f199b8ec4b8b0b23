package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.openapi.contract.OpenAPIContract;
import io.vertx.openapi.mediatype.ContentAnalyserFactory;
import io.vertx.openapi.mediatype.MediaTypePredicate;
import io.vertx.openapi.mediatype.MediaTypeRegistry;
import io.vertx.openapi.mediatype.impl.DefaultMediaTypeRegistration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DescriptionTest extends ServedTest {
    @Test
    void describesEveryRouteAndNoOther() {
        assertThat(served.operations().stream()
                        .filter(operation -> !operation.startsWith("HEAD ") && !operation.startsWith("OPTIONS "))
                        .map(operation -> operation.replaceAll(":(\\w+)", "{$1}")))
                .containsExactlyInAnyOrderElementsOf(Description.operations());
    }

    @Test
    void isValidOpenApiAndNeedsNoToken() {
        assertThat(served.callAs(null, "GET /openapi.yaml", "").is(200).body()).startsWith("openapi: 3.1");
        Vertx vertx = Vertx.vertx();
        try {
            OpenAPIContract contract = OpenAPIContract.builder(vertx)
                    .setContract(new JsonObject(Description.FILE.toString()))
                    .mediaTypeRegistry(MediaTypeRegistry.createEmpty()
                            .register(new DefaultMediaTypeRegistration(
                                    MediaTypePredicate.ofRegexp(".*"), ContentAnalyserFactory.noop())))
                    .build()
                    .await();
            assertThat(contract.operations()).hasSameSizeAs(Description.operations());
        } finally {
            vertx.close().await();
        }
    }

    /** The calls under {@code src/test/typescript} try some routes; this holds all of them to what those need. */
    @Test
    void hasNothingThatGeneratedClientsMisread() {
        assertThat(within(Description.FILE))
                .filteredOn(schema -> schema.path("type").toString().matches("[^{]*\"object\"[^}]*"))
                .isNotEmpty()
                .allMatch(schema -> schema.has("properties") || schema.has("additionalProperties"));
        assertThat(Description.FILE.findValues("properties"))
                .allMatch(properties -> properties.findValue("default") == null);
    }

    @Test
    void theCheckRefusesWhatTheFileDoesNotSay() {
        String json = "application/json";
        Description.check("POST /v1/messages?topic=a", 201, json, "{\"ids\":[\"1\"]}");
        refuses("POST /v1/messages", 201, json, "{\"ids\":[1]}");
        refuses("POST /v1/messages", 201, json, "{\"ids\":[],\"extra\":1}");
        refuses("POST /v1/messages", 201, json, "{}");
        refuses("POST /v1/messages?extra=1", 201, json, "{\"ids\":[]}");
        refuses("POST /v1/messages", 200, json, "{\"ids\":[]}");
        refuses("POST /v1/messages", 400, "text/plain", "no");
        refuses("POST /v1/extra", 201, json, "{}");
        refuses("GET /v1/subscribers/ann/stream", 200, "text/event-stream", "event: notification\ndata: {}\n");
    }

    private static Stream<JsonNode> within(JsonNode node) {
        return Stream.concat(Stream.of(node), node.valueStream().flatMap(DescriptionTest::within));
    }

    private static void refuses(String route, int status, String mediaType, String body) {
        assertThatThrownBy(() -> Description.check(route, status, mediaType, body))
                .hasMessageContaining("openapi.yaml");
    }
}
