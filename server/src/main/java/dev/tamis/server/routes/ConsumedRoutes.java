package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonFormat.Shape.STRING;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.tamis.server.http.Endpoint.taking;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.inlet.Inlets;
import dev.tamis.broker.inlet.Inlets.Refused;
import dev.tamis.broker.inlet.Inlets.Status;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Json;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has become of the records of the Kafka topics that are consumed. */
public final class ConsumedRoutes {
    @JsonInclude(NON_NULL)
    private record Partition(
            String topic,
            int partition,
            long offset,
            @Nullable Long lag,
            long published,
            long refused,
            long gaps) {
        static Partition of(Status status) {
            return new Partition(
                    status.inlet().topic(),
                    status.inlet().partition(),
                    status.next(),
                    status.lag().isPresent() ? status.lag().getAsLong() : null,
                    status.published(),
                    status.refused(),
                    status.gaps());
        }
    }

    @JsonInclude(NON_NULL)
    private record Page(List<Item> records, @Nullable String next) {
        static Page of(List<Refused> page) {
            String next = page.isEmpty()
                    ? null
                    : Long.toString(page.get(page.size() - 1).id());
            return new Page(page.stream().map(Item::of).toList(), next);
        }
    }

    @JsonInclude(NON_NULL)
    private record Item(
            @JsonFormat(shape = STRING) long id,
            String topic,
            int partition,
            long offset,
            Instant refusedAt,
            String cause,
            Map<String, String> headers,
            long size,
            @Nullable String value,
            @Nullable String valueBase64) {
        static Item of(Refused record) {
            String text = new String(record.value(), UTF_8);
            boolean isText = Arrays.equals(text.getBytes(UTF_8), record.value());
            return new Item(
                    record.id(),
                    record.topic(),
                    record.partition(),
                    record.offset(),
                    record.refusedAt(),
                    record.cause(),
                    record.headers(),
                    record.size(),
                    isText ? text : null,
                    isText ? null : Base64.getEncoder().encodeToString(record.value()));
        }
    }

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
                .map(all -> all.stream().map(Partition::of).toList())
                .compose(all -> exchange.json(200, Map.of("partitions", all)));
    }

    private Future<Void> refused(Exchange exchange) {
        Parameters query = exchange.query();
        String after = query.one("after").orElse("0");
        if (!after.matches("[0-9]{1,18}")) {
            throw Kind.MALFORMED.because("'after' must be the id of a refused record, not '" + after + "'");
        }
        return exchange.await(inlets.refused(exchange.caller(), Long.parseLong(after), query.limit()))
                .compose(page -> exchange.render(Long.MAX_VALUE, () -> Json.bytes(Binding.of(Page.of(page)))))
                .compose(json -> exchange.json(200, json));
    }
}
