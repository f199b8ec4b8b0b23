package dev.tamis.engine.value;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.ProcessorTime;
import java.util.concurrent.TimeUnit;

/** Ends a search that takes too much processor time. Each character may cost a step for each symbol of the expression. */
public final class RegexMeter implements Runnable {
    private static final long BASE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long NANOS_FOR_A_CHARACTER = 1_000;

    private final long allowance;
    private final long start = ProcessorTime.nanos();

    public RegexMeter(int characters) {
        allowance = BASE_NANOS + NANOS_FOR_A_CHARACTER * characters;
    }

    @Override
    public void run() {
        Checkpoints.pass();
        if (ProcessorTime.nanos() - start > allowance) {
            throw EvaluationFailure.overBudget(
                    TimeUnit.NANOSECONDS.toMillis(allowance) + " ms of processor time for MATCHES");
        }
    }
}
