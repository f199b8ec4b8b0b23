package dev.tamis.broker.store;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job that repeats in the background, one round at a time. A round that fails is logged, and the next one tries again.
 *
 * <p>All jobs share one timer, and borrow a thread only while they run. Nothing queues for those threads, so a job that
 * blocks holds up no other, and the number of jobs bounds them.
 */
public final class PeriodicTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicTask.class);
    private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1, Pools.daemons("timer"));
    private static final Executor THREADS = Executors.newCachedThreadPool(Pools.daemons("background"));

    private final String job;
    private final BooleanSupplier round;
    private final Future<?> ticks;

    /** Held while rounds run. It also lets each see what the last one did on another thread. */
    private final Semaphore turn = new Semaphore(1);

    private volatile boolean woken;
    private volatile boolean closed;

    /** Starts at once. A round returns whether there may be more to do; if not, the next comes within the period. */
    public PeriodicTask(String job, Duration period, BooleanSupplier round) {
        this.job = job;
        this.round = round;
        ticks = TIMER.scheduleWithFixedDelay(this::startIfIdle, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Asks for a round that begins after this call, as soon as possible. */
    public void wake() {
        woken = true;
        startIfIdle();
    }

    /** Waits for the round in progress. */
    @Override
    public void close() {
        closed = true;
        ticks.cancel(false);
        try {
            turn.acquire();
            turn.release();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Must not throw, or the timer would drop the job without a word. */
    private void startIfIdle() {
        if (!closed && turn.tryAcquire()) {
            try {
                THREADS.execute(this::runRounds);
            } catch (RuntimeException | Error noThread) {
                turn.release();
                report(noThread);
            }
        }
    }

    private void runRounds() {
        try {
            Thread.currentThread().setName("tamis-" + job);
            do {
                woken = false;
            } while (!closed && (round.getAsBoolean() || woken));
        } catch (RuntimeException | Error e) {
            report(e);
        } finally {
            turn.release();
        }
        if (woken) {
            startIfIdle();
        }
    }

    private void report(Throwable failure) {
        try {
            LOG.warn("A round of {} failed, and will be repeated: {}", job, failure.toString());
        } catch (OutOfMemoryError ignored) {
            // Going on matters more than this line. A failure that lasts is logged by a later round.
        }
    }
}
