package dev.tamis.connectors.link;

import dev.tamis.broker.store.Pools;
import dev.tamis.connectors.outbound.FailureMessages;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One half of a link, on a thread of its own. After a failure it starts again, with growing pauses. */
final class RetryLoop {
    private static final Logger LOG = LoggerFactory.getLogger(RetryLoop.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 5_000;

    interface Work {
        /** Works until something fails, and tells of each step that went well. */
        void run(Runnable onProgress) throws IOException, InterruptedException;

        void report(String error);
    }

    private final String name;
    private final Work work;
    private final Thread thread;
    private volatile boolean stopped;
    private long pause = FIRST_PAUSE_MILLIS;
    private @Nullable String reported;

    RetryLoop(String name, Work work) {
        this.name = name;
        this.work = work;
        thread = Pools.daemons(name).newThread(this::repeat);
        thread.start();
    }

    /** Returns once the thread has ended. It interrupts again and again, since a database driver may swallow that. */
    void stop() {
        stopped = true;
        try {
            while (thread.isAlive()) {
                thread.interrupt();
                thread.join(FIRST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The text may be upstream's, and goes into the log. */
    static String describe(Throwable failure) {
        return FailureMessages.describe(failure).replaceAll("\\p{Cc}", " ");
    }

    private void repeat() {
        try {
            while (!stopped) {
                try {
                    work.run(this::progressed);
                } catch (IOException | RuntimeException | Error e) {
                    if (!stopped) {
                        failed(describe(e));
                    }
                }
                Thread.sleep(pause);
                pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            return;
        }
    }

    private void progressed() {
        if (reported != null) {
            LOG.info("{} works again", name);
        }
        reported = null;
        pause = FIRST_PAUSE_MILLIS;
    }

    private void failed(String error) {
        if (!error.equals(reported)) {
            LOG.warn("{} failed, and will keep trying: {}", name, error);
            try {
                work.report(error);
                reported = error;
            } catch (RuntimeException | Error e) {
                LOG.warn("{} could not store that: {}", name, describe(e));
            }
        }
    }
}
