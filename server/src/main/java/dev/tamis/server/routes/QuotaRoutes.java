package dev.tamis.server.routes;

import dev.tamis.broker.quota.Tenants;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;

/** What a subscriber uses of its quotas. */
public final class QuotaRoutes {
    private final Tenants tenants;

    public QuotaRoutes(Tenants tenants) {
        this.tenants = tenants;
    }

    public void mount(Api api) {
        api.route("/v1/subscribers/:name/usage", Map.of(HttpMethod.GET, this::usage));
    }

    private Future<Void> usage(Exchange exchange) {
        return exchange.await(tenants.usage(exchange.caller(), exchange.path("name")))
                .compose(usage -> exchange.json(200, usage));
    }
}
