package dev.tamis.broker.store;

import dev.tamis.broker.StartFailure;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Connections to PostgreSQL. The URL is taken apart here, because the driver quotes a URL that it cannot read, and shows
 * the one that it has to any library that asks. It gets the passwords by another way.
 */
final class PostgresSource extends PGSimpleDataSource {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern URL = Pattern.compile("(?:jdbc:)?postgres(?:ql)?://"
            + "(?:(?<user>[^:@/?]+)(?::(?<password>[^/?]*))?@)?"
            + "(?<hosts>" + HOST + "(?:," + HOST + ")*)?(?:/(?<database>[^@/?&=;:]*))?(?:\\?(?<query>.*))?");

    private static final Map<PGProperty, String> DEFAULTS = Map.of(
            PGProperty.APPLICATION_NAME, "tamis",
            PGProperty.DEFAULT_ROW_FETCH_SIZE, "256",
            PGProperty.LOG_SERVER_ERROR_DETAIL, "false", // Otherwise an error quotes the row, which may hold a secret.
            PGProperty.CONNECT_TIMEOUT, "5",
            PGProperty.SOCKET_TIMEOUT, "120",
            PGProperty.TCP_KEEP_ALIVE, "true");

    /** With these, the locks of a vanished broker last half a minute. */
    private static final Map<String, String> KEEPALIVES =
            Map.of("tcp_keepalives_idle", "15", "tcp_keepalives_interval", "5", "tcp_keepalives_count", "3");

    /** Commits are durable whatever the server's default. */
    private static final String FIXED_SETTINGS = """
            SET default_transaction_isolation = 'read committed';
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'""";

    private final Map<String, String> credentials = new LinkedHashMap<>();
    private final String setUp;

    /** The place among the hosts of the one that last answered, which is tried first. */
    private volatile int primary;

    PostgresSource(String url) {
        Matcher parts = URL.matcher(url.strip());
        if (!parts.matches()) {
            throw malformed();
        }
        Map<PGProperty, String> properties = new EnumMap<>(DEFAULTS);
        Map<String, String> settings = new HashMap<>(KEEPALIVES);
        try {
            setUrl("jdbc:postgresql://" + Objects.requireNonNullElse(parts.group("hosts"), "localhost") + "/"
                    + Objects.requireNonNullElse(parts.group("database"), ""));
            parameters(parts).forEach((name, value) -> {
                if (!PsqlParameters.translate(name, value, properties, settings)) {
                    properties.put(driversProperty(name), value);
                }
            });
            // A standby takes no writes, and what is read from it may be behind.
            properties.put(PGProperty.TARGET_SERVER_TYPE, "primary");
            properties.forEach(this::set);
            givePorts();
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
        setUp = settings.entrySet().stream()
                .map(setting -> "SET " + setting.getKey() + " = " + setting.getValue() + "; ")
                .collect(Collectors.joining("", "", FIXED_SETTINGS));
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = connectToPrimary();
        try (Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, 1_000L * getSocketTimeout()));
            statement.execute(setUp);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Given several hosts, the driver has one timeout for all, so a dead one would leave the next a millisecond. */
    private Connection connectToPrimary() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(credentials);
        int hosts = getServerNames().length;
        int first = primary;
        for (int tried = 1; ; tried++) {
            int host = (first + tried - 1) % hosts;
            try {
                Connection connection = new Driver().connect(greetingUrl(host), properties);
                primary = host;
                return connection;
            } catch (SQLException e) {
                if (tried == hosts) {
                    throw e;
                }
            }
        }
    }

    /** A host may take a connection and then say nothing, and must not cost more than one that does not take it. */
    private String greetingUrl(int host) {
        String[] url = getUrl().split("/", 4);
        url[2] = url[2].split(",", -1)[host];
        return String.join("/", url) + "&" + PGProperty.SOCKET_TIMEOUT.getName() + "=" + getConnectTimeout();
    }

    /** As in psql, one port or none stands for that of every host. */
    private void givePorts() {
        int[] given = Objects.requireNonNullElse(getPortNumbers(), new int[1]);
        int[] ports = new int[getServerNames().length];
        if (given.length != 1 && given.length != ports.length) {
            throw malformed();
        }
        Arrays.setAll(ports, host -> given[host % given.length]);
        setPortNumbers(ports);
    }

    private static Map<String, String> parameters(Matcher parts) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String name : new String[] {"user", "password"}) {
            if (parts.group(name) != null) {
                parameters.put(name, decode(parts.group(name).replace("+", "%2B")));
            }
        }
        for (String parameter :
                Objects.requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            if (!parameter.isEmpty()) {
                String[] pair = parameter.split("=", 2);
                parameters.put(pair[0], pair.length == 1 ? "true" : decode(pair[1]));
            }
        }
        return parameters;
    }

    private static PGProperty driversProperty(String name) {
        PGProperty property = PGProperty.forName(name);
        if (property == null) {
            // It is not named, since it may be the rest of a password.
            throw new StartFailure("the database's URL has a parameter that neither psql nor PostgreSQL's JDBC driver"
                    + " knows; in a password, write & as %26");
        }
        return property;
    }

    private void set(PGProperty property, String value) {
        if (property == PGProperty.USER || property == PGProperty.PASSWORD || property == PGProperty.SSL_PASSWORD) {
            credentials.put(property.getName(), value);
        } else {
            setProperty(property, value);
        }
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    private static StartFailure malformed() {
        return new StartFailure(
                "the database's URL must look like"
                        + " jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET, with special characters URL-encoded");
    }
}
