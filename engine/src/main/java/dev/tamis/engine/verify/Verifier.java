package dev.tamis.engine.verify;

import static dev.tamis.engine.program.PrefilterCode.ALL;
import static dev.tamis.engine.program.PrefilterCode.ANY;
import static dev.tamis.engine.program.PrefilterCode.ANY_TERM;
import static dev.tamis.engine.program.PrefilterCode.NOT;
import static dev.tamis.engine.program.PrefilterCode.RANGE;
import static dev.tamis.engine.program.PrefilterCode.RESIDUAL;
import static dev.tamis.engine.program.PrefilterCode.TERM;
import static dev.tamis.engine.program.PrefilterCode.high;
import static dev.tamis.engine.program.PrefilterCode.low;
import static dev.tamis.engine.program.PrefilterCode.next;
import static dev.tamis.engine.program.PrefilterCode.operand;
import static dev.tamis.engine.program.PrefilterCode.operation;
import static dev.tamis.engine.program.PrefilterCode.sameNumber;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.condition.Failure;
import dev.tamis.engine.condition.Result;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.read.Overflow;
import dev.tamis.engine.tape.Tape;
import dev.tamis.engine.terms.Facts;
import dev.tamis.engine.terms.Numbers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs subscriptions' programs against one thread's current message. A shared residual runs once for each message. */
public final class Verifier {
    private final Programs programs;
    private final Facts facts;
    private final ResidualEvaluator evaluator;
    private final TransformResults results;
    private final Stopwatch stopwatch;
    /** For each shared residual, twice the number of the last message that ran it, plus its answer. */
    private long[] answers = new long[0];

    private final Map<Integer, EvaluationFailure> failures = new HashMap<>();
    private long message;
    private boolean remembersAll;
    private @Nullable PartialVerifier partial;

    @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
    private int touched;

    public Verifier(
            Programs programs,
            Facts facts,
            ResidualEvaluator evaluator,
            TransformResults results,
            Stopwatch stopwatch) {
        this.stopwatch = stopwatch;
        this.programs = programs;
        this.facts = facts;
        this.evaluator = evaluator;
        this.results = results;
    }

    /** Starts the next message. */
    public void begin() {
        message++;
        partial = null;
        if (!failures.isEmpty()) {
            failures.clear();
        }
    }

    /** Says that the tape and the facts of this message lack some paths. */
    public void doWithout(Shedding shed) {
        partial = new PartialVerifier(programs, facts, shed, this::holds);
    }

    /** Returns whether the facts are all there, so that a term that they lack is one that the message lacks. */
    public boolean hasWholeMessage() {
        return partial == null;
    }

    /**
     * Returns whether the message matches.
     *
     * @throws EvaluationFailure if the program has no answer for it
     */
    public boolean accepts(int[] program) {
        return partial == null ? allHold(program, 0, program.length) : partial.accepts(program);
    }

    /** Like {@link #accepts}, for one program that many subscriptions run: all its residuals count as shared. */
    public boolean acceptsForMany(int[] program) {
        remembersAll = true;
        try {
            return accepts(program);
        } finally {
            remembersAll = false;
        }
    }

    /** Runs a program that is one residual, whose answer depends on the subscriber and so is never remembered. */
    public boolean acceptsAfresh(int[] program) {
        if (partial != null) {
            partial.requireKnown(operand(program, 0));
        }
        return evaluate(operand(program, 0));
    }

    /** Touches the residuals named by the last words of programs. Java has no other way to ask for a prefetch. */
    public void prefetch(int[] lastWords, int count) {
        for (int i = 0; i < count; i++) {
            int id = operand(lastWords[i]);
            int[] residual = operation(lastWords[i]) == RESIDUAL ? programs.findResidual(id) : null;
            touched += residual == null ? 0 : residual[residual.length - 1];
        }
    }

    /**
     * Works out a formula for the message or one of its items, unless that has been done. It is timed as a shared
     * residual is.
     *
     * @throws EvaluationFailure if there is no answer
     */
    void compute(int formula, Facts target, int item, int steps) {
        if (target.hasComputed(formula)) {
            return;
        }
        throwIfFailed(formula);
        stopwatch.start();
        try {
            evaluator.compute(formula, target, item, steps);
        } catch (EvaluationFailure failure) {
            throw remembered(formula, failure);
        } catch (Overflow e) {
            throw remembered(formula, EvaluationFailure.messageTooLarge());
        } catch (OutOfMemoryError e) {
            throw remembered(formula, EvaluationFailure.outOfHeap());
        } finally {
            stopwatch.stop();
        }
    }

