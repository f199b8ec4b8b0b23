package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tamis.broker.account.ReadKeys;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A subscriber's read-only keys. */
public final class KeyRoutes {
    private static final int BODY_BYTES = 4 << 10;

    private record Request(@Nullable String expires) {}

    private record Answer(
            String id,
            @JsonInclude(NON_NULL) @Nullable String key,
            Instant createdAt,
            @Nullable Instant expires) {
        static Answer of(ReadKeys.Key key, @Nullable String secret) {
            return new Answer(key.id(), secret, key.madeAt(), key.expires());
        }
    }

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
        return exchange.body(BODY_BYTES, Request.class)
                .compose(request -> {
                    String text = request.expires();
                    Instant expires = text == null ? null : Parameters.time("expires", text);
                    return exchange.await(keys.issue(exchange.caller(), exchange.path("name"), expires));
                })
                .compose(issued -> exchange.json(201, Answer.of(issued.key(), issued.secret())));
    }

    private Future<Void> list(Exchange exchange) {
        return exchange.await(keys.list(exchange.caller(), exchange.path("name")))
                .map(all -> all.stream().map(key -> Answer.of(key, null)).toList())
                .compose(all -> exchange.json(200, Map.of("keys", all)));
    }

    private Future<Void> revoke(Exchange exchange) {
        return exchange.await(keys.revoke(exchange.caller(), exchange.path("name"), exchange.path("id")))
                .compose(done -> exchange.noContent());
    }
}
