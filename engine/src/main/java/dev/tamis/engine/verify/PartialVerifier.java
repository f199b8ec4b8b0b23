package dev.tamis.engine.verify;

import static dev.tamis.engine.program.PrefilterCode.ALL;
import static dev.tamis.engine.program.PrefilterCode.ANY;
import static dev.tamis.engine.program.PrefilterCode.ANY_TERM;
import static dev.tamis.engine.program.PrefilterCode.NOT;
import static dev.tamis.engine.program.PrefilterCode.RESIDUAL;
import static dev.tamis.engine.program.PrefilterCode.TERM;
import static dev.tamis.engine.program.PrefilterCode.next;
import static dev.tamis.engine.program.PrefilterCode.operand;
import static dev.tamis.engine.program.PrefilterCode.operation;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.paths.Shedding;
import dev.tamis.engine.program.PrefilterCode;
import dev.tamis.engine.program.Programs;
import dev.tamis.engine.program.ResidualCode;
import dev.tamis.engine.terms.Facts;

/**
 * Runs programs on a message of which some paths were {@linkplain Shedding shed}, in three-valued logic. A program fails
 * only if its answer hangs on such a path: {@code kind = 'art' AND count(v) = 7} is false where the kind is another.
 */
final class PartialVerifier {
    /** The tests of a program that are not made of others. */
    interface Tests {
        boolean holds(int[] code, int at);
    }

    private enum Truth {
        FALSE,
        UNKNOWN,
        TRUE
    }

    private final Programs programs;
    private final Facts facts;
    private final Shedding shedding;
    private final Tests tests;

    PartialVerifier(Programs programs, Facts facts, Shedding shedding, Tests tests) {
        this.programs = programs;
        this.facts = facts;
        this.shedding = shedding;
        this.tests = tests;
    }

    boolean accepts(int[] program) {
        Truth truth = join(program, 0, program.length, Truth.FALSE);
        if (truth == Truth.UNKNOWN) {
            throw EvaluationFailure.messageTooLarge();
        }
        return truth == Truth.TRUE;
    }

    void requireKnown(int residual) {
        if (!programs.isKnown(RESIDUAL, residual, shedding)) {
            throw EvaluationFailure.messageTooLarge();
        }
    }

    private Truth truth(int[] code, int at) {
        return switch (operation(code, at)) {
            case ALL, PrefilterCode.PROOF -> join(code, at + 1, next(code, at), Truth.FALSE);
            case ANY -> join(code, at + 1, next(code, at), Truth.TRUE);
            case NOT -> opposite(truth(code, at + 1));
            case PrefilterCode.ITEM -> join(code, at + PrefilterCode.DERIVED_PARTS, next(code, at), Truth.FALSE);
            case PrefilterCode.COMPUTED -> computed(code, at);
            case ANY_TERM -> anyTerm(code, at + 1, next(code, at));
            default ->
                !programs.isKnown(operation(code, at), operand(code, at), shedding)
                        ? Truth.UNKNOWN
                        : tests.holds(code, at) ? Truth.TRUE : Truth.FALSE;
        };
    }

    private Truth computed(int[] code, int at) {
        if (programs.isKnown(RESIDUAL, PrefilterCode.source(code, at), shedding)) {
            return tests.holds(code, at) ? Truth.TRUE : Truth.FALSE;
        }
        for (int trigger : PrefilterCode.triggers(code, at)) {
            if (!facts.has(trigger) && programs.isKnown(TERM, trigger, shedding)) {
                return Truth.FALSE;
            }
        }
        return Truth.UNKNOWN;
    }

    /** A scope comes first, so an error after an unknown part is not passed on: it could tell of the message. */
    private Truth join(int[] code, int from, int to, Truth decisive) {
        Truth truth = opposite(decisive);
        for (int at = from; at < to && truth != decisive; at = next(code, at)) {
            if (truth == Truth.UNKNOWN && isDelegated(code, at)) {
                continue;
            }
            try {
                Truth part = truth(code, at);
                truth = part == opposite(decisive) ? truth : part;
            } catch (EvaluationFailure e) {
                throw truth == Truth.UNKNOWN ? EvaluationFailure.messageTooLarge() : e;
            }
        }
        return truth;
    }

    /** A delegated condition relies on the parts before it, if only for the format of the message. */
    private boolean isDelegated(int[] code, int at) {
        return operation(code, at) == RESIDUAL
                && ResidualCode.operation(programs.residual(operand(code, at)), 0) == ResidualCode.DELEGATED;
    }

    private Truth anyTerm(int[] code, int from, int to) {
        Truth truth = Truth.FALSE;
        for (int at = from; at < to && truth != Truth.TRUE; at++) {
            if (!programs.isKnown(TERM, code[at], shedding)) {
                truth = Truth.UNKNOWN;
            } else if (facts.has(code[at])) {
                truth = Truth.TRUE;
            }
        }
        return truth;
    }

    private static Truth opposite(Truth truth) {
        return truth == Truth.UNKNOWN ? truth : truth == Truth.TRUE ? Truth.FALSE : Truth.TRUE;
    }
}