    private boolean allHold(int[] code, int from, int to) {
        for (int at = from; at < to; at = next(code, at)) {
            if (!holds(code, at)) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(int[] code, int at) {
        return switch (operation(code, at)) {
            case TERM -> facts.has(operand(code, at));
            case RANGE -> inRange(code, at);
            case RESIDUAL -> isProved(operand(code, at));
            case ANY_TERM -> hasAnyTerm(code, at + 1, next(code, at));
            case ALL, PrefilterCode.PROOF -> allHold(code, at + 1, next(code, at));
            case ANY -> anyHolds(code, at + 1, next(code, at));
            case NOT -> !holds(code, at + 1);
            case PrefilterCode.ITEM -> allHold(code, at + PrefilterCode.DERIVED_PARTS, next(code, at));
            case PrefilterCode.COMPUTED -> {
                compute(PrefilterCode.source(code, at), facts, Tape.NONE, 0);
                yield allHold(code, at + PrefilterCode.DERIVED_PARTS, next(code, at));
            }
            default -> throw new IllegalStateException("no such instruction: " + code[at]);
        };
    }

    private boolean anyHolds(int[] code, int from, int to) {
        for (int at = from; at < to; at = next(code, at)) {
            if (holds(code, at)) {
                return true;
            }
        }
        return false;
    }

    private boolean inRange(int[] code, int at) {
        Numbers numbers = facts.numbers(operand(code, at));
        return sameNumber(code, at)
                ? numbers.anyBetween(low(code, at), high(code, at))
                : numbers.max() >= low(code, at) && numbers.min() <= high(code, at);
    }

    /** Walks whichever is shorter, the list or the message's terms, so that a long list costs no more than a short. */
    private boolean hasAnyTerm(int[] code, int from, int to) {
        if (to - from > facts.termCount() * 16) {
            for (int i = 0; i < facts.termCount(); i++) {
                if (Arrays.binarySearch(code, from, to, facts.term(i)) >= 0) {
                    return true;
                }
            }
            return false;
        }
        // Where it would stop is a coin toss, and a wrong guess costs more than the rest of a short list.
        int any = 0;
        for (int at = from; at < to; at++) {
            any |= facts.bit(code[at]);
        }
        return any != 0;
    }

    private boolean isProved(int residual) {
        if (!programs.isShared(residual) && !remembersAll) {
            return evaluate(residual);
        }
        if (residual >= answers.length) {
            answers = Arrays.copyOf(answers, residual + residual / 4 + 1);
        }
        if (answers[residual] >>> 1 != message) {
            answers[residual] = message << 1 | (evaluateOnce(residual) ? 1 : 0);
        } else {
            results.recall(residual);
        }
        return (answers[residual] & 1) != 0;
    }

    private boolean evaluateOnce(int residual) {
        throwIfFailed(residual);
        try {
            return evaluate(residual);
        } catch (EvaluationFailure failure) {
            throw remembered(residual, failure);
        }
    }

    private void throwIfFailed(int residual) {
        EvaluationFailure earlier = failures.isEmpty() ? null : failures.get(residual);
        if (earlier != null) {
            throw earlier;
        }
    }

    private EvaluationFailure remembered(int residual, EvaluationFailure failure) {
        // An objection is to one subscription, and others may share its residual.
        if (failure.failure().kind() != Failure.Kind.SKIPPED) {
            failures.put(residual, failure);
        }
        return failure;
    }

    private boolean evaluate(int residual) {
        stopwatch.start();
        boolean holds;
        try {
            holds = evaluator.evaluate(programs.residual(residual));
        } catch (OutOfMemoryError e) {
            throw EvaluationFailure.outOfHeap();
        } catch (StackOverflowError e) {
            throw EvaluationFailure.outOfStack();
        } finally {
            stopwatch.stop();
        }
        Result built = evaluator.takeResult();
        if (built != null) {
            results.add(residual, built);
        }
        return holds;
    }
}
