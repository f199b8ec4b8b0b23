package dev.tamis.server.console;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.delivery.Deliveries.Trouble;
import dev.tamis.broker.local.Administration;
import dev.tamis.broker.overview.Overview;
import dev.tamis.broker.overview.Overview.Cost;
import dev.tamis.broker.publish.Pulse.Second;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.routes.DeliveryRoutes;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The figures that open pages ask for again and again. */
final class MonitorRoutes {
    private static final int ROWS = 10;

    private final Overview overview;
    private final Administration administration;

    MonitorRoutes(Overview overview, Administration administration) {
        this.overview = overview;
        this.administration = administration;
    }

    void mount(Api api) {
        api.route("/console/glance", Map.of(HttpMethod.GET, this::glance));
        api.route("/console/pulse", Map.of(HttpMethod.GET, this::pulse));
        api.route("/console/totals", Map.of(HttpMethod.GET, this::totals));
        api.route("/console/troubles", Map.of(HttpMethod.GET, this::troubles));
        api.route("/console/costs", Map.of(HttpMethod.GET, this::costs));
    }

    private Future<Void> glance(Exchange exchange) {
        return send(exchange, overview.glance(exchange.caller()), (json, glance) -> {
            json.writeStringField("schemaVersion", glance.schemaVersion());
            json.writeNumberField("head", glance.head());
        });
    }

    private Future<Void> pulse(Exchange exchange) {
        return send(
                exchange,
                overview.pulse(exchange.caller()),
                (json, seconds) -> Items.write(json, "seconds", seconds, MonitorRoutes::write));
    }

    private Future<Void> totals(Exchange exchange) {
        return send(exchange, administration.measure(exchange.caller()), (json, measures) -> {
            json.writeNumberField("messages", measures.messages());
            json.writeNumberField("matches", measures.matches());
            json.writeNumberField("subscribers", measures.subscribers());
            json.writeNumberField("subscriptions", measures.index().subscriptions());
            json.writeNumberField("unindexed", measures.index().unanchored());
        });
    }

    private Future<Void> troubles(Exchange exchange) {
        return send(
                exchange,
                overview.troubles(exchange.caller(), ROWS),
                (json, troubles) -> Items.write(json, "troubles", troubles, MonitorRoutes::write));
    }

    private Future<Void> costs(Exchange exchange) {
        return send(exchange, overview.costs(exchange.caller(), ROWS), (json, costs) -> {
            json.writeNumberField("messages", costs.messages());
            Items.write(json, "costliest", costs.costliest(), MonitorRoutes::write);
        });
    }

    private static <T> Future<Void> send(Exchange exchange, CompletableFuture<T> asked, Items.Writer<T> members) {
        return exchange.await(asked)
                .compose(answer -> exchange.json(200, json -> {
                    json.writeStartObject();
                    members.write(json, answer);
                    json.writeEndObject();
                }));
    }

    private static void write(JsonGenerator json, Second second) throws IOException {
        json.writeStartObject();
        json.writeNumberField("messages", second.messages());
        json.writeNumberField("matches", second.matches());
        json.writeNumberField("medianMillis", millis(second.medianLatency()));
        json.writeNumberField("tailMillis", millis(second.tailLatency()));
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Trouble trouble) throws IOException {
        json.writeStartObject();
        json.writeStringField("subscriber", trouble.inbox().subscriber());
        json.writeStringField("mode", trouble.inbox().delivery().key());
        json.writeNumberField("lagMillis", millis(trouble.lag()));
        json.writeFieldName("status");
        DeliveryRoutes.write(json, trouble.status());
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Cost cost) throws IOException {
        json.writeStartObject();
        json.writeFieldName("subscription");
        json.writeRawValue(cost.subscription());
        json.writeNumberField("checkingMillis", millis(cost.checking()));
        json.writeNumberField("matches", cost.matches());
        json.writeEndObject();
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }
}
