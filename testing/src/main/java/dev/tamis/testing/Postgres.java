package dev.tamis.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server on a free loopback port. It starts at its first use, and is removed when Java exits. */
public final class Postgres implements AutoCloseable {
    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static @Nullable Postgres shared;

    private final Path programs =
            Objects.requireNonNull(findInitdb().toRealPath().getParent());
    private final Path folder = Files.createTempDirectory("tamis-postgres");
    private final String data = folder.resolve("data").toString();
    private final int port = Children.freePort();
    private final String password;
    private final AtomicInteger schemas;
    private final boolean durable;
    private volatile boolean running;

    private Postgres(Postgres original, boolean standby) throws IOException {
        password = original.password;
        schemas = original.schemas;
        durable = original.durable;
        giveToServer(folder);
        List<String> options = new ArrayList<>(List.of("-D", data, "--checkpoint=fast", "--no-sync", "--no-manifest"));
        if (standby) {
            options.add("--write-recovery-conf");
        }
        original.run("pg_basebackup", options.toArray(String[]::new));
        start();
    }

    private Postgres(boolean durable) throws IOException {
        this.durable = durable;
        password = UUID.randomUUID().toString();
        schemas = new AtomicInteger();
        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        giveToServer(folder);
        giveToServer(passwordFile);
        // English order, as most servers have it, is not the order of code points that SQLite has.
        run(
                "initdb",
                "-D",
                data,
                "-U",
                "tamis",
                "-A",
                "password",
                "--pwfile=" + passwordFile,
                "--no-sync",
                "-E",
                "UTF8",
                "--locale=C",
                "--locale-provider=icu",
                "--icu-locale=en");
        start();
    }

    public static synchronized Postgres shared() {
        if (shared == null) {
            try {
                shared = new Postgres(/* durable= */ false);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Starts a server that syncs its commits, as a real one does. The caller closes it. */
    static Postgres durable() throws IOException {
        return new Postgres(/* durable= */ true);
    }

    /** Starts a server that no other test uses. The caller closes it. */
    public static Postgres apart() throws IOException {
        return new Postgres(/* durable= */ false);
    }

    /** Starts a server on a copy of this one's files as they are now. The caller closes it. */
    public Postgres copy() throws IOException {
        return new Postgres(this, /* standby= */ false);
    }

    /** Starts a standby, for which this server's commits wait from now on. The caller closes it. */
    public Postgres synchronousStandby() throws IOException {
        Postgres standby = new Postgres(this, /* standby= */ true);
        execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
        execute("SELECT pg_reload_conf()");
        return standby;
    }

    /** Makes a standby the primary. */
    public void promote() {
        run("pg_ctl", "promote", "-w", "-D", data);
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** Makes an empty schema, and returns the JDBC URL that leads to it. */
    public String newSchema() {
        String schema = "test" + schemas.incrementAndGet();
        execute("CREATE SCHEMA " + schema);
        return url("postgres") + "&currentSchema=" + schema;
    }

    /** Makes an empty database, and returns its JDBC URL. */
    public String newDatabase(String name) {
        execute("CREATE DATABASE " + name);
        return url(name);
    }

    /** Returns all that is in a schema, as SQL. Takes a URL from {@link #newSchema}. */
    public String dump(String url) {
        return run("pg_dump", "--schema=" + url.substring(url.lastIndexOf('=') + 1), "postgres");
    }

    public void start() {
        String settings =
                "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=" + durable + " -p " + port;
        run("pg_ctl", "start", "-w", "-D", data, "-l", folder.resolve("log").toString(), "-o", settings);
        running = true;
    }

    /** Ends the server as a crash would. */
    public void crash() {
        run("pg_ctl", "stop", "-w", "-D", data, "-m", "immediate");
        running = false;
    }

    /** Runs one of PostgreSQL's programs in the server's folder, and returns its output. A client connects to this server. */
    public String run(String program, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment()
                .putAll(Map.of("PGHOST", "127.0.0.1", "PGPORT", "" + port, "PGUSER", "tamis", "PGPASSWORD", password));
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:%d/%s?user=tamis&password=%s".formatted(port, database, password);
    }

    private void execute(String sql) {
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        if (running) {
            crash();
        }
        Children.delete(folder);
    }

    private static void giveToServer(Path path) throws IOException {
        if (ROOT) {
            Files.setOwner(
                    path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
    }

    /** Debian keeps the server's programs off the path. */
    private static Path findInitdb() {
        Stream<Path> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        Stream<Path> debian = Stream.of(
                        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        return Stream.concat(onPath, debian)
                .map(bin -> bin.resolve("initdb"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(
                                "These tests need PostgreSQL 15 or later, with initdb on the PATH. On Debian, ./test installs it."));
    }
}
