package dev.tamis.broker.store;

import dev.tamis.broker.Refusal;
import dev.tamis.broker.Refusal.Kind;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A few threads behind a bounded queue, for work that blocks or computes. A full queue refuses; it never waits. */
public final class WorkerPool implements AutoCloseable {
    private static final int CLOSING_SECONDS = 10;

    private final String job;
    private final ThreadPoolExecutor pool;

    /** When a thread last took up work, by {@link System#nanoTime}. */
    private volatile long lastStart;

    /** Takes the job as a gerund, such as "matching": it names the threads, and what is busy in a refusal. */
    public WorkerPool(String job, int threads, int queueLength) {
        this.job = job;
        pool =
                new ThreadPoolExecutor(
                        threads,
                        threads,
                        1,
                        TimeUnit.MINUTES,
                        new LinkedBlockingQueue<>(queueLength),
                        Pools.daemons(job)) {
                    @Override
                    protected void beforeExecute(Thread thread, Runnable work) {
                        lastStart = System.nanoTime();
                    }
                };
        pool.allowCoreThreadTimeOut(true);
    }

    public <T> CompletableFuture<T> supply(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, pool);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(refusal());
        }
    }

    public CompletableFuture<Void> run(Runnable work) {
        try {
            return CompletableFuture.runAsync(work, pool);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(refusal());
        }
    }

    /** Returns for how long every thread has been at the same work, so that no other could start. */
    public Duration stalledFor() {
        return Duration.ofNanos(pool.getActiveCount() < pool.getCorePoolSize() ? 0 : System.nanoTime() - lastStart);
    }

    public boolean isClosed() {
        return pool.isShutdown();
    }

    /** Returns these threads for work that nobody waits for. A full queue throws {@link RejectedExecutionException}. */
    public Executor executor() {
        return pool;
    }

    /** Drops queued work, and interrupts what is running. */
    public void interrupt() {
        pool.shutdownNow();
    }

    /** Lets queued work finish, for a while. What is cut off after that was never answered, and is atomic. */
    @Override
    public void close() {
        pool.shutdown();
        try {
            if (!pool.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS)) {
                pool.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Refusal refusal() {
        return Kind.UNAVAILABLE.because(
                pool.isShutdown() ? "the broker is stopping" : "too many requests are waiting for " + job);
    }
}
