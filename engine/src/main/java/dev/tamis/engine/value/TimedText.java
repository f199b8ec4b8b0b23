package dev.tamis.engine.value;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.ProcessorTime;
import java.util.concurrent.TimeUnit;

/**
 * A text that can be read for only so much processor time. RE2/J may spend a step on each part of an expression for each
 * character, counts none of them, and calls nothing of ours but {@link #charAt}.
 */
final class TimedText implements CharSequence {
    private static final long BASE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long NANOS_FOR_A_CHARACTER = 1_000;
    private static final int READS_BETWEEN_CLOCKS = 128;

    private final String text;
    private final long allowance;
    private final long start = ProcessorTime.nanos();
    private int reads;

    TimedText(String text) {
        this.text = text;
        allowance = BASE_NANOS + NANOS_FOR_A_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_BETWEEN_CLOCKS == 0) {
            checkTime();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return text.subSequence(from, to);
    }

    @Override
    public String toString() {
        return text;
    }

    private void checkTime() {
        Checkpoints.pass();
        if (ProcessorTime.nanos() - start > allowance) {
            throw EvaluationFailure.overBudget(
                    TimeUnit.NANOSECONDS.toMillis(allowance) + " ms of processor time for MATCHES");
        }
    }
}
