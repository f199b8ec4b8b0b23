package dev.tamis.broker.store;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Upkeep that repeats on a thread of its own. A round that fails is logged, and the next one tries again. */
public final class Chore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    private final Semaphore calls = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;

    /** Starts at once. A round returns whether there may be more to do; if not, the next comes after the pause. */
    public Chore(String job, Duration pause, BooleanSupplier round) {
        thread = new Thread(() -> repeat(job, pause, round), "tamis-" + job);
        thread.setDaemon(true);
        thread.start();
    }

    /** Cuts the pause short. */
    public void wake() {
        calls.release();
    }

    /** Waits for the round in progress. */
    @Override
    public void close() {
        closed = true;
        wake();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void repeat(String job, Duration pause, BooleanSupplier round) {
        while (!closed) {
            try {
                if (round.getAsBoolean()) {
                    continue;
                }
            } catch (RuntimeException | Error e) {
                LOG.warn("A round of {} failed, and will be repeated: {}", job, e.toString());
            }
            try {
                if (calls.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    calls.drainPermits();
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }
}
