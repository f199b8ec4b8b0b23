package dev.tamis.cli;

import dev.tamis.cli.shell.Source;
import dev.tamis.engine.explain.Explainer;
import dev.tamis.engine.explain.ExplanationJson;
import dev.tamis.engine.explain.ExplanationText;
import dev.tamis.engine.explain.FullExplanation;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.read.Payload;
import dev.tamis.engine.read.PlainJson;
import dev.tamis.engine.variables.Context;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Explains a message to each subscription, and words the answers. Thread-safe. */
record ExplanationPrinter(
        Explainer explainer, Map<String, Subject> subscriptions, MatchOptions options, boolean asJson) {

    /** A subscription, with its subscriber's scope and context. */
    record Subject(Definition definition, @Nullable Definition scope, Context context) {}

    void answer(Task.Match match, Answers answers) {
        Payload message = options.payload(match);
        Instant now = Instant.now();
        String source = match.source().name().equals(Source.STANDARD_INPUT)
                ? "standard input"
                : match.source().name();
        subscriptions.forEach((name, subject) -> {
            Definition scope = subject.scope();
            Definition decisive =
                    scope == null || explainer.matches(scope, message, now) ? subject.definition() : scope;
            FullExplanation explanation = explainer.explain(
                    decisive,
                    scope == null ? message : explainer.confined(scope, message, now),
                    now,
                    subject.context());
            // A subscription that is named by its text gets no heading of its own: the first test repeats it.
            String heading = name.equals(subject.definition().text()) ? "" : name;
            answers.print(
                            asJson
                                    ? json(match, name, explanation)
                                    : ExplanationText.of(explanation, heading, source + ", message " + match.n()))
                    .print('\n');
        });
        answers.tally().messages++;
    }

    private static String json(Task.Match match, String name, FullExplanation explanation) {
        return PlainJson.object(json -> {
            json.writeStringField("source", match.source().name());
            json.writeNumberField("n", match.n());
            json.writeStringField("subscription", name);
            ExplanationJson.writeMembers(json, explanation);
        });
    }
}
