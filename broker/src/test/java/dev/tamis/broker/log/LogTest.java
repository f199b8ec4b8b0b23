package dev.tamis.broker.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tamis.broker.store.Counter;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.read.Format;
import dev.tamis.engine.read.Payload;
import dev.tamis.testing.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LogTest {
    private static final int[] INBOXES = {1, 2, 63, 64, 65, 127, 128, 5_000, Keys.inbox(1, 1), Keys.inbox(63, 2)};

    @TempDir
    Path folder;

    private Database database;
    private Log log;

    @AfterEach
    void close() {
        log.close();
        database.close();
    }

    @Test
    void findsWhatAListForEachInboxWouldAcrossSegmentsAndRestarts() {
        Random random = new Random(2);
        Map<Integer, List<Long>> oracle = new HashMap<>();
        List<Long> ids = new ArrayList<>(List.of(0L));
        for (int life = 0; life < 6; life++) {
            reopen(new SegmentSize(1 + random.nextInt(40), 1 + random.nextInt(150)));
            for (int round = 0; round < 40; round++) {
                List<int[]> batch = new ArrayList<>();
                for (int left = 1 + random.nextInt(12); left > 0; left--) {
                    int[] inboxes = IntStream.of(INBOXES)
                            .filter(inbox -> random.nextInt(1 + inbox % 7) == 0)
                            .toArray();
                    batch.add(inboxes);
                    ids.add(log.head() + batch.size());
                    for (int inbox : inboxes) {
                        oracle.computeIfAbsent(inbox, none -> new ArrayList<>()).add(log.head() + batch.size());
                    }
                }
                append(batch);
                for (int inbox : INBOXES) {
                    long after = ids.get(random.nextInt(ids.size())) + random.nextInt(2);
                    long through = ids.get(random.nextInt(ids.size())) - random.nextInt(2);
                    assertThat(log.entriesBetween(after, through))
                            .isEqualTo(ids.stream()
                                    .filter(id -> id > after && id <= through)
                                    .count());
                    int limit = 1 + random.nextInt(50);
                    assertThat(log.find(inbox, after, limit).entries())
                            .isEqualTo(oracle.getOrDefault(inbox, List.of()).stream()
                                    .mapToLong(entry -> entry)
                                    .filter(entry -> entry > after)
                                    .limit(limit)
                                    .toArray());
                }
            }
        }
        assertThat(database.read(Counter.INDEXED::read)).isGreaterThan(ids.get(ids.size() / 2));
    }

    @Test
    void storesARowForEachGroupOfInboxes() throws InterruptedException {
        reopen(new SegmentSize(4, Integer.MAX_VALUE));
        append(Collections.nCopies(5, IntStream.rangeClosed(1, 100_000).toArray()));
        awaitIndexed(4);

        assertThat(count("postings")).isEqualTo(1_563);
        assertThat(log.find(100_000, 1, 10).entries()).containsExactly(2, 3, 4, 5);
    }

    @Test
    void replacesThePostingsOfASegmentThatWasCutShort() throws InterruptedException {
        reopen(new SegmentSize(4, 100));
        append(Collections.nCopies(5, new int[] {7}));
        awaitIndexed(4);
        database.committer().commit(transaction -> {
            transaction.set(Counter.INDEXED, 0);
            transaction.defer("DELETE FROM segments");
        });

        reopen(new SegmentSize(3, 100));
        append(List.of(new int[] {7}));
        awaitIndexed(5);

        assertThat(count("postings")).isEqualTo(2);
        assertThat(log.find(7, 0, 10).entries()).containsExactly(1, 2, 3, 4, 5, log.head());
    }

    @Test
    void aMissingRowOfPostingsFailsJustTheReadsThatNeedIt() throws InterruptedException {
        Random random = new Random(3);
        reopen(new SegmentSize(1, 1_000));
        List<int[]> entries = Stream.generate(() -> IntStream.range(0, 12)
                        .filter(group -> random.nextBoolean())
                        .map(group -> 64 * group + 1)
                        .toArray())
                .limit(5)
                .toList();
        append(entries);
        awaitIndexed(4);
        database.committer().commit(transaction -> transaction.defer("DELETE FROM postings WHERE last_entry = 3"));

        for (int inbox = 1; inbox < 13 * 64; inbox += 64) {
            int reader = inbox;
            assertThat(catchThrowable(() -> log.find(reader, 3, 10))).isNull();
            Throwable failure = catchThrowable(() -> log.find(reader, 0, 10));
            if (IntStream.of(entries.get(2)).anyMatch(notified -> notified == reader)) {
                assertThat(failure).hasMessageContaining("segment through entry 3 are missing");
            } else {
                assertThat(failure).isNull();
            }
        }
    }

    @Test
    void aMissingMessageIsToldApartFromJumpsAndReplays() {
        reopen(SegmentSize.DEFAULT);
        append(Collections.nCopies(3, new int[] {7}));
        reopen(SegmentSize.DEFAULT);
        Matched replay = matched(new int[] {8});
        database.committer().commit(transaction -> log.appendReplays(transaction, Instant.EPOCH, Map.of(1L, replay)));
        assertThat(log.message(log.head())).isEmpty();
        append(List.of(new int[] {7}));
        assertThat(log.archive().read(0, log.head(), 10, false).messages()).hasSize(4);
        assertThat(log.message(4)).isEmpty();

        database.committer().commit(transaction -> transaction.defer("DELETE FROM messages WHERE id = 3"));

        assertThat(log.archive().read(0, log.head(), 1, false).messages()).hasSize(1);
        assertThat(List.<ThrowingCallable>of(
                        () -> log.archive().read(0, log.head(), 10, false),
                        () -> log.archive().readBack(log.head(), 2, false),
                        () -> log.message(3)))
                .allSatisfy(read -> assertThatThrownBy(read).hasMessageContaining("damaged"));
    }

    @Test
    void refusesAppendsWhileSegmentsCannotBeStored() {
        reopen(new SegmentSize(1, 100));
        database.committer().commit(transaction -> transaction.sql().execute("DROP TABLE postings"));
        append(Collections.nCopies(5, new int[] {7}));

        assertThatThrownBy(log::requireRoom).hasMessageContaining("faster than");
        assertThat(log.find(7, 0, 10).entries()).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void wakesOnlyTheReadersOfAMatchedInbox() {
        reopen(SegmentSize.DEFAULT);
        CompletableFuture<Boolean> matched = log.await(1, 0);
        CompletableFuture<Boolean> other = log.await(2, 0);

        append(List.of(new int[] {1}));

        assertThat(matched).isCompletedWithValue(true);
        assertThat(other).isNotDone();
        assertThat(log.await(1, 0)).isCompletedWithValue(true);
        assertThat(log.await(1, 1)).isNotDone();
    }

    private void reopen(SegmentSize size) {
        if (log != null) {
            close();
        }
        database = Database.open(Storage.at(folder.resolve("log.db"), Dialect::sqlite, Dialect::postgresql));
        log = new Log(database, size);
    }

    private void append(List<int[]> inboxesOfEach) {
        List<Matched> messages = inboxesOfEach.stream().map(LogTest::matched).toList();
        database.committer().commit(transaction -> log.append(transaction, Instant.EPOCH, messages));
    }

    private static Matched matched(int[] inboxes) {
        long[] keys =
                IntStream.of(inboxes).mapToLong(inbox -> Keys.key(inbox, 1)).toArray();
        return new Matched(
                Payload.of(new byte[] {'{', '}'}), Format.JSON, keys.length, MatchList.of(keys), ResultList.NONE);
    }

    private void awaitIndexed(long entry) throws InterruptedException {
        while (database.read(Counter.INDEXED::read) < entry) {
            Thread.sleep(5);
        }
    }

    private int count(String table) {
        return database.read(sql ->
                sql.select("SELECT count(*) FROM " + table).mapTo(int.class).one());
    }
}
