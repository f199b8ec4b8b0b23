package dev.tamis.broker.local;

import static dev.tamis.broker.Caller.Administrator.ADMINISTRATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import dev.tamis.broker.account.Tenancy;
import dev.tamis.broker.inbox.Inboxes;
import dev.tamis.broker.quota.Tenants;
import dev.tamis.broker.store.Committer;
import dev.tamis.broker.store.Database;
import dev.tamis.broker.store.Dialect;
import dev.tamis.broker.store.WorkerPool;
import dev.tamis.engine.Settings;
import dev.tamis.toolkit.subscription.Delivery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each limit takes exactly what it says, refuses the next, and has room again afterwards. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoadLimitsTest {
    @TempDir
    Path folder;

    private final CompletableFuture<Boolean> blocking = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    @Test
    void workersQueueSoMany() {
        try (var workers = new WorkerPool("matching", 1, 3)) {
            var running = workers.supply(this::block);
            var queued = times(3, () -> workers.supply(() -> true));
            refused(workers.supply(() -> true), Kind.UNAVAILABLE, "waiting for matching");
            released.complete(true);
            assertThat(running.join()).isTrue();
            assertThat(queued).allMatch(CompletableFuture::join);
            assertThat(workers.supply(() -> true).join()).isTrue();
        }
    }

    @Test
    void theCommitterQueuesSoManyWrites() {
        fillCommitter(65_536, 0);
    }

    @Test
    void theCommitterQueuesSoManyBytes() {
        fillCommitter(1, 256 << 20);
    }

    @Test
    void soManyStreamsMayBeOpen() {
        try (Broker broker = open()) {
            Supplier<CompletableFuture<Tenants.Reader>> admit =
                    () -> broker.tenants().admitReader(ADMINISTRATOR, "ann");
            List<Tenants.Reader> open = times(20_000, () -> admit.get().join());
            refused(admit.get(), Kind.TOO_MANY, "limit of 20000");
            open.get(0).leave();
            assertThat(admit.get()).isCompleted();
        }
    }

    @Test
    void soManyReadersMayWait() {
        try (Broker broker = open()) {
            broker.subscribers()
                    .put(ADMINISTRATOR, "ann", profile -> profile, UnaryOperator.identity())
                    .join();
            var waiting = times(50_001, () -> read(broker, Duration.ofMinutes(1)));
            refused(
                    CompletableFuture.anyOf(waiting.toArray(CompletableFuture[]::new)),
                    Kind.TOO_MANY,
                    "50000 waiting readers");
            assertThat(waiting.stream().filter(CompletableFuture::isDone)).hasSize(1);
            waiting.forEach(read -> read.cancel(false));
            assertThat(read(broker, Duration.ofMillis(1)).join().notifications())
                    .isEmpty();
        }
    }

    private void fillCommitter(int writes, long bytes) {
        try (Database database = Database.open(Dialect.sqlite(folder.resolve("tamis.db")))) {
            Committer committer = database.committer();
            var running = committer.submit(0, transaction -> block());
            blocking.join();
            var queued = times(writes, () -> committer.submit(bytes, transaction -> true));
            var extra = committer.submit(0, transaction -> true);
            released.complete(true);
            refused(extra, Kind.UNAVAILABLE, "faster than the disk");
            assertThat(running.join()).isTrue();
            assertThat(queued).allMatch(CompletableFuture::join);
            assertThat(committer.submit(bytes, transaction -> true).join()).isTrue();
        }
    }

    private Broker open() {
        return Broker.open(
                new Broker.Options(Dialect.sqlite(folder.resolve("tamis.db")), "token", Settings.DEFAULT),
                Tenancy.DEFAULT);
    }

    private boolean block() {
        blocking.complete(true);
        return released.join();
    }

    private static CompletableFuture<Inboxes.Page> read(Broker broker, Duration timeout) {
        return broker.inboxes()
                .read(
                        ADMINISTRATOR,
                        new Inboxes.Inbox("ann", Delivery.INBOX),
                        new Inboxes.Query(OptionalLong.of(0), 1, 1, timeout));
    }

    private static <T> List<T> times(int count, Supplier<T> request) {
        return Stream.generate(request).limit(count).toList();
    }

    private static void refused(CompletableFuture<?> request, Kind kind, String words) {
        assertThatThrownBy(request::join).rootCause().isInstanceOfSatisfying(Refusal.class, refusal -> {
            assertThat(refusal.kind()).isEqualTo(kind);
            assertThat(refusal.detail()).contains(words);
        });
    }
}
