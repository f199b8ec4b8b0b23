package dev.tamis.engine.language;

import dev.tamis.engine.condition.Checkpoints;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.ProcessorTime;
import dev.tamis.engine.language.ConditionLimits.Budget;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one evaluation has spent of its budget. Each charge throws {@link EvaluationFailure} once that is passed.
 *
 * <p>Steps, memory and output are counted, so the same query and message always get the same answer. But some single
 * steps do work that nothing counts, such as a search of the whole tree that finds nothing, so processor time is the
 * backstop.
 */
public class Spending {
    /** What an item takes up, apart from its characters or members. */
    public static final int ITEM_BYTES = 24;

    private static final int STEPS_BETWEEN_CLOCKS = 32;

    /** The thread's processor time is slow to read, so it is looked at only this often. */
    private static final long NANOS_BETWEEN_SAMPLES = 20_000_000;

    private final Budget budget;
    private long steps;
    private long nextCheck;
    private long keptBytes;
    private long output;
    private long lastSample = System.nanoTime();
    private long firstProcessorTime = -1;
    private @Nullable EvaluationFailure overrun;

    public Spending(Budget budget) {
        this.budget = budget;
    }

    /** Returns a check of the time alone. Its clock starts when it is first run, which most work never comes to. */
    public static Runnable timeLimit(Budget budget) {
        return new Runnable() {
            private @Nullable Spending account;

            @Override
            public void run() {
                account = account == null ? new Spending(budget) : account;
                account.checkTime();
            }
        };
    }

    public final void step(long count) {
        steps += count;
        if (steps > nextCheck) {
            check();
        }
    }

    /** Returns the size of one value, if there is room for it. */
    public final long fit(long bytes) {
        if (bytes > budget.bytes() - keptBytes) {
            throw over("%,d bytes of memory", budget.bytes());
        }
        return bytes;
    }

    /** Charges for memory that may be held until the end. */
    public final void keep(long bytes) {
        keptBytes += fit(bytes);
    }

    /** Charges for characters of the result. */
    public final void write(long characters) {
        output += characters;
        if (output > budget.output()) {
            throw over("%,d characters of output", budget.output());
        }
        keep(2 * characters);
    }

    /** Charges for one more item of the result, so that empty ones are not free. */
    public final void writeItem() {
        write(1);
        keep(2 * ITEM_BYTES);
    }

    /** Throws if its processor time is spent. It looks only now and then, and returns whether it did. */
    public final boolean checkTime() {
        long now = System.nanoTime();
        if (now - lastSample <= NANOS_BETWEEN_SAMPLES) {
            return false;
        }
        lastSample = now;
        long nanos = ProcessorTime.nanos() & Long.MAX_VALUE;
        if (firstProcessorTime < 0) {
            firstProcessorTime = nanos;
        } else if (nanos - firstProcessorTime > budget.time().toNanos()) {
            throw over("%,d ms of processor time", budget.time().toMillis());
        }
        return true;
    }

    protected final void failIfOverrun() {
        if (overrun != null) {
            throw overrun;
        }
    }

    private void check() {
        failIfOverrun();
        if (steps > budget.steps()) {
            throw over("%,d steps", budget.steps());
        }
        if (checkTime()) {
            passCheckpoint();
        }
        nextCheck = Math.min(steps + STEPS_BETWEEN_CLOCKS, budget.steps());
    }

    private void passCheckpoint() {
        try {
            Checkpoints.pass();
        } catch (EvaluationFailure e) {
            throw end(e);
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among the engine's dependencies.
    private EvaluationFailure over(String amount, long limit) {
        return end(EvaluationFailure.overBudget(String.format(Locale.ROOT, amount, limit)));
    }

    private EvaluationFailure end(EvaluationFailure cause) {
        nextCheck = -1;
        overrun = cause;
        return cause;
    }
}
