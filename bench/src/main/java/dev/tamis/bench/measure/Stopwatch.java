package dev.tamis.bench.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Times by the clock alone, where there are too many things to time for JMH's second or so of preparation for each. */
public final class Stopwatch {
    /** What is done with one message. */
    public interface Step {
        Object take(byte[] message) throws Exception;
    }

    private final List<byte[]> messages;
    private final Step step;
    private int next;

    /** Keeps the compiler from dropping the work. */
    private volatile Object answer = this;

    public Stopwatch(List<byte[]> messages, Step step) {
        this.messages = messages;
        this.step = step;
    }

    /** Warms each up, and then times one after another, so that a slow spell of the machine meets them all. */
    public static List<Figure> inTurns(List<Stopwatch> watches, Duration warmUp, int turns, Duration turn)
            throws Exception {
        for (Stopwatch watch : watches) {
            watch.rate(warmUp);
        }
        double[][] samples = new double[watches.size()][turns];
        for (int round = 0; round < turns; round++) {
            for (int i = 0; i < watches.size(); i++) {
                samples[i][round] = watches.get(i).rate(turn);
            }
        }
        var rates = new ArrayList<Figure>();
        for (double[] rounds : samples) {
            rates.add(Figure.of(rounds, "/s"));
        }
        return rates;
    }

    private double rate(Duration least) throws Exception {
        Object last = answer;
        long start = System.nanoTime();
        long elapsed;
        int done = 0;
        do {
            last = step.take(messages.get(next));
            next = (next + 1) % messages.size();
            done++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < least.toNanos());
        answer = last;
        return done * 1e9 / elapsed;
    }
}
