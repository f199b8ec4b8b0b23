package dev.tamis.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tamis.server.routes.DescriptionRoutes;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.OutputUnit;
import io.vertx.json.schema.Validator;
import java.net.http.HttpResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Holds answers to openapi.yaml. It is stricter than a client should be: a member that the file omits is a fault. */
final class Description {
    static final JsonNode FILE = load();

    private static final Map<JsonNode, Validator> VALIDATORS = new ConcurrentHashMap<>();

    private Description() {}

    /** Returns every operation, as in "GET /healthz". */
    static List<String> operations() {
        return FILE.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .filter(method -> method.getValue().has("responses"))
                        .map(method -> method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();
    }

    static void check(HttpResponse<String> answer) {
        check(route(answer), answer.statusCode(), mediaType(answer), answer.body());
    }

    /** Takes a route with its query, as in "GET /v1/subscribers/ann/notifications?limit=1". */
    static void check(String route, int status, String mediaType, String body) {
        if (route.startsWith("HEAD ") || route.startsWith("OPTIONS ")) {
            return;
        }
        JsonNode content = content(route, status, mediaType);
        if (mediaType.endsWith("/x-ndjson")) {
            body.lines().forEach(line -> validate(route, content.get("schema"), line));
        } else if (mediaType.endsWith("json")) {
            validate(route, content.get("schema"), body);
        } else if (mediaType.equals("text/event-stream")) {
            checkEvents(route, content, body.lines()).forEach(line -> {});
        }
    }

    /** Checks each event as its lines are taken. */
    static Stream<String> checkEvents(HttpResponse<Stream<String>> answer) {
        return checkEvents(
                route(answer), content(route(answer), answer.statusCode(), mediaType(answer)), answer.body());
    }

    private static Stream<String> checkEvents(String route, JsonNode content, Stream<String> lines) {
        AtomicReference<String> type = new AtomicReference<>();
        return lines.peek(line -> {
            if (line.startsWith("event: ")) {
                type.set(line.substring("event: ".length()));
            } else if (line.startsWith("data: ")) {
                JsonNode schema = content.path("x-events").path(type.get());
                require(!schema.isMissingNode(), route, "the event " + type.get());
                validate(route, schema, line.substring("data: ".length()));
            }
        });
    }

    private static JsonNode content(String route, int status, String mediaType) {
        String[] parts = route.split("[ ?]", 3);
        JsonNode path = FILE.get("paths")
                .propertyStream()
                .filter(described -> parts[1].matches(described.getKey().replaceAll("\\{[^}]+}", "[^/]+") + "/?"))
                .min(Comparator.comparingInt(described -> described.getKey().split("\\{").length))
                .map(Map.Entry::getValue)
                .orElse(FILE.path("no such path"));
        JsonNode operation = path.path(parts[0].toLowerCase(Locale.ROOT));
        JsonNode response = operation.path("responses").path(Integer.toString(status));
        if (status >= 400 && response.isMissingNode()) {
            response = operation.isMissingNode()
                    ? FILE.at("/components/responses/Problem")
                    : operation.at("/responses/default");
        }
        require(!response.isMissingNode(), route, "the status " + status);
        if (status < 300 && parts.length == 3) {
            checkParameters(route, parts[2], path, operation);
        }
        JsonNode content = resolve(response).path("content");
        require(
                mediaType.isEmpty() ? content.isEmpty() : content.has(mediaType),
                route,
                "the type '" + mediaType + "'");
        return content.path(mediaType);
    }

    private static void checkParameters(String route, String query, JsonNode path, JsonNode operation) {
        List<String> described = Stream.of(path, operation)
                .flatMap(owner -> owner.path("parameters").valueStream())
                .map(parameter -> resolve(parameter).get("name").asText())
                .toList();
        Stream.of(query.split("&"))
                .map(parameter -> parameter.split("=", 2)[0])
                .forEach(name -> require(name.isEmpty() || described.contains(name), route, "the parameter " + name));
    }

    private static void validate(String route, JsonNode schema, String json) {
        OutputUnit outcome =
                VALIDATORS.computeIfAbsent(schema, Description::validator).validate(Json.decodeValue(json));
        assertThat(outcome.getValid())
                .withFailMessage(() -> "openapi.yaml does not allow this answer to %s:%n%.2000s%n%s"
                        .formatted(route, json, outcome.getErrors()))
                .isTrue();
    }

    private static Validator validator(JsonNode schema) {
        ObjectNode whole = schema.deepCopy();
        whole.set("$defs", FILE.at("/components/schemas").deepCopy());
        whole.get("$defs").forEach(Description::merge);
        close(whole);
        return Validator.create(
                JsonSchema.of(new JsonObject(whole.toString().replace("#/components/schemas/", "#/$defs/"))),
                new JsonSchemaOptions()
                        .setDraft(Draft.DRAFT202012)
                        .setBaseUri("app://tamis")
                        .setOutputFormat(OutputFormat.Basic));
    }

    /** Makes one object of an {@code allOf}, since its parts cannot each be closed. */
    private static void merge(JsonNode schema) {
        if (schema instanceof ObjectNode object && object.has("allOf")) {
            for (JsonNode part : object.remove("allOf")) {
                JsonNode own = resolve(part).deepCopy();
                object.withObjectProperty("properties").setAll((ObjectNode) own.get("properties"));
                own.path("required").forEach(object.withArrayProperty("required")::add);
            }
        }
    }

    private static void close(JsonNode schema) {
        schema.forEach(Description::close);
        if (schema instanceof ObjectNode object && object.has("properties") && !object.has("additionalProperties")) {
            object.put("additionalProperties", false);
        }
    }

    private static JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? FILE.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static void require(boolean described, String route, String what) {
        assertThat(described)
                .withFailMessage("openapi.yaml lacks %s for %s", what, route)
                .isTrue();
    }

    private static String route(HttpResponse<?> answer) {
        String query = answer.uri().getRawQuery();
        return answer.request().method() + " " + answer.uri().getRawPath() + (query == null ? "" : "?" + query);
    }

    private static String mediaType(HttpResponse<?> answer) {
        return answer.headers().firstValue("Content-Type").orElse("").split(";", 2)[0];
    }

    private static JsonNode load() {
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        Object file = new Yaml(strict).load(DescriptionRoutes.class.getResourceAsStream("openapi.yaml"));
        return new ObjectMapper().valueToTree(file);
    }
}
