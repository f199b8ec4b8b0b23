package dev.tamis.engine.explain;

import java.util.Locale;

/** Lays an explanation out for a terminal. */
public final class ExplanationText {
    private static final String INDENT = "  ";
    private static final int VERDICT_WIDTH = 5;

    private final StringBuilder text = new StringBuilder();

    private ExplanationText() {}

    /** Returns the lines, each ended, under a heading that names the subscription and the message. */
    public static String of(FullExplanation explanation, String subscription, String message) {
        ExplanationText page = new ExplanationText();
        page.line(
                "",
                (explanation.matches() ? "MATCH" : "NO MATCH") + ": "
                        + (subscription.isEmpty() ? "" : Wording.test(subscription) + " on ") + message);
        explanation.tests().forEach(test -> page.add(test, INDENT));
        if (!explanation.causes().isEmpty()) {
            page.line(INDENT, explanation.causes().size() == 1 ? "Likely cause:" : "Likely causes:");
            explanation.causes().forEach(cause -> page.line(INDENT + INDENT, "- " + cause.detail()));
        }
        page.line(INDENT, evaluator(explanation.execution()));
        page.line(INDENT, index(explanation.execution()));
        return page.text.toString();
    }

    private void add(Finding finding, String indent) {
        String verdict = switch (finding.verdict()) {
            case PASSED -> "yes  ";
            case FAILED -> "no   ";
            case ERROR -> "err  ";
            case UNKNOWN -> "?    ";
        };
        line(indent, verdict + finding.test());
        String within = indent + " ".repeat(VERDICT_WIDTH);
        finding.saw().forEach(seen -> line(within + INDENT, seen.at() + " is " + seen.spelled()));
        if (finding.unshown() > 0) {
            line(within + INDENT, "and " + Wording.count(finding.unshown(), "more value"));
        }
        finding.notes().forEach(note -> line(within + INDENT, note));
        finding.parts().forEach(part -> add(part, within));
    }

    private static String evaluator(Execution execution) {
        return switch (execution.evaluator()) {
            case NATIVE -> "Runs natively.";
            case NATIVE_WITH_FALLBACK -> "Runs natively, and in Saxon where a message may give it an error.";
            case SAXON ->
                execution.prefilter().isEmpty()
                        ? "Runs in Saxon, with no prefilter."
                        : "Runs in Saxon, on messages where " + execution.prefilter() + ".";
        };
    }

    private static String index(Execution execution) {
        if (!execution.indexed()) {
            return "Not indexed: it is checked against every message that has its paths.";
        }
        return execution.anchors().isEmpty()
                ? "As things stand it can match no message, and is never checked."
                : "Indexed on: " + String.join("; or ", execution.anchors()) + ".";
    }

    /** Escapes what a terminal would obey or hide, since a message's text is a stranger's. */
    private void line(String indent, String content) {
        text.append(indent);
        content.codePoints().forEach(c -> {
            int type = Character.getType(c);
            if (c == '\n' || c == '\t' || c == '\r') {
                text.append(c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r");
            } else if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || (c != ' ' && Character.isSpaceChar(c))) {
                text.append(String.format(Locale.ROOT, "\\u%04X", c));
            } else {
                text.appendCodePoint(c);
            }
        });
        text.append('\n');
    }
}
