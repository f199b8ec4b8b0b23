package dev.tamis.engine.saxon;

import dev.tamis.engine.condition.EvaluationFailure;
import dev.tamis.engine.language.ConditionLimits.Budget;
import net.sf.saxon.om.StructuredQName;
import net.sf.saxon.trans.XPathException;

/** Puts Saxon's errors into one bounded line, without advice on settings that subscribers do not have. */
final class Errors {
    /** Saxon quotes values in full, and {@code error()} says whatever the subscriber likes. */
    private static final int LONGEST = 500;

    private Errors() {}

    /** Goes by where the error was made, since a query can give {@code error()} any code and text. */
    static EvaluationFailure failure(XPathException error) {
        boolean raised = error instanceof net.sf.saxon.functions.Error.UserDefinedXPathException;
        if (!raised && String.valueOf(error.getMessage()).startsWith("Regex backtracking limit")) {
            return EvaluationFailure.overBudget("backtracking in a regular expression");
        } else if (!raised && error.hasErrorCode("SXLM0001")) {
            return EvaluationFailure.outOfStack();
        }
        return EvaluationFailure.error(inWords(error));
    }

    static String describe(XPathException error) {
        return failure(error).failure().cause();
    }

    private static String inWords(XPathException error) {
        String cause = String.valueOf(error.getMessage())
                .replace(" before ...", "")
                .replace(". External function calls have been disabled", "");
        StructuredQName code = error.getErrorCodeQName();
        return oneLine(cause) + (code == null ? "" : " (" + oneLine(code.getLocalPart()) + ")");
    }

    static String oneLine(String text) {
        String head = text.length() <= LONGEST ? text : text.substring(0, text.offsetByCodePoints(LONGEST, -1)) + "...";
        return head.replaceAll("\\s+", " ").strip();
    }

    /** Does the work within the budget. Any error is thrown as an {@link EvaluationFailure}. */
    static <T> T evaluating(Budget budget, Meter.Work<T> work) {
        try {
            return Meter.run(budget, work);
        } catch (XPathException e) {
            throw failure(e);
        }
    }
}
