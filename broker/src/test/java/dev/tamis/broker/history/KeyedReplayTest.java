package dev.tamis.broker.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tamis.broker.Caller;
import dev.tamis.broker.MessageKey;
import dev.tamis.broker.StoredMessage;
import dev.tamis.broker.log.Log;
import dev.tamis.broker.log.Matched;
import dev.tamis.broker.log.SegmentSize;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Settings;
import dev.tamis.engine.language.Standing;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.variables.Context;
import dev.tamis.testing.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyedReplayTest {
    private static final long THROUGH = 5;

    @TempDir
    Path folder;

    /** The way back from the newest message is cut after the first step, so a later step that took it would find nothing. */
    @ParameterizedTest
    @CsvSource({",5,20", "n <> 5 AND n <> 20,4,19"})
    void whatABusyKeyGainsDuringAReplayIsWalkedOverOnce(String scope, long last, long newest) {
        MessageKey key = MessageKey.maker("shop", Set.of()).apply("attic");
        List<Matched> readings = IntStream.rangeClosed(1, 20)
                .mapToObj(n -> Payload.of(("{\"n\":" + n + "}").getBytes(UTF_8)))
                .map(payload -> Matched.unmatched(payload, Format.JSON).keyed(key))
                .toList();
        HistoryMatcher sieve = new HistoryMatcher(
                Settings.DEFAULT, Map.of(), Standing.STORED, scope, Context.EMPTY, Caller.Administrator.ADMINISTRATOR);
        try (Database database =
                        Database.open(Storage.at(folder.resolve("log.db"), Dialect::sqlite, Dialect::postgresql));
                Log log = new Log(database, SegmentSize.DEFAULT)) {
            database.committer().commit(transaction -> log.append(transaction, Instant.EPOCH, readings));
            List<StoredMessage> past = log.archive().read(0, last, 10, false).messages();
            KeyedReplay keys = new KeyedReplay(log, sieve, THROUGH);

            assertThat(keys.successors(past.subList(0, 2))).isEqualTo(Map.of(1L, last, 2L, last));
            database.committer()
                    .commit(transaction ->
                            transaction.sql().execute("UPDATE messages SET previous_id = NULL WHERE id = 10"));

            assertThat(keys.successors(List.of(past.get(2), past.get(past.size() - 1))))
                    .isEqualTo(Map.of(3L, last, last, newest));
        }
    }
}
