package dev.tamis.server.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tamis.broker.HttpUrl;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.json.MessageJson;
import dev.tamis.broker.link.Links;
import dev.tamis.broker.link.Links.Status;
import dev.tamis.broker.link.Links.Target;
import dev.tamis.broker.link.Links.Traffic;
import dev.tamis.broker.link.Links.Volume;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Fields;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Instant;
import java.util.Map;

/** The links from this broker to others. A link's token is never shown. */
public final class LinkRoutes {
    private static final int BODY_BYTES = 16 << 10;

    private final Links links;

    public LinkRoutes(Links links) {
        this.links = links;
    }

    public void mount(Api api) {
        api.route("/v1/links", Map.of(HttpMethod.GET, this::list));
        api.route(
                "/v1/links/:name",
                Map.of(HttpMethod.PUT, this::put, HttpMethod.GET, this::get, HttpMethod.DELETE, this::delete));
    }

    private Future<Void> put(Exchange exchange) {
        exchange.caller().requireAdministrator("make links");
        return exchange.body(BODY_BYTES)
                .map(body -> target(Fields.parse(body, "url", "subscriber", "token")))
                .compose(target -> exchange.await(links.put(exchange.caller(), exchange.path("name"), target)))
                .compose(saved -> exchange.json(saved.created() ? 201 : 200, json -> write(json, saved.status())));
    }

    private Future<Void> get(Exchange exchange) {
        return exchange.await(links.get(exchange.caller(), exchange.path("name")))
                .compose(status -> exchange.json(200, json -> write(json, status)));
    }

    private Future<Void> delete(Exchange exchange) {
        return exchange.await(links.delete(exchange.caller(), exchange.path("name")))
                .compose(done -> exchange.noContent());
    }

    private Future<Void> list(Exchange exchange) {
        return exchange.await(links.list(exchange.caller()))
                .compose(all -> exchange.json(200, json -> {
                    json.writeStartObject();
                    json.writeArrayFieldStart("links");
                    for (Status status : all) {
                        write(json, status);
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                }));
    }

    private static Target target(Fields fields) {
        return new Target(
                URI.create(HttpUrl.check("'url'", required(fields, "url")).toString()),
                required(fields, "subscriber"),
                required(fields, "token").strip());
    }

    private static String required(Fields fields, String key) {
        String text = fields.text(key);
        if (text == null) {
            throw Kind.MALFORMED.because("'" + key + "' is missing; a link has a url, a subscriber and a token");
        }
        return text;
    }

    private static void write(JsonGenerator json, Status link) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", link.name());
        json.writeStringField("url", link.target().url().toString());
        json.writeStringField("subscriber", link.target().subscriber());
        json.writeStringField("state", link.state().key());
        json.writeStringField("error", link.error());
        json.writeStringField("upstream", link.upstream());
        json.writeNumberField("lagSeconds", BigDecimal.valueOf(link.lag().toMillis(), 3));
        Instant contact = link.lastContact();
        json.writeStringField("lastContact", contact == null ? null : MessageJson.time(contact));
        Traffic traffic = link.traffic();
        json.writeNumberField("received", traffic.received());
        json.writeNumberField("duplicates", traffic.duplicates());
        json.writeNumberField("refused", traffic.refused());
        json.writeNumberField("gaps", traffic.gaps());
        json.writeNumberField("bytesReceived", traffic.bytesReceived());
        json.writeNumberField("bytesSent", traffic.bytesSent());
        Volume saved = link.saved();
        json.writeObjectField("messagesSaved", saved == null ? null : saved.messages());
        json.writeObjectField("bytesSaved", saved == null ? null : saved.bytes());
        json.writeObjectFieldStart("summary");
        json.writeNumberField("subscriptions", link.summary().subscriptions());
        json.writeNumberField("bytes", link.summary().bytes());
        if (link.summary().warning() != null) {
            json.writeStringField("warning", link.summary().warning());
        }
        json.writeEndObject();
        json.writeEndObject();
    }
}
