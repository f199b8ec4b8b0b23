package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.local.Cluster;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes and buckets of a cluster. */
public final class ClusterRoutes {
    private final Optional<Cluster> cluster;

    public ClusterRoutes(Optional<Cluster> cluster) {
        this.cluster = cluster;
    }

    public void mount(Api api) {
        api.route("/v1/cluster", Map.of(HttpMethod.GET, this::get));
    }

    private Future<Void> get(Exchange exchange) {
        exchange.caller().requireAdministrator("see the cluster");
        return exchange.await(cluster.orElseThrow(() -> Kind.NOT_FOUND.because("this broker is not part of a cluster"))
                        .status(exchange.caller()))
                .compose(status -> exchange.json(200, json -> write(json, status)));
    }

    private static void write(JsonGenerator json, Cluster.Status status) throws IOException {
        json.writeStartObject();
        json.writeStringField("topic", status.topic());
        json.writeNumberField("epoch", status.epoch());
        json.writeNumberField("backlog", status.backlog());

        Cluster.Traffic traffic = status.traffic();
        json.writeObjectFieldStart("traffic");
        json.writeNumberField("messages", traffic.messages());
        json.writeNumberField("records", traffic.records());
        json.writeNumberField("copies", traffic.copies());
        json.writeNumberField(
                "saved", traffic.copies() == 0 ? 0 : rounded(1 - (double) traffic.records() / traffic.copies()));
        json.writeEndObject();

        var held = status.nodes().stream()
                .filter(node -> !node.silent())
                .mapToLong(Cluster.Node::subscriptions)
                .summaryStatistics();
        if (held.getCount() == 0 || held.getMin() == 0) {
            json.writeNullField("imbalance");
        } else {
            json.writeNumberField("imbalance", rounded((double) held.getMax() / held.getMin()));
        }

        json.writeArrayFieldStart("nodes");
        for (Cluster.Node node : status.nodes()) {
            write(json, node, status.buckets());
        }
        json.writeEndArray();
        json.writeArrayFieldStart("buckets");
        for (Cluster.Bucket bucket : status.buckets()) {
            json.writeStartObject();
            json.writeNumberField("bucket", bucket.number());
            json.writeStringField("node", bucket.node());
            json.writeNumberField("subscriptions", bucket.subscriptions());
            json.writeNumberField("messages", bucket.messages());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Cluster.Node node, List<Cluster.Bucket> buckets) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", node.id());
        json.writeStringField("url", node.url());
        json.writeStringField("state", node.silent() ? "silent" : "up");
        json.writeBooleanField("self", node.self());
        json.writeBooleanField("dispatcher", node.id().equals(buckets.get(0).node()));
        json.writeStringField("startedAt", MessageJson.time(node.startedAt()));
        json.writeNumberField(
                "buckets",
                buckets.stream()
                        .filter(bucket -> node.id().equals(bucket.node()))
                        .count());
        json.writeNumberField("subscriptions", node.subscriptions());
        json.writeNumberField("messages", node.messages());
        json.writeNumberField("matches", node.matches());
        json.writeEndObject();
    }

    private static double rounded(double ratio) {
        return Math.round(ratio * 1e4) / 1e4;
    }
}
