package dev.tamis.server;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.log.ReadMemory;
import dev.tamis.broker.store.Pools;
import dev.tamis.server.console.Console;
import dev.tamis.server.console.Demo;
import dev.tamis.server.http.Api;
import dev.tamis.server.http.Bodies;
import dev.tamis.server.http.Connections;
import dev.tamis.server.http.Cors;
import dev.tamis.server.http.Problems;
import dev.tamis.server.http.RequestTracker;
import dev.tamis.server.http.Waits;
import dev.tamis.server.routes.AdministratorRoutes;
import dev.tamis.server.routes.ClaimRoutes;
import dev.tamis.server.routes.ClusterRoutes;
import dev.tamis.server.routes.ConsumedRoutes;
import dev.tamis.server.routes.ContextRoutes;
import dev.tamis.server.routes.DeliveryRoutes;
import dev.tamis.server.routes.DescriptionRoutes;
import dev.tamis.server.routes.ExplainRoutes;
import dev.tamis.server.routes.FeedRoutes;
import dev.tamis.server.routes.HistoryRoutes;
import dev.tamis.server.routes.InboxRoutes;
import dev.tamis.server.routes.KeyRoutes;
import dev.tamis.server.routes.LinkRoutes;
import dev.tamis.server.routes.MailLinkRoutes;
import dev.tamis.server.routes.MessageRoutes;
import dev.tamis.server.routes.MetricsRoutes;
import dev.tamis.server.routes.PolledFeedRoutes;
import dev.tamis.server.routes.ProbeRoutes;
import dev.tamis.server.routes.PublisherRoutes;
import dev.tamis.server.routes.QuotaRoutes;
import dev.tamis.server.routes.RelayRoutes;
import dev.tamis.server.routes.SchemaRoutes;
import dev.tamis.server.routes.SubscriberRoutes;
import dev.tamis.server.routes.SubscriptionRoutes;
import dev.tamis.server.soap.SoapRoutes;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves a broker over HTTP. */
public final class HttpFront implements AutoCloseable {
    /** Longer than a stream's heartbeat, the longest wait, and the largest import. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final Duration LAST_BYTES = Duration.ofSeconds(1);
    private static final int HEADER_BYTES = 32 << 10;
    private static final int REQUEST_LINE_BYTES = 16 << 10;

    /**
     * Where to listen, and how much to take.
     *
     * @param port 0 picks a free one
     * @param scratch a folder for uploads on their way in
     * @param messageBytes the largest message
     * @param bodyMemory what all the bodies of unanswered requests may hold together
     * @param corsOrigins the origins whose pages may read answers, or {@code *}
     * @param publicUrl where clients reach the server, if not where their requests say
     */
    public record Options(
            String host,
            int port,
            Path scratch,
            int messageBytes,
            long bodyMemory,
            Set<String> corsOrigins,
            @Nullable String publicUrl) {
        public Options(String host, int port, Path scratch, int messageBytes) {
            this(
                    host,
                    port,
                    scratch,
                    messageBytes,
                    Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8),
                    Set.of(),
                    null);
        }

        public Options withCorsOrigins(Set<String> origins) {
            return new Options(host, port, scratch, messageBytes, bodyMemory, origins, publicUrl);
        }

