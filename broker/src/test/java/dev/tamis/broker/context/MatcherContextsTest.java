package dev.tamis.broker.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.account.Account;
import dev.tamis.broker.account.Accounts;
import dev.tamis.broker.context.ContextStore.Update;
import dev.tamis.broker.quota.Memory;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.engine.Engine;
import dev.tamis.engine.Settings;
import dev.tamis.engine.variables.Context;
import dev.tamis.testing.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MatcherContextsTest {
    private static final int SUBSCRIBERS = 2_500;

    private Database database;
    private Accounts accounts;
    private MatcherContexts contexts;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = Database.open(Storage.at(folder.resolve("tamis.db"), Dialect::sqlite, Dialect::postgresql));
        accounts = new Accounts(database, () -> 0);
        List<Account> all = IntStream.range(0, SUBSCRIBERS)
                .mapToObj(n -> accounts.create("s" + n))
                .toList();
        database.committer().commit(transaction -> accounts.save(transaction, all));
        contexts = new MatcherContexts(
                new Engine<>(Settings.DEFAULT),
                accounts,
                database,
                new Memory(Long.MAX_VALUE, () -> new Memory.Held(0, 0, 1), () -> 0));
    }

    @AfterEach
    void close() {
        contexts.close();
        database.close();
    }

    @Test
    void racingUpdatesLoseNothingAndShareTheirWrites() throws InterruptedException {
        long before = database.committer().commits();
        IntStream.range(0, 10_000)
                .parallel()
                .forEach(n -> contexts.apply(List.of(count(1)), false).join());
        awaitSaved(10_000);
        assertThat(database.committer().commits() - before).isLessThan(1_000);
    }

    @Test
    void aCrashAtAnyCommitKeepsASyncedBatchWholeOrNotAtAll() {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        CompletableFuture<Void> stalled = database.committer().run(transaction -> disk.join());
        List<Update> batch = IntStream.rangeClosed(1, SUBSCRIBERS)
                .mapToObj(MatcherContextsTest::count)
                .toList();
        CompletableFuture<Void> answer = contexts.apply(batch, true);
        CompletableFuture<Integer> afterCrash = database.committer()
                .submit(
                        0,
                        transaction -> transaction
                                .sql()
                                .select("SELECT contexts FROM context_log")
                                .mapTo(String.class)
                                .collect(Collectors.summingInt(
                                        row -> (int) row.lines().count())));
        assertThat(answer).isNotDone();

        disk.complete(null);
        CompletableFuture.allOf(stalled, answer).join();
        assertThat(afterCrash.join()).isEqualTo(SUBSCRIBERS);
    }

    @Test
    void aStartAppliesWhatACrashLeftInTheLog() {
        contexts.close();
        database.committer().commit(transaction -> {
            ContextLog.append(transaction, 1, Map.of(1, numbered(1), 2, numbered(1)));
            ContextLog.append(transaction, 2, Map.of(1, Context.EMPTY.patched(Map.of("n", 2, "text", "a\r\nb"))));
        });
        contexts = new MatcherContexts(
                new Engine<>(Settings.DEFAULT),
                accounts,
                database,
                new Memory(Long.MAX_VALUE, () -> new Memory.Held(0, 0, 1), () -> 0));

        assertThat(List.of(contexts.of(1).number("n"), saved(1), saved(2))).containsExactly(2.0, 2.0, 1.0);
        assertThat(logRows()).isZero();
    }

    @Test
    void syncedUpdatesShareCommitsAndLeaveTheLogOnceTheyAreInTheirRows() {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        CompletableFuture<Void> stalled = database.committer().run(transaction -> disk.join());
        long before = database.committer().commits();
        List<CompletableFuture<Void>> answers = IntStream.range(0, 500)
                .mapToObj(n -> contexts.apply(List.of(count(1)), true))
                .toList();
        disk.complete(null);
        stalled.join();
        answers.forEach(CompletableFuture::join);
        assertThat(database.committer().commits() - before).isLessThan(50);

        contexts.close();
        assertThat(saved(1)).isEqualTo(500);
        assertThat(logRows()).isZero();
    }

    @Test
    void aChangeThatRefusesUndoesItsBatch() {
        Update refusing = new Update(2, context -> {
            throw new IllegalStateException("no");
        });
        assertThatThrownBy(() -> contexts.apply(List.of(count(1), refusing), true))
                .hasMessage("no");
        assertThat(contexts.of(1).isEmpty()).isTrue();
    }

    @Test
    void anUpdateThatComesAfterTheDeletionLeavesNothing() {
        contexts.apply(List.of(count(1)), false).join();
        database.committer()
                .commit(transaction ->
                        accounts.delete(transaction, accounts.withId(1).orElseThrow()));
        contexts.forget(1);
        contexts.apply(List.of(count(1)), true).join();
        assertThat(contexts.of(1).isEmpty()).isTrue();
        assertThat(ContextColumn.readAll(database)).isEmpty();
    }

    @Test
    void whileTheDatabaseRefusesNothingMoreIsAcceptedAndNothingIsLost() throws InterruptedException {
        renameColumns("context", "elsewhere");
        CompletableFuture<Void> synced = contexts.apply(List.of(count(1)), true);
        assertThatThrownBy(synced::join).hasMessageContaining("the update holds");
        assertThatThrownBy(() -> contexts.apply(List.of(count(1)), false)).hasMessageContaining("does not take writes");

        renameColumns("elsewhere", "context");
        awaitSaved(1);
        assertThat(contexts.of(1).number("n")).isEqualTo(1);
    }

    @Test
    void aSlowDiskHoldsTheAnswersBack() {
        CompletableFuture<Void> disk = new CompletableFuture<>();
        CompletableFuture<Void> stalled = database.committer().run(transaction -> disk.join());
        int updates = 0;
        CompletableFuture<Void> answer;
        do {
            answer = contexts.apply(List.of(count(1)), false);
            updates++;
        } while (answer.isDone());
        disk.complete(null);
        CompletableFuture.allOf(stalled, answer).join();
        assertThat(saved(1)).isEqualTo(updates);
    }

    private static Update count(int subscriber) {
        return new Update(
                subscriber, context -> context.patched(Map.of("n", context.isEmpty() ? 1 : context.number("n") + 1)));
    }

    private double saved(int subscriber) {
        return ContextColumn.readAll(database)
                .getOrDefault(subscriber, Context.EMPTY)
                .number("n");
    }

    private void awaitSaved(int count) throws InterruptedException {
        while (saved(1) != count) {
            Thread.sleep(20);
        }
    }

    private static Context numbered(int n) {
        return Context.EMPTY.patched(Map.of("n", n));
    }

    private long logRows() {
        return database.read(sql ->
                sql.select("SELECT count(*) FROM context_log").mapTo(long.class).one());
    }

    private void renameColumns(String from, String to) {
        database.committer().commit(transaction -> {
            transaction.sql().execute("ALTER TABLE subscribers RENAME COLUMN " + from + " TO " + to);
            transaction.sql().execute("ALTER TABLE context_log RENAME COLUMN " + from + "s TO " + to + "s");
        });
    }
}
