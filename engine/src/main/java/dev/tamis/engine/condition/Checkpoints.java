package dev.tamis.engine.condition;

import org.jspecify.annotations.Nullable;

/** Lets whoever starts some work end it from outside, deep within libraries that know nothing of that. */
public final class Checkpoints {
    private static final ThreadLocal<@Nullable Runnable> CHECK = new ThreadLocal<>();

    private Checkpoints() {}

    /** Sets what this thread runs at each checkpoint, or with null, that it runs nothing. */
    public static void set(@Nullable Runnable check) {
        CHECK.set(check);
    }

    /**
     * Long work calls this every few milliseconds.
     *
     * @throws EvaluationFailure if the work is to end
     */
    public static void pass() {
        Runnable check = CHECK.get();
        if (check != null) {
            check.run();
        }
    }
}
