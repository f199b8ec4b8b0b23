package dev.tamis.cli;

import dev.tamis.engine.Engine;
import dev.tamis.engine.Outcome;
import dev.tamis.engine.condition.Result;
import java.util.Map;
import java.util.regex.Pattern;

/** Matches a message and words its answer. Thread-safe. */
record Answerer(Engine<Name> engine, MatchOptions options, Style style, boolean all) {
    /** Output is UTF-8, whatever the message declared. */
    private static final Pattern ENCODING = Pattern.compile("\\A(<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"'])[^\"']*");

    /** What is printed for a message. */
    enum Style {
        MATCHES,
        MESSAGE,
        NOTHING
    }

    void answer(Task.Match match, Answers answers) {
        Outcome<Name> outcome = engine.match(options.payload(match));
        Tally tally = answers.tally();
        tally.messages++;
        tally.matched += Math.min(outcome.size(), 1);
        tally.matches += outcome.size();
        tally.bytes += match.piece().bytes().length;
        boolean wanted = all || outcome.size() > 0;
        if (style == Style.MATCHES) {
            if (wanted || !outcome.errors().isEmpty()) {
                printMatches(match, outcome, answers);
            }
            return;
        }
        if (style == Style.MESSAGE && wanted) {
            answers.print(ENCODING.matcher(match.piece().text().stripTrailing()).replaceFirst("$1UTF-8"))
                    .print('\n');
        }
        outcome.errors()
                .forEach((name, error) -> answers.tell(
                        match.source().name() + ": message " + match.n() + ": subscription " + name + ": " + error));
    }

    private static void printMatches(Task.Match match, Outcome<Name> outcome, Answers line) {
        line.print("{\"source\":").print(match.sourceName().json()).print(",\"n\":" + match.n());
        if (match.key() != null) {
            line.print(",\"key\":").print(Name.quoted(match.key()));
        }
        line.print(",\"matches\":[");
        for (int i = 0; i < outcome.size(); i++) {
            (i == 0 ? line : line.print(',')).print(outcome.key(i).json());
        }
        line.print(']');
        if (!outcome.results().isEmpty()) {
            String separator = ",\"results\":{";
            for (Map.Entry<Name, Result> result : outcome.results().entrySet()) {
                line.print(separator)
                        .print(result.getKey().json())
                        .print(':')
                        .print(result.getValue().json());
                separator = ",";
            }
            line.print('}');
        }
        if (!outcome.errors().isEmpty()) {
            String separator = ",\"errors\":{";
            for (Map.Entry<Name, String> error : outcome.errors().entrySet()) {
                line.print(separator).print(error.getKey().json()).print(':').print(Name.quoted(error.getValue()));
                separator = ",";
            }
            line.print('}');
        }
        line.print('}').print('\n');
    }
}
