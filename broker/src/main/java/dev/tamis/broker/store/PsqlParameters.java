package dev.tamis.broker.store;

import dev.tamis.broker.StartFailure;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** The parameters of a URL for psql, where they differ from those of the JDBC driver. */
final class PsqlParameters {
    private static final Map<String, PGProperty> RENAMED = Map.ofEntries(
            Map.entry("host", PGProperty.PG_HOST),
            Map.entry("port", PGProperty.PG_PORT),
            Map.entry("dbname", PGProperty.PG_DBNAME),
            Map.entry("application_name", PGProperty.APPLICATION_NAME),
            Map.entry("fallback_application_name", PGProperty.APPLICATION_NAME),
            Map.entry("channel_binding", PGProperty.CHANNEL_BINDING),
            Map.entry("require_auth", PGProperty.REQUIRE_AUTH),
            Map.entry("sslnegotiation", PGProperty.SSL_NEGOTIATION),
            Map.entry("gssencmode", PGProperty.GSS_ENC_MODE),
            Map.entry("krbsrvname", PGProperty.KERBEROS_SERVER_NAME));

    /** The driver cannot set these on its end of a connection, so the server is asked to on its own. */
    private static final Map<String, String> SETTINGS = Map.of(
            "keepalives_idle", "tcp_keepalives_idle",
            "keepalives_interval", "tcp_keepalives_interval",
            "keepalives_count", "tcp_keepalives_count",
            "tcp_user_timeout", "tcp_user_timeout");

    /** A broker always speaks UTF-8, and to the one primary. Java's TLS never compresses, and names the host. */
    private static final Set<String> MOOT =
            Set.of("client_encoding", "target_session_attrs", "load_balance_hosts", "sslcompression", "sslsni");

    /** To pass over one of these could weaken a connection, or lead it elsewhere. */
    private static final Set<String> UNSUPPORTED = Set.of(
            "hostaddr",
            "passfile",
            "requirepeer",
            "requiressl",
            "sslcertmode",
            "sslcrl",
            "sslcrldir",
            "ssl_min_protocol_version",
            "ssl_max_protocol_version",
            "gssdelegation");

    private PsqlParameters() {}

    /** Puts a parameter among the driver's properties or the server's settings. Returns false if it is not psql's own. */
    static boolean translate(
            String name, String value, Map<PGProperty, String> properties, Map<String, String> settings) {
        if (UNSUPPORTED.contains(name)) {
            throw new StartFailure("the database's URL has " + name + ", which PostgreSQL's JDBC driver cannot follow");
        } else if (name.equals("host") && value.contains("/")) {
            throw new StartFailure("the database's URL must name a host, since Unix sockets are not supported");
        } else if (RENAMED.containsKey(name)) {
            properties.put(RENAMED.get(name), value);
        } else if (SETTINGS.containsKey(name)) {
            settings.put(SETTINGS.get(name), Integer.toString(number(name, value)));
        } else if (name.equals("connect_timeout")) {
            properties.put(PGProperty.CONNECT_TIMEOUT, Integer.toString(number(name, value)));
        } else if (name.equals("keepalives")) {
            properties.put(PGProperty.TCP_KEEP_ALIVE, Boolean.toString(number(name, value) != 0));
        } else if (name.equals("sslrootcert") && value.equals("system")) {
            properties.put(PGProperty.SSL_FACTORY, DefaultJavaSSLFactory.class.getName());
            properties.put(PGProperty.SSL_MODE, "verify-full");
        } else {
            return MOOT.contains(name);
        }
        return true;
    }

    private static int number(String name, String value) {
        return Optional.of(value)
                .filter(digits -> digits.matches("\\d{1,9}"))
                .map(Integer::parseInt)
                .orElseThrow(() -> new StartFailure(name + " in the database's URL must be a whole number"));
    }
}
