package dev.tamis.broker.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PeriodicTaskTest {
    private static final Duration OFTEN = Duration.ofMillis(1);
    private static final Duration NEVER = Duration.ofDays(1);

    @Test
    void jobsThatBlockOrFailStopNeitherOthersNorThemselves() throws InterruptedException {
        CountDownLatch blocked = new CountDownLatch(40);
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        List<PeriodicTask> stuck = Stream.generate(() -> new PeriodicTask("blocking", OFTEN, () -> {
                    blocked.countDown();
                    return release.join();
                }))
                .limit(blocked.getCount())
                .toList();
        blocked.await();
        CountDownLatch failures = new CountDownLatch(3);
        PeriodicTask failing = new PeriodicTask("failing", OFTEN, () -> {
            failures.countDown();
            throw new StackOverflowError();
        });

        failures.await();

        release.complete(false);
        failing.close();
        stuck.forEach(PeriodicTask::close);
    }

    @Test
    void noCallIsLostAndRoundsNeverOverlap() throws InterruptedException {
        AtomicInteger asked = new AtomicInteger();
        AtomicInteger answered = new AtomicInteger();
        AtomicInteger running = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        Semaphore answers = new Semaphore(0);
        try (PeriodicTask task = new PeriodicTask("answering", NEVER, () -> {
            overlaps.addAndGet(running.getAndIncrement());
            int seen = asked.get();
            answers.release(seen - answered.getAndSet(seen));
            running.decrementAndGet();
            return false;
        })) {
            for (int call = 0; call < 2_000; call++) {
                asked.incrementAndGet();
                task.wake();
                answers.acquire();
            }
        }
        assertThat(overlaps).hasValue(0);
    }

    @Test
    void closingWaitsForTheRoundAndStartsNoOther() {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        PeriodicTask task = new PeriodicTask("endless", OFTEN, () -> {
            begun.complete(null);
            return release.join();
        });
        begun.join();

        CompletableFuture<Void> closing = CompletableFuture.runAsync(task::close);

        assertThat(closing.copy()).failsWithin(Duration.ofMillis(100));
        release.complete(true);
        closing.join();
    }
}
