package dev.tamis.server.http;

import dev.tamis.broker.Refusal.Kind;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** Counts and times requests, and lets a server that stops wait for those in flight. */
public final class RequestTracker {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** Every part comes from the table of routes and none from the request, so the series are few. */
    private record Series(String method, String route, int status) {}

    private final MeterRegistry meters;
    private final Map<Series, Timer> timers = new ConcurrentHashMap<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private volatile boolean stopping;

    public RequestTracker(MeterRegistry meters) {
        this.meters = meters;
        Gauge.builder("tamis.http.in.flight", inFlight::get)
                .description("Requests being answered, streams and waiting pulls among them")
                .register(meters);
    }

    public void requireRunning() {
        if (stopping) {
            throw Kind.UNAVAILABLE.because("the broker is stopping");
        }
    }

    /** Makes {@link #requireRunning} throw from now on. The future completes when no request is in flight. */
    public CompletableFuture<Void> stop() {
        stopping = true;
        if (inFlight.get() == 0) {
            drained.complete(null);
        }
        return drained;
    }

    /** Returns the time to pass to {@link #end}. */
    long begin() {
        inFlight.incrementAndGet();
        return System.nanoTime();
    }

    void end(String method, String route, int status, long began) {
        timers.computeIfAbsent(new Series(method, route, status), this::timer)
                .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
        if (inFlight.decrementAndGet() == 0 && stopping) {
            drained.complete(null);
        }
    }

    private Timer timer(Series series) {
        return Timer.builder("tamis.http.requests")
                .description("From a request's headers to the end of its answer")
                .tag("method", series.method())
                .tag("route", series.route().replaceAll(":(\\w+)", "{$1}"))
                .tag("status", Integer.toString(series.status()))
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }
}
