package dev.tamis.bench.broker;

import dev.tamis.bench.measure.Figure;
import java.io.IOException;
import java.time.Duration;

/** Repeats a round of work that gives two rates: first to warm up, and then to measure. */
public record Rounds(Duration warmUp, Duration length) {
    private static final int TIMED = 5;

    /** The medians of the timed rounds. */
    public record Rates(Figure measured, Figure against) {}

    record Sample(double measured, double against) {}

    interface Round {
        Sample run() throws IOException;
    }

    Rates of(Round round) throws IOException {
        long start = System.nanoTime();
        do {
            round.run();
        } while (System.nanoTime() - start < warmUp.toNanos());
        double[] measured = new double[TIMED];
        double[] against = new double[TIMED];
        for (int i = 0; i < TIMED; i++) {
            Sample sample = round.run();
            measured[i] = sample.measured();
            against[i] = sample.against();
        }
        return new Rates(Figure.of(measured, "/s"), Figure.of(against, "/s"));
    }
}
