package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.history.History;
import dev.tamis.broker.history.History.Page;
import dev.tamis.broker.history.History.Window;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.log.Allotment;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import dev.tamis.toolkit.subscription.SubscriptionEntry;
import dev.tamis.toolkit.subscription.SubscriptionJson;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The retained messages: their list, and previews of a condition. */
public final class HistoryRoutes {
    private static final int BODY_BYTES = 8 << 20;

    private final History history;

    public HistoryRoutes(History history) {
        this.history = history;
    }

    public void mount(Api api) {
        api.route("/v1/preview", Map.of(HttpMethod.POST, taking(this::preview, "since", "after", "limit")));
    }

    /** Answers {@code GET /v1/messages}, whose path {@link MessageRoutes} mounts. */
    Future<Void> list(Exchange exchange) {
        Parameters query = exchange.query();
        return exchange.await(exchange.read(allotment ->
                        history.list(exchange.caller(), window(query, allotment), query.flag("unmatched"))))
                .compose(page -> send(exchange, page));
    }

    private Future<Void> preview(Exchange exchange) {
        return exchange.body(BODY_BYTES)
                .compose(body -> exchange.render(body.length, () -> parse(exchange.caller(), body)))
                .compose(preview ->
                        exchange.await(exchange.read(allotment -> preview.apply(window(exchange.query(), allotment)))))
                .compose(page -> send(exchange, page));
    }

    /** Takes a subscription as a PUT or an export has it, but needs neither its id nor its subscriber. */
    private Function<Window, CompletableFuture<Page>> parse(Caller caller, byte[] body) {
        Set<String> keys = keysOf(body);
        try {
            SubscriptionEntry entry = SubscriptionJson.read(body, null, keys.contains("id") ? null : "preview");
            return window -> history.preview(
                    caller, keys.contains("subscriber") ? entry.subscriber() : null, entry.definition(), window);
        } catch (InvalidSubscription e) {
            throw Refusal.of(new MalformedInput(e.line(), e.column(), e.reason(), e.overLimit()));
        }
    }

    /** Returns the keys that are not null. For malformed JSON it returns none, and the real reader names the fault. */
    private static Set<String> keysOf(byte[] body) {
        Set<String> keys = new HashSet<>();
        try (JsonParser json = Json.FACTORY.createParser(body)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() != JsonToken.VALUE_NULL) {
                    keys.add(key);
                }
                json.skipChildren();
            }
            return keys;
        } catch (IOException e) {
            return Set.of();
        }
    }

    private static Window window(Parameters query, Allotment allotment) {
        return new Window(
                query.time("since").orElse(Instant.EPOCH),
                query.one("after").map(Ids::cursor).orElse(0L),
                query.limit(),
                allotment);
    }

    private static Future<Void> send(Exchange exchange, Page page) {
        long bytes = page.messages().stream().mapToLong(StoredMessage::size).sum()
                + page.results().values().stream().mapToLong(String::length).sum();
        return exchange.render(bytes, () -> Rendering.of(json -> write(json, page)))
                .compose(json -> exchange.json(200, json));
    }

    private static void write(JsonGenerator json, Page page) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("messages");
        for (StoredMessage message : page.messages()) {
            MessageJson.write(json, message);
        }
        json.writeEndArray();
        if (!page.results().isEmpty()) {
            json.writeObjectFieldStart("results");
            for (Map.Entry<Long, String> result : page.results().entrySet()) {
                json.writeFieldId(result.getKey());
                MessageJson.writeResult(json, result.getValue());
            }
            json.writeEndObject();
        }
        if (!page.errors().isEmpty()) {
            json.writeObjectFieldStart("errors");
            for (Map.Entry<Long, String> error : page.errors().entrySet()) {
                json.writeFieldId(error.getKey());
                json.writeString(error.getValue());
            }
            json.writeEndObject();
        }
        if (page.next().isPresent()) {
            json.writeStringField("next", Long.toString(page.next().getAsLong()));
        }
        json.writeEndObject();
    }
}
