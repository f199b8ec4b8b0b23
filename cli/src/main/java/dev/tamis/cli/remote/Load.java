package dev.tamis.cli.remote;

import dev.tamis.client.ClientException;
import dev.tamis.client.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to a timetable. Latency counts from when a request was due, not from when a connection came free:
 * otherwise a broker that stalls would hold back the very requests that show it.
 *
 * @param rate messages a second, or 0 for no timetable
 * @param duration how long to go round the messages, or null to send each once
 */
record Load(
        List<byte[]> messages,
        int batch,
        double rate,
        @Nullable Duration duration) {
    private static final long LONGEST_NAP = Duration.ofMillis(100).toNanos();

    void run(Function<byte[], Receipt> publisher, int connections, Readings readings) throws InterruptedException {
        ExecutorService senders = Executors.newFixedThreadPool(connections);
        Semaphore free = new Semaphore(connections);
        long count = duration == null ? messages.size() : Long.MAX_VALUE;
        double span = duration == null ? Double.POSITIVE_INFINITY : duration.toMillis() * 1e6;
        long start = System.nanoTime();
        try {
            for (long first = 0; first < count; first += batch) {
                long offset = rate == 0 ? 0 : (long) (first * 1e9 / rate);
                if (Math.max(offset, System.nanoTime() - start) >= span) {
                    break;
                }
                awaitTurn(start + offset, free, readings);
                long due = rate == 0 ? System.nanoTime() : start + offset;
                List<byte[]> part = LongStream.range(first, Math.min(count, first + batch))
                        .mapToObj(number -> messages.get((int) (number % messages.size())))
                        .toList();
                senders.execute(() -> {
                    send(part, due, publisher, readings);
                    free.release();
                });
            }
            free.acquire(connections);
        } finally {
            senders.shutdownNow();
        }
    }

    private static void awaitTurn(long due, Semaphore free, Readings readings) throws InterruptedException {
        do {
            readings.showIfDue();
            LockSupport.parkNanos(Math.min(LONGEST_NAP, due - System.nanoTime()));
        } while (System.nanoTime() - due < 0 || !free.tryAcquire(LONGEST_NAP, TimeUnit.NANOSECONDS));
    }

    private static void send(List<byte[]> part, long due, Function<byte[], Receipt> publisher, Readings readings) {
        try {
            readings.answered(publisher.apply(RequestBodies.of(part)), System.nanoTime() - due);
        } catch (ClientException | IllegalArgumentException e) {
            readings.failed(part.size(), e);
        }
    }
}
