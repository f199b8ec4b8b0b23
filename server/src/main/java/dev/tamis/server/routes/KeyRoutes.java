package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.account.ReadKeys;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Fields;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A subscriber's read-only keys. */
public final class KeyRoutes {
    private static final int BODY_BYTES = 4 << 10;

    private final ReadKeys keys;

    public KeyRoutes(ReadKeys keys) {
        this.keys = keys;
    }

    public void mount(Api api) {
        api.route("/v1/subscribers/:name/keys", Map.of(HttpMethod.POST, this::issue, HttpMethod.GET, this::list));
        api.route("/v1/subscribers/:name/keys/:id", Map.of(HttpMethod.DELETE, this::revoke));
    }

    private Future<Void> issue(Exchange exchange) {
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        return exchange.body(BODY_BYTES)
                .compose(body -> {
                    String text = Fields.parse(body, "expires").text("expires");
                    Instant expires = text == null ? null : Parameters.time("expires", text);
                    return exchange.await(keys.issue(exchange.caller(), exchange.path("name"), expires));
                })
                .compose(issued -> exchange.json(201, json -> write(json, issued.key(), issued.secret())));
    }

    private Future<Void> list(Exchange exchange) {
        return exchange.await(keys.list(exchange.caller(), exchange.path("name")))
                .compose(all -> exchange.json(200, json -> {
                    json.writeStartObject();
                    json.writeArrayFieldStart("keys");
                    for (ReadKeys.Key key : all) {
                        write(json, key, null);
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                }));
    }

    private Future<Void> revoke(Exchange exchange) {
        return exchange.await(keys.revoke(exchange.caller(), exchange.path("name"), exchange.path("id")))
                .compose(done -> exchange.noContent());
    }

    private static void write(JsonGenerator json, ReadKeys.Key key, @Nullable String secret) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", key.id());
        if (secret != null) {
            json.writeStringField("key", secret);
        }
        json.writeStringField("createdAt", MessageJson.time(key.madeAt()));
        json.writeStringField("expires", key.expires() == null ? null : MessageJson.time(key.expires()));
        json.writeEndObject();
    }
}
