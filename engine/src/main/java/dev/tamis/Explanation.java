package dev.tamis;

import dev.tamis.engine.explain.Cause;
import dev.tamis.engine.explain.ExplanationText;
import dev.tamis.engine.explain.FullExplanation;
import java.util.List;

/** Why one message does or does not match one subscription. It is immutable, and its wording may change. */
public final class Explanation {
    private final FullExplanation report;

    Explanation(FullExplanation report) {
        this.report = report;
    }

    /** Returns whether the message matches. */
    public boolean matches() {
        return report.matches();
    }

    /** Returns the likely causes of a miss, such as a misspelt name, in a sentence or two each. A match has none. */
    public List<String> causes() {
        return report.causes().stream().map(Cause::detail).toList();
    }

    /** Returns the lines that {@code tamis explain} prints: each test, what it saw, the causes, and how it is indexed. */
    @Override
    public String toString() {
        return ExplanationText.of(report, "", "the message");
    }
}
