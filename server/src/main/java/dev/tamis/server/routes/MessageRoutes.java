package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.publish.Messages;
import dev.tamis.broker.publish.Messages.Receipt;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.Map;

/** Publishing, and reading a message by its id. */
public final class MessageRoutes {
    private static final int BATCH_BYTES = 64 << 20;

    private final Messages messages;
    private final HistoryRoutes history;
    private final int bodyLimit;

    public MessageRoutes(Messages messages, HistoryRoutes history, int messageBytes) {
        this.history = history;
        this.messages = messages;
        this.bodyLimit = Math.max(BATCH_BYTES, messageBytes);
    }

    public void mount(Api api) {
        api.router().options("/v1/messages").handler(new WebhookHandshake());
        api.route(
                "/v1/messages",
                Map.of(
                        HttpMethod.POST,
                        taking(this::publish, "topic", "pattern", "keyBy"),
                        HttpMethod.GET,
                        taking(history::list, "unmatched", "since", "after", "limit")));
        api.route("/v1/messages/:id", Map.of(HttpMethod.GET, this::get));
    }

    private Future<Void> publish(Exchange exchange) {
        exchange.caller().requirePublisher();
        PublishRequest request = PublishRequest.of(exchange);
        return exchange.body(bodyLimit)
                .compose(body -> request.holdsCloudEvents()
                        ? publishEvents(exchange, request, body)
                        : exchange.await(messages.publish(exchange.caller(), request.with(body))))
                .compose(receipt -> exchange.json(201, json -> write(json, receipt)));
    }

    /** CloudEvents allows an empty batch. */
    private Future<Receipt> publishEvents(Exchange exchange, PublishRequest request, byte[] body) {
        return exchange.render(body.length, () -> request.withCloudEvents(body))
                .compose(events -> events.payloads().get(0).bytes().length == 0
                        ? Future.succeededFuture(new Receipt(0, 0, 0))
                        : exchange.await(messages.publish(exchange.caller(), events)));
    }

    private Future<Void> get(Exchange exchange) {
        long id = Ids.message(exchange.path("id"));
        return exchange.await(exchange.read(reservation -> messages.get(exchange.caller(), id, reservation)))
                .compose(message -> exchange.json(200, json -> MessageJson.write(json, message)));
    }

    private static void write(JsonGenerator json, Receipt receipt) throws IOException {
        json.writeStartObject();
        if (receipt.count() == 1) {
            json.writeStringField("id", Long.toString(receipt.firstId()));
        }
        json.writeArrayFieldStart("ids");
        for (int i = 0; i < receipt.count(); i++) {
            json.writeString(Long.toString(receipt.firstId() + i));
        }
        json.writeEndArray();
        if (receipt.matches() != Receipt.UNKNOWN) {
            json.writeNumberField("matches", receipt.matches());
        }
        json.writeEndObject();
    }
}
