package dev.tamis.broker.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.StartFailure;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.publish.Messages.Publication;
import dev.tamis.broker.store.Dialect;
import dev.tamis.broker.store.Storable;
import dev.tamis.engine.Settings;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.ReadLimits;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a database could not hold, or not give back, never reaches it. */
@Tag("once")
class StorageLimitsTest {
    @Test
    void aBrokerRefusesALimitThatItCouldNotHonour(@TempDir Path folder) {
        Settings huge =
                Settings.DEFAULT.withLimits(new ReadLimits(1 << 30, 8, 1_000, 100), Settings.DEFAULT.conditions());
        assertThatThrownBy(() -> new Broker.Options(Dialect.sqlite(folder.resolve("tamis.db")), "token", huge))
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining("256 MiB");
    }

    @Test
    void nulIsRefusedInAKeyAndBlankedInACause() {
        Publication publication = new Publication(Payload.of("{}".getBytes(UTF_8)), "a\0b");
        assertThatThrownBy(() -> Receipts.claim(0, "a\0b", publication)).hasMessageContaining("U+0000");
        assertThat(Storable.cause("a\0b" + "c".repeat(1_000))).startsWith("a b").hasSize(503);
    }
}
