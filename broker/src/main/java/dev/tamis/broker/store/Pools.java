package dev.tamis.broker.store;

import java.util.Locale;
import java.util.concurrent.ThreadFactory;
import org.slf4j.LoggerFactory;

/**
 * Every pool of a broker, its connectors and its fronts: how many threads it has, how many tasks may wait, and why it is
 * apart. Short work goes on {@link #READING}. A pool that is idle for a minute holds no thread.
 *
 * <p>Repeating jobs share the threads of {@link PeriodicTask}. Only these have a thread to themselves: the committer and the
 * scheduler of deliveries, whose state is confined to it; each half of a link, which is stopped by interrupting it; and
 * the check of a SQLite file, which ends with the start.
 */
public enum Pools {
    /** The hot path. At least two, so that one large message never stands in the way of all the small ones. */
    MATCHING(Math.max(2, cores()), 16_384),
    /** Short queries of the database, for every feature. */
    READING(4, 65_536),
    /** A flood of subscriptions must not hold up messages. */
    COMPILING(Math.max(2, cores()), 4_096),
    /** One, which puts changes to subscriptions in order. */
    REGISTERING(1, 4_096),
    /** An import can take minutes. */
    IMPORTING(1, 4),
    /** Two, so that single updates pass while a large batch is being read. */
    UPDATING_CONTEXT(2, 16_384),
    /** Otherwise a publisher would wait while the index follows somebody's context. Each matcher queues one step. */
    UPKEEP(1, 1_024),
    /** Runs tenants' expressions while somebody waits for the answer. */
    EXPLAINING(2, 32),
    /** A preview scans the log for seconds, which explanations must not wait for. */
    PREVIEWING(1, 32),
    /** Replays run for long, in turns. Each has one step in the queue, so this is also how many may be under way. */
    REPLAYING(1, 64),
    /** The console's searches scan tables. */
    SEARCHING(2, 64),
    /** A profile matches hundreds of messages, and profiles side by side would distort each other's times. */
    PROFILING(1, 4),
    /** Counting the index takes the matcher's write lock, which an import can hold for minutes. */
    MEASURING(1, 4),
    /** Each change to a read key waits for a commit, and any tenant can fill the queue. */
    ISSUING_KEYS(1, 4_096),
    /** The administrator must be able to replace a leaked token while its holder fills every other queue. */
    ROTATING(1, 4),
    /** A poll waits for a feed's server. Feeds that are due beyond these wait in their table. */
    POLLING(16, 16),
    /** Parses large documents, while their polls wait. */
    READING_FEEDS(2, 64),
    /** Renders and signs notifications, which a large feed must not delay. */
    SIGNING(2, 4_096),
    /** Kafka's producer blocks while it looks for a topic, or while its buffer is full. */
    PRODUCING(8, 4_096),
    /** SMTP blocks. */
    MAILING(8, 8),
    /** A name lookup blocks, and cannot be cancelled. */
    RESOLVING(32, 4_096),
    /** Hosts whose last lookup failed hold up only each other. */
    RESOLVING_AGAIN(32, 4_096);

    /** The event loops of the HTTP server. The other half of the cores is for matching and committing. */
    public static final int SERVER_LOOPS = Math.max(1, cores() / 2);

    /** The threads on which the server decodes and renders what is too large for an event loop. */
    public static final int SERVER_WORKERS = 20;

    /** The event loops of each connector's HTTP client. One, since its state is confined to that loop. */
    public static final int CLIENT_LOOPS = 1;

    private final int threads;
    private final int queueLength;

    Pools(int threads, int queueLength) {
        this.threads = threads;
        this.queueLength = queueLength;
    }

    /** Makes threads that let the process end, and that log what escapes from their work. */
    public static ThreadFactory daemons(String job) {
        return task -> {
            Thread thread = new Thread(task, "tamis-" + job);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler(
                    (dead, failure) -> LoggerFactory.getLogger(Pools.class).error("Work on {} failed", job, failure));
            return thread;
        };
    }

    public int threads() {
        return threads;
    }

    public int queueLength() {
        return queueLength;
    }

    /** The caller closes what it starts. */
    public WorkerPool start() {
        return new WorkerPool(name().toLowerCase(Locale.ROOT).replace('_', ' '), threads, queueLength);
    }

    private static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }
}
