package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.inlet.Inlets;
import dev.tamis.broker.inlet.Inlets.Refused;
import dev.tamis.broker.inlet.Inlets.Status;
import dev.tamis.broker.json.Json;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What has become of the records of the Kafka topics that are consumed. */
public final class ConsumedRoutes {
    private final Inlets inlets;

    public ConsumedRoutes(Inlets inlets) {
        this.inlets = inlets;
    }

    public void mount(Api api) {
        api.route("/v1/consumed", Map.of(HttpMethod.GET, this::list));
        api.route("/v1/consumed/refused", Map.of(HttpMethod.GET, taking(this::refused, "after", "limit")));
    }

    private Future<Void> list(Exchange exchange) {
        return exchange.await(inlets.list(exchange.caller()))
                .compose(all -> exchange.json(200, json -> {
                    json.writeStartObject();
                    json.writeArrayFieldStart("partitions");
                    for (Status status : all) {
                        write(json, status);
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                }));
    }

    private Future<Void> refused(Exchange exchange) {
        Parameters query = exchange.query();
        String after = query.one("after").orElse("0");
        if (!after.matches("[0-9]{1,18}")) {
            throw Kind.MALFORMED.because("'after' must be the id of a refused record, not '" + after + "'");
        }
        return exchange.await(inlets.refused(exchange.caller(), Long.parseLong(after), query.limit()))
                .compose(page -> exchange.render(Long.MAX_VALUE, () -> Json.bytes(json -> write(json, page))))
                .compose(json -> exchange.json(200, json));
    }

    private static void write(JsonGenerator json, Status status) throws IOException {
        json.writeStartObject();
        json.writeStringField("topic", status.inlet().topic());
        json.writeNumberField("partition", status.inlet().partition());
        json.writeNumberField("offset", status.next());
        if (status.lag().isPresent()) {
            json.writeNumberField("lag", status.lag().getAsLong());
        }
        json.writeNumberField("published", status.published());
        json.writeNumberField("refused", status.refused());
        json.writeNumberField("gaps", status.gaps());
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, List<Refused> page) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("records");
        for (Refused record : page) {
            write(json, record);
        }
        json.writeEndArray();
        if (!page.isEmpty()) {
            json.writeStringField(
                    "next", Long.toString(page.get(page.size() - 1).id()));
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Refused record) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", Long.toString(record.id()));
        json.writeStringField("topic", record.topic());
        json.writeNumberField("partition", record.partition());
        json.writeNumberField("offset", record.offset());
        json.writeStringField("refusedAt", MessageJson.time(record.refusedAt()));
        json.writeStringField("cause", record.cause());
        json.writeFieldName("headers");
        Json.writeStrings(json, record.headers());
        json.writeNumberField("size", record.size());
        String text = new String(record.value(), UTF_8);
        if (Arrays.equals(text.getBytes(UTF_8), record.value())) {
            json.writeStringField("value", text);
        } else {
            json.writeBinaryField("valueBase64", record.value());
        }
        json.writeEndObject();
    }
}
