package dev.tamis.cli;

import dev.tamis.broker.Caller;
import dev.tamis.broker.StartFailure;
import dev.tamis.broker.delivery.Carrier;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.local.DataDirectory;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cli.remote.LocalBrokers;
import dev.tamis.cli.shell.EnvironmentDefaults;
import dev.tamis.cluster.node.ClusterNode;
import dev.tamis.engine.Settings;
import dev.tamis.server.HttpFront;
import dev.tamis.server.RmiFront;
import dev.tamis.server.Secrets;
import dev.tamis.server.Tls;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs a broker until it is told to stop. */
@Command(
        name = "serve",
        sortOptions = false,
        defaultValueProvider = EnvironmentDefaults.class,
        description = "Runs a broker: subscribe, publish and read notifications over HTTP.",
        footer = {
            "",
            "Every option can also be set as TAMIS_<OPTION>, as in TAMIS_PORT=9000.",
            "The administrator's token is TAMIS_ADMIN_TOKEN, or else is made at the first",
            "start and kept in admin.token in the data directory.",
            "",
            "Example:",
            "  tamis serve --data /var/lib/tamis --port 9000"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ServeCommand implements Callable<Integer> {
    private static final String TOKEN_VARIABLE = "TAMIS_ADMIN_TOKEN";

    @Spec
    private CommandSpec command;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            defaultValue = "tamis-data",
            description = "Where everything is kept (default: ${DEFAULT-VALUE}).")
    private Path data;

    @Option(
            names = "--host",
            paramLabel = "HOST",
            defaultValue = "127.0.0.1",
            description = "The address to listen on (default: ${DEFAULT-VALUE}).")
    private String host;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            defaultValue = "8420",
            description = "The port; 0 picks a free one (default: ${DEFAULT-VALUE}).")
    private int port;

    @Option(
            names = "--database",
            paramLabel = "JDBC-URL",
            description = "A PostgreSQL database to use in place of SQLite in the data directory, as in"
                    + " jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET.")
    private @Nullable String database;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private TlsOptions tlsOptions;

    @Option(
            names = "--cors-origin",
            paramLabel = "ORIGIN",
            split = ",",
            converter = OriginConverter.class,
            description = "Lets pages of this origin, or * for any, call the broker. Repeatable.")
    private Set<String> corsOrigins = new HashSet<>();

    @Mixin
    private RmiOptions rmi;

    @Mixin
    private RetentionOptions retention;

    @Mixin
    private DeliveryOptions delivery;

    @Mixin
    private TenantOptions tenants;

    @Mixin
    private RegistrationOptions registration;

    @Mixin
    private LimitOptions limits;

    /** A broker that takes requests, with the administrator's token and the file that holds it, if one does. */
    record Running(
            Broker broker,
            HttpFront front,
            String url,
            String token,
            @Nullable Path tokenFile) {}

    /** How to close each part, the last opened first. */
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();

    @Override
    public Integer call() {
        return run(this::welcome);
    }

    void onStop(Runnable closer) {
        closers.push(closer);
    }

    /** Starts the broker, tells of it, and returns only if it fails. */
    int run(Consumer<Running> ready) {
        if (port < 0 || port > 65_535) {
            throw new ParameterException(command.commandLine(), "--port must be from 0 to 65535, not " + port);
        }
        registration.check();
        rmi.check(command.commandLine());
        PrintWriter err = command.commandLine().getErr();
        Broker broker;
        try {
            Running running = start();
            broker = running.broker();
            ready.accept(running);
        } catch (StartFailure e) {
            stop();
            err.println("tamis: " + e.getMessage());
            return 1;
        }
        Throwable cause = broker.halted().join();
        err.println("tamis: stopping, because " + cause.getMessage() + "; what was acknowledged is on disk");
        return 1;
    }

    private Running start() {
        Settings settings = limits.settingsForBroker();
        DeliveryOptions.Plan carriers = delivery.check(command.commandLine());
        Tls tls = tlsOptions.files(command.commandLine());
        Optional<ClusterNode.Options> cluster = kafka.cluster(database != null);
        var inlet = kafka.inlet();
        var producer = kafka.carrier();
        DataDirectory directory = DataDirectory.open(data);
        closers.push(directory::close);
        String given = System.getenv().getOrDefault(TOKEN_VARIABLE, "").strip();
        String token = given.isEmpty() ? directory.administratorToken() : given;
        if (!token.matches("[!-~]+")) {
            throw new StartFailure((given.isEmpty() ? directory.tokenFile() : TOKEN_VARIABLE)
                    + " must hold a token: printable ASCII without blanks");
        }
        Broker.Options options = new Broker.Options(storage(directory), token, settings)
                .withRegistrations(registration.most())
                .withRetention(retention.retention());
        Broker broker = cluster.isPresent()
                ? ClusterNode.open(options, tenants.tenancy(), cluster.get())
                : Broker.open(options, tenants.tenancy());
        closers.push(broker::close);
        if (!given.isEmpty() && !opens(broker, token)) {
            broker.administration().imposeToken(token).join();
        }
        broker.deliveries().attach(carriers.webhooks(settings.clock()));
        producer.ifPresent(carrier -> broker.deliveries().attach(Carrier.Kind.KAFKA, carrier));
        broker.links().attach(carriers.links(settings.clock()));
        broker.feeds().attach(carriers.feeds(settings.clock()));
        inlet.ifPresent(start -> closers.push(start.apply(broker.inlets())::close));
        HttpFront front = HttpFront.start(
                broker,
                new HttpFront.Options(
                                host,
                                port,
                                directory.scratch(),
                                settings.messages().messageBytes())
                        .withCorsOrigins(corsOrigins)
                        .withPublicUrl(carriers.publicUrl()),
                new Secrets(tls, given.isEmpty() ? directory::keepAdministratorToken : Secrets.GIVEN_TOKEN));
        closers.push(front::close);
        Optional<RmiFront> remote = rmi.start(broker, host, settings.messages().messageBytes(), tls);
        remote.ifPresent(started -> closers.push(started::close));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> exit(broker), "tamis-stop"));

        String url = (tls == null ? "http://" : "https://")
                + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + front.port();
        broker.cluster().ifPresent(joined -> joined.advertise(url));
        carriers.mail(url, settings.clock()).ifPresent(broker.deliveries()::attach);
        closers.push(LocalBrokers.ofUser(System.getenv()).announce(data, url));
        remote.ifPresent(started -> command.commandLine().getErr().println("RMI is on port " + started.port()));
        return new Running(broker, front, url, token, given.isEmpty() ? directory.tokenFile() : null);
    }

    private void welcome(Running running) {
        PrintWriter out = command.commandLine().getOut();
        out.println("listening on " + running.url());
        out.flush();
        PrintWriter err = command.commandLine().getErr();
        if (!opens(running.broker(), running.token())) {
            err.println("This node takes the cluster's token, not the one in " + running.tokenFile() + ".");
            err.println("Copy the first node's admin.token there, or give every node " + TOKEN_VARIABLE + ".");
        }
        err.print(
                running.tokenFile() == null
                        ? Welcome.withVariable(running.url(), TOKEN_VARIABLE)
                        : Welcome.withTokenFile(running.url(), running.tokenFile()));
        err.flush();
    }

    /** A cluster has a token of its own, which need not be this node's. */
    private static boolean opens(Broker broker, String token) {
        return broker.authenticate(token)
                .handle((caller, unknown) -> caller instanceof Caller.Administrator)
                .join();
    }

    private Dialect storage(DataDirectory directory) {
        return database == null ? Dialect.sqlite(directory.databaseFile()) : Dialect.postgresql(database);
    }

    /** Being asked to stop is no failure, though Java would report it as status 143. */
    private void exit(Broker broker) {
        stop();
        Runtime.getRuntime().halt(broker.halted().isDone() ? 1 : 0);
    }

    synchronized void stop() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
