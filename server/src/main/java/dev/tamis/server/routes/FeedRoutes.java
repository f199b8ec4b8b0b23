package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.takingAny;

import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.inbox.Inboxes.Inbox;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import dev.tamis.toolkit.subscription.Delivery;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** The inbox as a feed. A feed reader keeps no cursor and acknowledges nothing, so it is given the newest. */
public final class FeedRoutes {
    private static final int PAGE_BYTES = 4 << 20;

    private final Inboxes inboxes;

    public FeedRoutes(Inboxes inboxes) {
        this.inboxes = inboxes;
    }

    public void mount(Api api) {
        api.readable("/v1/subscribers/:name/feed.atom", takingAny(this::feed));
    }

    private Future<Void> feed(Exchange exchange) {
        Parameters query = exchange.query();
        String name = exchange.path("name");
        long before = query.one("before").map(Ids::cursor).orElse(Long.MAX_VALUE);
        String link = "?limit=" + query.limit()
                + query.one("key")
                        .map(key -> "&key=" + URLEncoder.encode(key, StandardCharsets.UTF_8))
                        .orElse("");
        AtomFeed feed = new AtomFeed(exchange.header("Host").orElse(""), name, link);
        Inbox inbox = new Inbox(name, Delivery.INBOX);
        int limit = query.limit();
        return exchange.await(exchange.read(reservation ->
                        inboxes.newest(exchange.caller(), inbox, before, limit, PAGE_BYTES, reservation)))
                .compose(page -> exchange.render(PAGE_BYTES, () -> feed.write(page)))
                .compose(xml -> {
                    exchange.response()
                            .putHeader(HttpHeaders.CONTENT_TYPE, "application/atom+xml; charset=utf-8")
                            .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
                    return exchange.send(xml);
                });
    }
}
