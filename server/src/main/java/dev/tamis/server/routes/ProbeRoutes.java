package dev.tamis.server.routes;

import dev.tamis.broker.local.Broker;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Endpoint;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.RequestTracker;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.Map;

/** What supervisors and load balancers ask. */
public final class ProbeRoutes {
    private final Broker broker;
    private final RequestTracker traffic;

    public ProbeRoutes(Broker broker, RequestTracker traffic) {
        this.traffic = traffic;
        this.broker = broker;
    }

    public void mount(Api api) {
        Endpoint alive = ProbeRoutes::ok;
        Endpoint ready = exchange -> {
            traffic.requireRunning();
            return exchange.await(broker.ready()).compose(yes -> ok(exchange));
        };
        api.open("/healthz", Map.of(HttpMethod.GET, alive, HttpMethod.HEAD, alive));
        api.open("/readyz", Map.of(HttpMethod.GET, ready, HttpMethod.HEAD, ready));
    }

    private static Future<Void> ok(Exchange exchange) {
        return exchange.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain")
                .end("ok\n");
    }
}
