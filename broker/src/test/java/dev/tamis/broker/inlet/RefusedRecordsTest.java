package dev.tamis.broker.inlet;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.inlet.Inlets.Incoming;
import dev.tamis.broker.inlet.Inlets.Inlet;
import dev.tamis.broker.inlet.Inlets.Position;
import dev.tamis.broker.inlet.Inlets.Refused;
import dev.tamis.broker.local.Broker;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.engine.read.Payload;
import dev.tamis.testing.Storage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusedRecordsTest {
    private static final Inlet INLET = new Inlet("orders-0", "orders", 0);

    @Test
    void onlyTheLatestAreKeptByNumberAndBySize(@TempDir Path folder) {
        Dialect database = Storage.at(folder.resolve("tamis.db"), Dialect::sqlite, Dialect::postgresql);
        try (Broker broker = Broker.open(new Broker.Options(database, "token", Settings.DEFAULT), Tenancy.DEFAULT)) {
            Inlets inlets = broker.inlets();
            inlets.open(Map.of(INLET, 0L)).join();

            refuse(inlets, 0, 10_005, 1);
            assertThat(inlets.refused(ADMINISTRATOR, 0, 2).join())
                    .map(Refused::offset)
                    .containsExactly(5L, 6L);

            refuse(inlets, 10_005, 10_075, 3 << 19);
            List<Refused> page = inlets.refused(ADMINISTRATOR, 0, 100).join();
            assertThat(page).map(Refused::offset).containsExactly(10_011L, 10_012L);
            assertThat(page.get(0).value()).hasSize(1 << 20);
            assertThat(page.get(0).size()).isEqualTo(3 << 19);
            assertThat(inlets.list(ADMINISTRATOR).join().get(0).refused()).isEqualTo(10_075);
        }
    }

    private static void refuse(Inlets inlets, long from, long to, int bytes) {
        Payload noMessage = Payload.of("?".repeat(bytes).getBytes(StandardCharsets.UTF_8));
        List<Incoming> records = LongStream.range(from, to)
                .mapToObj(offset -> new Incoming(offset, noMessage, null))
                .toList();
        assertThat(inlets.publish(INLET, from, new Position(to, null), records).join())
                .isTrue();
    }
}
