package dev.tamis.bench.broker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Counts what consumers have dealt with, on any threads, for one thread that waits for it. */
final class Tally {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

    private final AtomicLong count = new AtomicLong();
    private volatile @Nullable Throwable failure;
    private long due;

    static int occurrences(String text, String wanted) {
        int found = 0;
        for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length())) {
            found++;
        }
        return found;
    }

    void add(long more) {
        count.addAndGet(more);
    }

    void fail(Throwable cause) {
        failure = cause;
    }

    /** Waits for exactly so many more, and returns their number for each second since the start. */
    double rate(long more, long startNanos) throws IOException {
        await(more);
        return more * 1e9 / (System.nanoTime() - startNanos);
    }

    void await(long more) throws IOException {
        due += more;
        long heard = System.nanoTime();
        for (long seen = count.get();
                seen < due && failure == null && System.nanoTime() - heard < LONGEST_SILENCE.toNanos(); ) {
            LockSupport.parkNanos(1_000_000);
            heard = count.get() > seen ? System.nanoTime() : heard;
            seen = count.get();
        }
        if (count.get() != due) {
            throw new IOException(count + " were delivered, where " + due + " were due", failure);
        }
    }
}
