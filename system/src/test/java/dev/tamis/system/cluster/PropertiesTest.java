package dev.tamis.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.store.Dialect;
import dev.tamis.cluster.kafka.KafkaSettings;
import dev.tamis.testing.Postgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One file of properties goes to three kinds of client. A node works with it, or does not start. */
@Timeout(300)
class PropertiesTest {
    @TempDir
    Path folder;

    private final String database = Postgres.shared().newSchema();

    @Test
    void longTimeoutsAndSmallLimitsDoNotStopDispatching() throws Exception {
        try (Embedded node = node(Map.of("request.timeout.ms", "60000", "max.request.size", "10000"));
                Admin admin = Servers.plain().admin()) {
            node.http.subscribe("ann", "all", "{`filter`:`n > 0`}");
            node.http.publish("{`n`:1,`ballast`:`" + "x".repeat(190_000) + "`}");
            assertThat(node.http.numbers("ann")).containsExactly(1);

            var topic = new ConfigResource(
                    ConfigResource.Type.TOPIC,
                    node.http.get("/v1/cluster").get("topic").asText());
            assertThat(admin.describeConfigs(List.of(topic))
                            .all()
                            .get()
                            .get(topic)
                            .get("max.message.bytes")
                            .source())
                    .isEqualTo(ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
        }
    }

    @Test
    void whatOnlyTheProducerOrTheGroupRefusesStopsTheStart() {
        assertThatThrownBy(() -> node(Map.of("compression.type", "zip")))
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining("compression.type");
        assertThatThrownBy(() -> node(Map.of("session.timeout.ms", "9000000")))
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining("group.max.session.timeout.ms");
    }

    private Embedded node(Map<String, String> properties) {
        return Embedded.node(
                Embedded.options(Dialect.postgresql(database)),
                new KafkaSettings(Servers.KAFKA.servers(), properties),
                folder);
    }
}
