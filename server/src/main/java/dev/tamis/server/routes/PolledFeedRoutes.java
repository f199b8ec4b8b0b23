package dev.tamis.server.routes;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static dev.tamis.server.http.Endpoint.taking;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tamis.broker.KeyBy;
import dev.tamis.broker.feed.Feed;
import dev.tamis.broker.feed.Feeds;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Exchange;
import dev.tamis.server.http.Parameters;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The RSS and Atom feeds that the broker polls. */
public final class PolledFeedRoutes {
    private static final int FEED_BYTES = 64 << 10;
    private static final int OPML_BYTES = 16 << 20;
    private static final String DEED = "manage feeds";

    private record Listing(
            List<PolledFeedJson> feeds,
            @JsonInclude(NON_NULL) @Nullable String next) {}

    private record Skipped(String url, String reason) {}

    private record Imported(List<String> added, List<String> existing, List<Skipped> skipped, List<String> repairs) {
        static Imported of(Feeds.Imported imported) {
            List<Skipped> skipped = new ArrayList<>();
            imported.skipped().forEach((url, reason) -> skipped.add(new Skipped(url, reason)));
            return new Imported(imported.added(), imported.existing(), skipped, imported.repairs());
        }
    }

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
                        taking(this::importAll, "interval", "topic", "backfill", "identity", "follow", "keyBy")));
        api.route(
                "/v1/feeds/:name",
                Map.of(HttpMethod.PUT, this::put, HttpMethod.GET, this::get, HttpMethod.DELETE, this::delete));
    }

    private Future<Void> put(Exchange exchange) {
        exchange.caller().requireAdministrator(DEED);
        String name = exchange.path("name");
        return exchange.body(FEED_BYTES)
                .compose(body -> exchange.await(
                        feeds.put(exchange.caller(), name, before -> PolledFeedJson.read(body, name, before))))
                .compose(saved -> exchange.json(saved.created() ? 201 : 200, PolledFeedJson.of(saved.entry())));
    }

    private Future<Void> get(Exchange exchange) {
        return exchange.await(feeds.get(exchange.caller(), exchange.path("name")))
                .compose(entry -> exchange.json(200, PolledFeedJson.of(entry)));
    }

    private Future<Void> delete(Exchange exchange) {
        return exchange.await(feeds.delete(exchange.caller(), exchange.path("name")))
                .compose(done -> exchange.noContent());
    }

    private Future<Void> list(Exchange exchange) {
        int limit = exchange.query().limit();
        return exchange.await(feeds.list(
                        exchange.caller(), exchange.query().one("after").orElse(""), limit + 1))
                .compose(entries -> exchange.json(
                        200,
                        new Listing(
                                entries.stream()
                                        .limit(limit)
                                        .map(PolledFeedJson::of)
                                        .toList(),
                                entries.size() > limit ? entries.get(limit - 1).name() : null)));
    }

    private Future<Void> importAll(Exchange exchange) {
        exchange.caller().requireAdministrator(DEED);
        Parameters query = exchange.query();
        Feed.Options options = new Feed.Options(
                query.one("interval").map(PolledFeedJson::seconds).orElse(Feed.DEFAULT_INTERVAL),
                query.all("topic"),
                query.flag("backfill"),
                query.one("identity").map(Feed.Identity::of).orElse(Feed.Identity.GUID),
                query.flag("follow"),
                KeyBy.parse(query.one("keyBy").orElse(null)));
        return exchange.body(OPML_BYTES)
                .compose(opml -> exchange.await(feeds.importAll(exchange.caller(), opml, options)))
                .compose(imported -> exchange.json(200, Imported.of(imported)));
    }
}
