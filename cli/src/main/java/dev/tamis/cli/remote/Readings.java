package dev.tamis.cli.remote;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tamis.broker.json.Binding;
import dev.tamis.broker.json.Json;
import dev.tamis.cli.shell.Screen;
import dev.tamis.client.ClientException;
import dev.tamis.client.Receipt;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What a load achieves: a line for each second on standard error, and the whole as JSON at the end. Thread-safe. */
final class Readings {
    @JsonInclude(NON_NULL)
    private record Report(
            long messages,
            long failed,
            @Nullable Long matches,
            BigDecimal seconds,
            BigDecimal rate,
            Map<String, BigDecimal> latencyMs) {}

    private static final long SECOND = 1_000_000_000;
    private static final int DIGITS = 3;

    private final Screen screen;
    private final long start = System.nanoTime();
    private final Histogram whole = new Histogram(DIGITS);
    private final Histogram recent = new Histogram(DIGITS);
    private long shownAt = start;
    private long shownMessages;
    private long messages;
    private long failed;
    private long matches;
    private boolean matchesAreKnown;
    private @Nullable RuntimeException firstFailure;
    private @Nullable RuntimeException fatal;

    Readings(Screen screen) {
        this.screen = screen;
    }

    synchronized void answered(Receipt receipt, long nanos) {
        whole.recordValue(nanos);
        recent.recordValue(nanos);
        messages += receipt.ids().size();
        matches += receipt.matches().orElse(0);
        matchesAreKnown = receipt.matches().isPresent();
    }

    synchronized void failed(int count, RuntimeException cause) {
        failed += count;
        firstFailure = firstFailure == null ? cause : firstFailure;
        int status = cause instanceof ClientException refusal ? refusal.status().orElse(0) : 0;
        if (cause instanceof IllegalArgumentException || status == 401 || status == 403 || status == 404) {
            fatal = cause;
        }
    }

    /** Throws a failure that every other request would meet too. */
    synchronized void showIfDue() {
        if (fatal != null) {
            throw fatal;
        }
        long now = System.nanoTime();
        if (now - shownAt < SECOND) {
            return;
        }
        if (shownAt == start) {
            screen.tell("  time  messages/s   median      99%  longest   failed");
        }
        screen.tell(String.format(
                Locale.ROOT,
                "%5ds %,11.0f %6.1fms %6.1fms %6.1fms %,8d",
                (now - start) / SECOND,
                (messages - shownMessages) * 1e9 / (now - shownAt),
                recent.getValueAtPercentile(50) / 1e6,
                recent.getValueAtPercentile(99) / 1e6,
                recent.getMaxValue() / 1e6,
                failed));
        recent.reset();
        shownAt = now;
        shownMessages = messages;
    }

    synchronized boolean anyFailed() {
        return failed > 0;
    }

    /** Takes the rate that was set, or 0. The last request leaves at the start of its turn, and the whole turn counts. */
    synchronized void conclude(double setRate) {
        double seconds = (System.nanoTime() - start) / 1e9;
        double rate = setRate == 0 ? messages / seconds : Math.min(setRate, messages / seconds);
        if (firstFailure != null) {
            screen.tell(RemoteCommand.counted(failed, "message", "messages") + " failed. The first cause: "
                    + firstFailure.getMessage());
        }
        Map<String, BigDecimal> latency = new LinkedHashMap<>();
        for (int percentile : new int[] {50, 90, 99}) {
            latency.put("p" + percentile, rounded(whole.getValueAtPercentile(percentile) / 1e6));
        }
        latency.put("max", rounded(whole.getMaxValue() / 1e6));
        Report report = new Report(
                messages, failed, matchesAreKnown ? matches : null, rounded(seconds), rounded(rate), latency);
        RemoteCommand.printLine(screen, Json.text(Binding.of(report)));
    }

    private static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_EVEN);
    }
}
