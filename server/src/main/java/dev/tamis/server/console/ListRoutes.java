package dev.tamis.server.console;

import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.tamis.broker.Notification;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Rendering;
import dev.tamis.broker.overview.Overview;
import dev.tamis.broker.registry.Found;
import dev.tamis.broker.registry.Search;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import dev.tamis.server.routes.Ids;
import dev.tamis.toolkit.subscription.Delivery;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The lists that pages show, each as {@code {"items":[...],"next":"..."}}. Pass {@code next} as {@code after}. */
final class ListRoutes {
    private static final int PAGE_BYTES = 1 << 20;
    private static final int SEARCH_CHARACTERS = 200;

    private record Listing(List<?> items, @Nullable String next) {}

    private final Overview overview;
    private final Inboxes inboxes;

    ListRoutes(Overview overview, Inboxes inboxes) {
        this.overview = overview;
        this.inboxes = inboxes;
    }

    void mount(Api api) {
        api.route(
                "/console/subscribers",
                Map.of(
                        HttpMethod.GET,
                        taking(
                                asked -> names(asked, overview.subscribers(asked.caller(), search(asked))),
                                "text",
                                "after",
                                "limit")));
        api.route(
                "/console/publishers",
                Map.of(
                        HttpMethod.GET,
                        taking(
                                asked -> names(asked, overview.publishers(asked.caller(), search(asked))),
                                "text",
                                "after",
                                "limit")));
        api.route(
                "/console/subscriptions",
                Map.of(HttpMethod.GET, taking(this::subscriptions, "subscriber", "text", "after", "limit")));
        api.route(
                "/console/messages",
                Map.of(HttpMethod.GET, taking(this::messages, "unmatched", "text", "after", "limit")));
        api.route(
                "/console/notifications/:name/:mode",
                Map.of(HttpMethod.GET, taking(this::notifications, "after", "limit")));
    }

    private static Future<Void> names(Exchange exchange, CompletableFuture<Found> search) {
        return exchange.await(search).compose(found -> send(exchange, 0, found.items(), found.next()));
    }

    private Future<Void> subscriptions(Exchange exchange) {
        String subscriber = exchange.query().one("subscriber").orElse(null);
        return exchange.await(overview.subscriptions(exchange.caller(), subscriber, search(exchange)))
                .compose(found -> send(
                        exchange, 0, found.items().stream().map(RawValue::new).toList(), found.next()));
    }

    /** Newest first. Only an empty page tells that there are no older ones. */
    private Future<Void> messages(Exchange exchange) {
        Parameters query = exchange.query();
        return exchange.await(exchange.read(reservation -> overview.newest(
                        exchange.caller(), before(query), query.limit(), query.flag("unmatched"), reservation)))
                .compose(messages -> send(
                        exchange,
                        messages.stream().mapToLong(StoredMessage::size).sum(),
                        messages,
                        messages.isEmpty()
                                ? null
                                : Long.toString(
                                        messages.get(messages.size() - 1).id())));
    }

    /** Newest first, acknowledged or not. */
    private Future<Void> notifications(Exchange exchange) {
        Parameters query = exchange.query();
        Inbox inbox = new Inbox(exchange.path("name"), new Delivery(exchange.path("mode")));
        return exchange.await(exchange.read(reservation -> inboxes.newest(
                        exchange.caller(), inbox, before(query), query.limit(), PAGE_BYTES, reservation)))
                .compose(page -> {
                    List<Notification> found = page.notifications();
                    return send(
                            exchange,
                            found.stream()
                                    .mapToLong(one -> one.message().size())
                                    .sum(),
                            found,
                            page.more()
                                    ? Long.toString(found.get(found.size() - 1).cursor())
                                    : null);
                });
    }

    private static Future<Void> send(Exchange exchange, long bytes, List<?> items, @Nullable String next) {
        return exchange.render(bytes, () -> Rendering.of(Binding.of(new Listing(items, next))))
                .compose(json -> exchange.json(200, json));
    }

    private static Search search(Exchange exchange) {
        Parameters query = exchange.query();
        String text = query.one("text").orElse("");
        if (text.length() > SEARCH_CHARACTERS) {
            throw Kind.MALFORMED.because("a search has at most " + SEARCH_CHARACTERS + " characters");
        }
        return new Search(text, query.one("after").orElse(null), query.limit());
    }

    private static long before(Parameters query) {
        return query.one("after").map(Ids::cursor).orElse(Long.MAX_VALUE);
    }
}
