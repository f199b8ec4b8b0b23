package dev.tamis.engine.condition;

/** Ends the evaluation of one subscription, which then does not match. It is reported with the matches. */
public final class EvaluationFailure extends RuntimeException {
    private final Failure.Kind kind;

    public EvaluationFailure(Failure.Kind kind, String cause) {
        super(cause, null, false, false);
        this.kind = kind;
    }

    public static EvaluationFailure error(String cause) {
        return new EvaluationFailure(Failure.Kind.ERROR, cause);
    }

    public static EvaluationFailure overLimit(String cause) {
        return new EvaluationFailure(Failure.Kind.LIMIT, cause);
    }

    public static EvaluationFailure overBudget(String budget) {
        return overLimit("over its budget of " + budget);
    }

    public static EvaluationFailure outOfStack() {
        return overBudget("stack: it nests or recurses too deeply");
    }

    public static EvaluationFailure outOfHeap() {
        return overBudget("memory: the heap is too small for it");
    }

    public static EvaluationFailure messageTooLarge() {
        return overBudget("memory: what it reads of this message is too large for the heap");
    }

    public Failure failure() {
        return new Failure(kind, String.valueOf(getMessage()));
    }
}
