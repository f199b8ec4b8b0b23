package dev.tamis.engine.condition;

/** Ends the evaluation of one subscription, which then does not match. It is reported with the matches. */
public final class EvaluationFailure extends RuntimeException {
    /** One object, since a million subscriptions may fail so on one message. */
    private static final Failure TOO_LARGE = new Failure(
            Failure.Kind.LIMIT, "over its budget of memory: what it reads of this message is too large for the heap");

    private final Failure failure;

    public EvaluationFailure(Failure.Kind kind, String cause) {
        this(new Failure(kind, cause));
    }

    private EvaluationFailure(Failure failure) {
        super(failure.cause(), null, false, false);
        this.failure = failure;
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
        return new EvaluationFailure(TOO_LARGE);
    }

    public Failure failure() {
        return failure;
    }
}
