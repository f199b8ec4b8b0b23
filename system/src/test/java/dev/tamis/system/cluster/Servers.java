package dev.tamis.system.cluster;

import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.testing.Certificate;
import dev.tamis.testing.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;

/** The one Kafka of these tests. It also listens with TLS and SASL, for the user tamis. */
final class Servers {
    static final String PASSWORD = "a secret";
    static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    static final Certificate CERTIFICATE;
    static final Kafka KAFKA;

    static {
        try {
            Path folder = Files.createTempDirectory("tamis-kafka-certificate");
            CERTIFICATE = Certificate.make(folder, "RSA");
            Stream.of(folder, folder.resolve("store.p12"), CERTIFICATE.file(), CERTIFICATE.key())
                    .forEach(path -> path.toFile().deleteOnExit());
            KAFKA = new Kafka(Map.of(
                    "sasl.enabled.mechanisms",
                    "PLAIN",
                    "listener.name.guarded.plain.sasl.jaas.config",
                    LOGIN + "user_tamis=\"" + PASSWORD + "\";",
                    "ssl.keystore.type",
                    "PEM",
                    "ssl.keystore.key",
                    Files.readString(CERTIFICATE.key()),
                    "ssl.keystore.certificate.chain",
                    Files.readString(CERTIFICATE.file())));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(KAFKA::close));
    }

    private Servers() {}

    static KafkaSettings plain() {
        return new KafkaSettings(KAFKA.servers(), Map.of("heartbeat.interval.ms", "200"));
    }

    static Map<String, String> guarded(String password) {
        return Map.of(
                "security.protocol", "SASL_SSL",
                "sasl.mechanism", "PLAIN",
                "sasl.jaas.config", LOGIN + "username=\"tamis\" password=\"" + password + "\";",
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", CERTIFICATE.file().toString());
    }

    /** Returns the first column of a query's first row, or null. */
    static String query(String database, String sql) {
        try (Connection connection = DriverManager.getConnection(database);
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            return rows.next() ? rows.getString(1) : null;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
