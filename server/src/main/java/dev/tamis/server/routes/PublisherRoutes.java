package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.Member;
import dev.tamis.broker.publisher.Publishers;
import dev.tamis.broker.publisher.Publishers.Profile;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishers, their tokens and their patterns. */
public final class PublisherRoutes {
    private static final String BAD_HEADERS = "'headers' must be an object that gives each name one string";

    private final Publishers publishers;

    public PublisherRoutes(Publishers publishers) {
        this.publishers = publishers;
    }

    public void mount(Api api) {
        api.registration(
                "/v1/publishers/:name",
                Map.of(HttpMethod.PUT, this::put, HttpMethod.GET, this::get, HttpMethod.DELETE, this::delete));
        api.route("/v1/publishers/:name/token", Map.of(HttpMethod.POST, this::issueToken));
        api.route("/v1/publishers/:name/patterns", Map.of(HttpMethod.GET, this::listPatterns));
        api.route(
                "/v1/publishers/:name/patterns/:id",
                Map.of(
                        HttpMethod.PUT, this::putPattern,
                        HttpMethod.GET, this::getPattern,
                        HttpMethod.DELETE, this::deletePattern));
    }

    private Future<Void> put(Exchange exchange) {
        return exchange.body(Publishers.MAX_BYTES)
                .map(body -> Member.ofRequest(body, "headers", "managed", "bytesPerSecond"))
                .compose(members -> exchange.await(
                        publishers.put(exchange.caller(), exchange.path("name"), profile -> patch(profile, members))))
                .compose(saved -> send(exchange, saved.token() == null ? 200 : 201, saved.profile(), saved.token()));
    }

    private Future<Void> get(Exchange exchange) {
        return exchange.await(publishers.get(exchange.caller(), exchange.path("name")))
                .compose(profile -> send(exchange, 200, profile, null));
    }

    private Future<Void> delete(Exchange exchange) {
        return exchange.await(publishers.delete(exchange.caller(), exchange.path("name")))
                .compose(done -> exchange.noContent());
    }

    private Future<Void> issueToken(Exchange exchange) {
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.await(publishers.issueToken(exchange.caller(), exchange.path("name")))
                .compose(token -> exchange.json(200, json -> Json.writeStrings(json, Map.of("token", token))));
    }

    private Future<Void> putPattern(Exchange exchange) {
        return exchange.body(Publishers.MAX_BYTES)
                .compose(body -> exchange.await(
                        publishers.putPattern(exchange.caller(), exchange.path("name"), exchange.path("id"), body)))
                .compose(saved -> exchange.json(saved.created() ? 201 : 200, utf8(saved.pattern())));
    }

    private Future<Void> getPattern(Exchange exchange) {
        return exchange.await(publishers.getPattern(exchange.caller(), exchange.path("name"), exchange.path("id")))
                .compose(pattern -> exchange.json(200, utf8(pattern)));
    }

    private Future<Void> listPatterns(Exchange exchange) {
        return exchange.await(publishers.listPatterns(exchange.caller(), exchange.path("name")))
                .compose(patterns -> exchange.json(200, utf8("{\"patterns\":[" + String.join(",", patterns) + "]}")));
    }

    private Future<Void> deletePattern(Exchange exchange) {
        return exchange.await(publishers.deletePattern(exchange.caller(), exchange.path("name"), exchange.path("id")))
                .compose(done -> exchange.noContent());
    }

    /** A key that is left out keeps its value, and {@code null} clears it. */
    private static Profile patch(Profile profile, Map<String, Member> members) {
        Member headers = members.get("headers");
        Member managed = members.get("managed");
        if (managed != null && !managed.isNull() && !managed.type().isBoolean()) {
            throw Kind.MALFORMED.because("'managed' must be true or false");
        }
        Member rate = members.get("bytesPerSecond");
        return new Profile(
                headers == null ? profile.headers() : headers(headers),
                managed == null ? profile.managed() : managed.type() == JsonToken.VALUE_TRUE,
                rate == null ? profile.bytesPerSecond() : rate(rate));
    }

    private static @Nullable Integer rate(Member number) {
        if (number.isNull()) {
            return null;
        }
        if (number.type() != JsonToken.VALUE_NUMBER_INT || !number.text().matches("[1-9][0-9]{0,8}")) {
            throw Kind.MALFORMED.because("'bytesPerSecond' must be a whole number from 1 to 999999999");
        }
        return Integer.valueOf(number.text());
    }

    private static Map<String, String> headers(Member object) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (Member header : Member.of(object.isNull() ? "{}" : object.as(JsonToken.START_OBJECT, BAD_HEADERS))) {
            String value = header.as(JsonToken.VALUE_STRING, BAD_HEADERS);
            if (header.key().isEmpty() || headers.put(header.key().toLowerCase(Locale.ROOT), value) != null) {
                throw Kind.MALFORMED.because(BAD_HEADERS);
            }
        }
        return headers;
    }

    private static Future<Void> send(Exchange exchange, int status, Profile profile, @Nullable String token) {
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.json(status, json -> {
            json.writeStartObject();
            json.writeStringField("name", exchange.path("name"));
            json.writeFieldName("headers");
            Json.writeStrings(json, profile.headers());
            json.writeBooleanField("managed", profile.managed());
            Integer rate = profile.bytesPerSecond();
            if (rate != null) {
                json.writeNumberField("bytesPerSecond", rate);
            }
            if (token != null) {
                json.writeStringField("token", token);
            }
            json.writeEndObject();
        });
    }

    private static byte[] utf8(String json) {
        return json.getBytes(StandardCharsets.UTF_8);
    }
}
