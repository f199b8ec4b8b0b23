package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.tamis.broker.Caller;
import dev.tamis.broker.Refusal;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.history.History;
import dev.tamis.broker.history.History.Page;
import dev.tamis.broker.history.History.Window;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.log.Reservation;
import dev.tamis.engine.read.MalformedInput;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import dev.tamis.toolkit.subscription.InvalidSubscription;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The retained messages: their list, and previews of a condition. */
public final class HistoryRoutes {
    private static final int BODY_BYTES = 8 << 20;

    private record Answer(
            List<StoredMessage> messages,
            @JsonInclude(NON_EMPTY) Map<Long, StoredMessage> previous,

            @JsonInclude(NON_EMPTY) @JsonSerialize(contentUsing = Binding.Result.class)
            Map<Long, String> results,

            @JsonInclude(NON_EMPTY) Map<Long, String> errors,
            @JsonInclude(NON_NULL) @Nullable String next) {
        static Answer of(Page page) {
            String next = page.next().isPresent() ? Long.toString(page.next().getAsLong()) : null;
            return new Answer(page.messages(), page.previous(), page.results(), page.errors(), next);
        }
    }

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
        return exchange.await(exchange.read(reservation ->
                        history.list(exchange.caller(), window(query, reservation), query.flag("unmatched"))))
                .compose(page -> send(exchange, page));
    }

    private Future<Void> preview(Exchange exchange) {
        return exchange.body(BODY_BYTES)
                .compose(body -> exchange.render(body.length, () -> parse(exchange.caller(), body)))
                .compose(preview -> exchange.await(
                        exchange.read(reservation -> preview.apply(window(exchange.query(), reservation)))))
                .compose(page -> send(exchange, page));
    }

    private Function<Window, CompletableFuture<Page>> parse(Caller caller, byte[] body) {
        try {
            PastedSubscription pasted = PastedSubscription.read(body, "preview");
            return window -> history.preview(caller, pasted.subscriber(), pasted.definition(), window);
        } catch (InvalidSubscription e) {
            throw Refusal.of(new MalformedInput(e.line(), e.column(), e.reason(), e.overLimit()));
        }
    }

    private static Window window(Parameters query, Reservation reservation) {
        return new Window(
                query.time("since").orElse(Instant.EPOCH),
                query.one("after").map(Ids::cursor).orElse(0L),
                query.limit(),
                reservation);
    }

    private static Future<Void> send(Exchange exchange, Page page) {
        long bytes = Stream.concat(page.messages().stream(), page.previous().values().stream())
                        .mapToLong(StoredMessage::size)
                        .sum()
                + page.results().values().stream().mapToLong(String::length).sum();
        return exchange.render(bytes, () -> Rendering.of(Binding.of(Answer.of(page))))
                .compose(json -> exchange.json(200, json));
    }
}
