package dev.tamis.engine.verify;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.language.ConditionLimits;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The results that transforms have built from one thread's current message, by residual.
 *
 * <p>Each result is within its own budget, but all are held until the match ends. So once they fill the memory of one
 * evaluation, only small ones are let in: a few huge results can neither exhaust the heap nor crowd out ordinary ones.
 */
public final class TransformResults {
    private static final int SMALL_CHARACTERS = 1 << 14;

    private final long maxCharacters;
    private final IntObjectHashMap<Result> byResidual = new IntObjectHashMap<>();
    private long characters;
    private @Nullable Result latest;

    public TransformResults(ConditionLimits.Budget budget) {
        maxCharacters = budget.bytes() / 2;
    }

    /** Returns the result of the program that just ran, if it has one, and forgets whose it was. */
    public @Nullable Result take() {
        Result taken = latest;
        latest = null;
        return taken;
    }

    /** Ends the message, and returns whether it had any results. */
    public boolean clear() {
        if (characters == 0) {
            return false;
        }
        byResidual.release();
        characters = 0;
        latest = null;
        return true;
    }

    void add(int residual, Result result) {
        long size = result.characters() + 1;
        if (size > SMALL_CHARACTERS && characters + size > maxCharacters) {
            throw EvaluationFailure.overLimit(String.format(
                    Locale.ROOT, "the results for this message are over the limit of %,d characters", maxCharacters));
        }
        characters += size;
        byResidual.put(residual, result);
        latest = result;
    }

    /** Notes that a program has used the remembered answer of a residual, which may have come with a result. */
    void recall(int residual) {
        if (characters > 0) {
            latest = byResidual.getOrDefault(residual, latest);
        }
    }
}
