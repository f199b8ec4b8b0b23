package dev.tamis.server.http;

import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.local.Broker;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The table of routes. It checks the token before an endpoint runs, and turns every failure into a problem document. */
public final class Api {
    private static final String BEARER = "Bearer ";

    private final Router router;
    private final Broker broker;
    private final Bodies bodies;
    private final RequestTracker traffic;
    private final Connections connections;
    private final List<String> operations = new ArrayList<>();

    public Api(Vertx vertx, Broker broker, Bodies bodies, RequestTracker traffic, Connections connections) {
        this.connections = connections;
        this.traffic = traffic;
        this.router = Router.router(vertx);
        this.broker = broker;
        this.bodies = bodies;
        router.errorHandler(
                400, context -> Problems.send(context.request(), 400, "the URL or the Host header is malformed"));
        router.errorHandler(404, this::noRoute);
        router.errorHandler(500, context -> Problems.send(context, context.failure()));
    }

    /** Adds a route that needs no token. A browser can open it, so reading it takes any query. */
    public void open(String path, Map<HttpMethod, Endpoint> endpoints) {
        Map<HttpMethod, Endpoint> lenient = new HashMap<>(endpoints);
        lenient.computeIfPresent(HttpMethod.GET, (method, endpoint) -> Endpoint.takingAny(endpoint));
        lenient.computeIfPresent(HttpMethod.HEAD, (method, endpoint) -> Endpoint.takingAny(endpoint));
        add(path, lenient, exchange -> Future.succeededFuture());
    }

    /** Adds a route that needs a token. What that token may do there is for the broker to say. */
    public void route(String path, Map<HttpMethod, Endpoint> endpoints) {
        add(path, endpoints, this::authenticate);
    }

    /** Adds a route whose PUT needs no token while registration is open. */
    public void registration(String path, Map<HttpMethod, Endpoint> endpoints) {
        add(
                path,
                endpoints,
                exchange -> exchange.method().equals(HttpMethod.PUT)
                                && exchange.header("Authorization").isEmpty()
                                && SessionCookie.token(exchange).isEmpty()
                        ? exchange.admit(broker.newcomer())
                        : authenticate(exchange));
    }

    /** Adds a GET that also takes a read-only key, as {@code ?key=}, from those who can send no header. */
    public void readable(String path, Endpoint endpoint) {
        add(path, Map.of(HttpMethod.GET, endpoint), exchange -> {
            Optional<String> key = exchange.header("Authorization").isPresent()
                    ? Optional.empty()
                    : exchange.query().one("key");
            return key.isEmpty()
                    ? authenticate(exchange)
                    : exchange.admit(broker.readKeys().authenticate(key.get()));
        });
    }

    /** Takes a request from the server. */
    public void handle(HttpServerRequest request) {
        Optional<String> fault = Paths.faultOf(request.method(), String.valueOf(request.path()));
        if (fault.isPresent()) {
            Problems.send(request, 400, fault.get());
        } else {
            router.handle(request);
        }
        if (request.response().ended()) {
            connections.answered(request);
        }
    }

    public Router router() {
        return router;
    }

    /** Returns each method of each route, as in "GET /v1/messages/:id". */
    public List<String> operations() {
        return List.copyOf(operations);
    }

    private void add(String path, Map<HttpMethod, Endpoint> endpoints, Endpoint admission) {
        endpoints.keySet().forEach(method -> operations.add(method + " " + path));
        String allowed =
                endpoints.keySet().stream().map(HttpMethod::name).sorted().collect(Collectors.joining(", "));
        router.route(path).handler(context -> {
            HttpServerRequest request = context.request();
            Endpoint endpoint = endpoints.get(request.method());
            if (endpoint == null) {
                context.response().putHeader("Allow", allowed);
                Problems.send(request, 405, "this route takes " + allowed + ", not " + request.method());
                return;
            }
            serve(context, request.method().name(), path, admission, endpoint);
        });
    }

    private void serve(RoutingContext context, String method, String route, Endpoint admission, Endpoint endpoint) {
        Exchange exchange = new Exchange(context, bodies, broker, admission);
        long began = traffic.begin();
        exchange.checkToken().compose(admitted -> answer(exchange, endpoint)).onComplete(outcome -> {
            try {
                exchange.finish(outcome.cause());
            } finally {
                connections.answered(context.request());
                traffic.end(method, route, context.response().getStatusCode(), began);
            }
        });
    }

    private Future<?> answer(Exchange exchange, Endpoint endpoint) {
        exchange.countRequest();
        endpoint.check(exchange);
        return endpoint.answer(exchange);
    }

    private Future<?> authenticate(Exchange exchange) {
        traffic.requireRunning();
        String token = SessionCookie.token(exchange).orElseGet(() -> bearerToken(exchange));
        return exchange.admit(broker.authenticate(token));
    }

    private static String bearerToken(Exchange exchange) {
        String authorization = exchange.header("Authorization").orElse("");
        if (!authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw Kind.UNAUTHENTICATED.because("send a token, in the header 'Authorization: Bearer TOKEN'");
        }
        return authorization.substring(BEARER.length()).strip();
    }

    /** Under /v1 even the absence of a route is told only to the holder of a token. */
    private void noRoute(RoutingContext context) {
        String path = String.valueOf(context.request().path());
        serve(
                context,
                "other",
                "other",
                path.startsWith("/v1/") ? this::authenticate : exchange -> Future.succeededFuture(),
                Endpoint.takingAny(
                        exchange -> Future.failedFuture(Kind.NOT_FOUND.because("there is no route " + path))));
    }
}