        public Options withPublicUrl(@Nullable String url) {
            return new Options(host, port, scratch, messageBytes, bodyMemory, corsOrigins, url);
        }
    }

    private final Vertx vertx;
    private final List<HttpServer> servers = new CopyOnWriteArrayList<>();
    private final Waits waits = new Waits();
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final RequestTracker traffic = new RequestTracker(meters);
    private final Connections connections = new Connections(Connections.usualLimit(), Connections.TIMEOUT);
    private final Console console = new Console();
    private List<String> operations = List.of();

    private HttpFront(Vertx vertx, ReadMemory readers) {
        this.vertx = vertx;
        vertx.setPeriodic(ReadMemory.TIMEOUT.toMillis() / 4, tick -> readers.cutOffStalled());
        Gauge.builder("tamis.readers.bytes", readers::heldBytes)
                .description("Memory of messages on their way to readers")
                .register(meters);
        Gauge.builder("tamis.readers.waiting", readers::waitingReaders)
                .description("Readers that wait for that memory")
                .register(meters);
        vertx.setPeriodic(Connections.TIMEOUT.toMillis() / 20, tick -> connections.dropLate());
        Gauge.builder("tamis.http.connections", connections::count)
                .description("Open connections")
                .register(meters);
    }

    /** Returns once the port is open. */
    public static HttpFront start(Broker broker, Options options, Secrets secrets) {

        HttpFront front = new HttpFront(
                Vertx.vertx(new VertxOptions()
                        .setEventLoopPoolSize(Pools.SERVER_LOOPS)
                        .setWorkerPoolSize(Pools.SERVER_WORKERS)
                        .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false))),
                broker.inboxes().memory());
        front.vertx.executeBlocking(Executors.callable(Binding::load), /* ordered= */ false);
        Api api = front.routes(broker, options, secrets);
        try {
            KeyCertOptions identity =
                    secrets.tls() == null ? null : secrets.tls().load(front.vertx);
            // The system's resolver, not Vert.x's, so that a name means what it means to every other program.
            String address = InetAddress.getByName(options.host()).getHostAddress();
            // Servers that ask for the same negative port share one free port.
            int port = options.port() == 0 ? -1 : options.port();
            front.vertx
                    .deployVerticle(
                            () -> context -> front.listen(api, address, port, identity),
                            new DeploymentOptions().setInstances(Pools.SERVER_LOOPS))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return front;
        } catch (StartFailure e) {
            front.vertx.close().await();
            throw e;
        } catch (UnknownHostException | CompletionException e) {
            front.vertx.close().await();
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new StartFailure(
                    "cannot listen on %s:%d: %s".formatted(options.host(), options.port(), cause.getMessage()), e);
        }
    }

    public int port() {
        return servers.get(0).actualPort();
    }

    /** Gives the console a demonstration's controls. */
    public void offer(Demo demo) {
        console.offer(demo);
    }

    /** Refuses new requests, ends streams and waits, gives other requests a while to be answered, and stops listening. */
    @Override
    public void close() {
        CompletableFuture<Void> drained = traffic.stop();
        waits.endAll();
        drained.completeOnTimeout(null, GRACE.toSeconds(), TimeUnit.SECONDS).join();
        List<Future<Void>> closed =
                servers.stream().map(server -> server.shutdown(LAST_BYTES)).toList();
        Future.join(closed).eventually(vertx::close).otherwiseEmpty().await();
    }

    List<String> operations() {
        return operations;
    }

    private Api routes(Broker broker, Options options, Secrets secrets) {
        Api api = new Api(vertx, broker, new Bodies(options.bodyMemory(), options.scratch()), traffic, connections);
        if (!options.corsOrigins().isEmpty()) {
            api.router().route().handler(new Cors(options.corsOrigins()));
        }
        HistoryRoutes history = new HistoryRoutes(broker.history());
        history.mount(api);
        new KeyRoutes(broker.readKeys()).mount(api);
        new FeedRoutes(broker.inboxes()).mount(api);
        new PolledFeedRoutes(broker.feeds()).mount(api);
        new ConsumedRoutes(broker.inlets()).mount(api);
        new ProbeRoutes(broker, traffic).mount(api);
        new MetricsRoutes(broker, meters).mount(api);
        new AdministratorRoutes(broker.administration(), secrets.tokenKeeper()).mount(api);
        new ClusterRoutes(broker.cluster()).mount(api);
        new DescriptionRoutes().mount(api);
        new SchemaRoutes(broker.schemas()).mount(api);
        new PublisherRoutes(broker.publishers()).mount(api);
        new SubscriberRoutes(broker.subscribers(), broker.deliveries(), broker.overview()).mount(api);
        new DeliveryRoutes(broker.deliveries()).mount(api);
        new ClaimRoutes(broker.claims(), waits).mount(api);
        new MailLinkRoutes(broker.deliveries().mailLinks()).mount(api);
        new QuotaRoutes(broker.tenants()).mount(api);
        new InboxRoutes(broker.inboxes(), broker.tenants(), waits).mount(api);
        new MessageRoutes(broker.messages(), history, options.messageBytes()).mount(api);
        new SubscriptionRoutes(broker.subscriptions(), broker.history()).mount(api);
        new ContextRoutes(broker.contexts(), broker.history()).mount(api);
        new LinkRoutes(broker.links()).mount(api);
        new RelayRoutes(broker.relays(), broker.tenants(), waits).mount(api);
        new ExplainRoutes(broker.explanations()).mount(api);
        new SoapRoutes(broker, traffic, options.messageBytes(), options.publicUrl()).mount(api);
        operations = api.operations();
        // What follows is no part of the described API.
        console.mount(api, broker);
        return api;
    }

    private Future<HttpServer> listen(Api api, String address, int port, @Nullable KeyCertOptions identity) {
        HttpServer server = vertx.createHttpServer(new HttpServerOptions()
                .setSsl(identity != null)
                .setKeyCertOptions(identity)
                .setHttp2ClearTextEnabled(false)
                .setMaxHeaderSize(HEADER_BYTES)
                .setMaxInitialLineLength(REQUEST_LINE_BYTES)
                .setIdleTimeout((int) IDLE_TIMEOUT.toSeconds()));
        servers.add(server);
        return server.connectionHandler(connections::open)
                .requestHandler(request -> connections.serve(request, api::handle))
                .invalidRequestHandler(Problems::sendUnreadable)
                .listen(port, address);
    }
}
