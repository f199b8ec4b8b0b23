package dev.tamis.server.routes;

import static dev.tamis.server.http.Endpoint.taking;

import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.Feeds;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;

/** The RSS and Atom feeds that the broker polls. */
public final class PolledFeedRoutes {
    private static final int FEED_BYTES = 64 << 10;
    private static final int OPML_BYTES = 16 << 20;
    private static final String DEED = "manage feeds";

    private final Feeds feeds;

    public PolledFeedRoutes(Feeds feeds) {
        this.feeds = feeds;
    }

    public void mount(Api api) {
        api.route(
                "/v1/feeds",
                Map.of(
                        HttpMethod.GET,
                        taking(this::list, "after", "limit"),
                        HttpMethod.POST,
                        taking(this::importAll, "interval", "topic", "backfill", "identity", "follow")));
        api.route(
                "/v1/feeds/:name",
                Map.of(HttpMethod.PUT, this::put, HttpMethod.GET, this::get, HttpMethod.DELETE, this::delete));
    }

    private Future<Void> put(Exchange exchange) {
        exchange.caller().requireAdministrator(DEED);
        String name = exchange.path("name");
        return exchange.body(FEED_BYTES)
                .compose(body -> exchange.await(feeds.put(exchange.caller(), name, PolledFeedJson.read(body, name))))
                .compose(saved ->
                        exchange.json(saved.created() ? 201 : 200, json -> PolledFeedJson.write(json, saved.entry())));
    }

    private Future<Void> get(Exchange exchange) {
        return exchange.await(feeds.get(exchange.caller(), exchange.path("name")))
                .compose(entry -> exchange.json(200, json -> PolledFeedJson.write(json, entry)));
    }

    private Future<Void> delete(Exchange exchange) {
        return exchange.await(feeds.delete(exchange.caller(), exchange.path("name")))
                .compose(done -> exchange.noContent());
    }

    private Future<Void> list(Exchange exchange) {
        int limit = exchange.query().limit();
        return exchange.await(feeds.list(
                        exchange.caller(), exchange.query().one("after").orElse(""), limit + 1))
                .compose(entries -> exchange.json(200, json -> {
                    json.writeStartObject();
                    json.writeArrayFieldStart("feeds");
                    for (Feeds.Entry entry : entries.subList(0, Math.min(limit, entries.size()))) {
                        PolledFeedJson.write(json, entry);
                    }
                    json.writeEndArray();
                    if (entries.size() > limit) {
                        json.writeStringField("next", entries.get(limit - 1).name());
                    }
                    json.writeEndObject();
                }));
    }

    private Future<Void> importAll(Exchange exchange) {
        exchange.caller().requireAdministrator(DEED);
        Parameters query = exchange.query();
        Feed.Options options = new Feed.Options(
                query.one("interval").map(PolledFeedJson::interval).orElse(Feed.DEFAULT_INTERVAL),
                query.all("topic"),
                query.flag("backfill"),
                query.one("identity").map(Feed.Identity::of).orElse(Feed.Identity.GUID),
                query.flag("follow"));
        return exchange.body(OPML_BYTES)
                .compose(opml -> exchange.await(feeds.importAll(exchange.caller(), opml, options)))
                .compose(imported -> exchange.json(200, json -> PolledFeedJson.write(json, imported)));
    }
}
