package dev.tamis.cli;

import dev.tamis.cli.shell.Screen;
import dev.tamis.engine.Figures;
import java.util.Locale;
import java.util.stream.Collectors;

/** What {@code --count} and {@code --stats} say at the end of a run. */
final class RunSummary {
    private RunSummary() {}

    static void printCount(Tally tally, Screen screen) {
        new Answers()
                .print("{\"messages\":" + tally.messages + ",\"matched\":" + tally.matched + ",\"matches\":"
                        + tally.matches + "}\n")
                .show(screen);
        screen.flush();
    }

    static String statistics(Figures figures, long loadNanos, Tally tally, long matchNanos) {
        double seconds = matchNanos / 1e9;
        return String.format(
                Locale.ROOT,
                """
                loading:  %,d subscriptions in %.3f s
                matching: %,d messages in %.3f s (%,.0f messages/s, %.1f MB/s)
                found:    %,d matches in %,d messages; %,d unreadable
                index:    %s""",
                figures.subscriptions(),
                loadNanos / 1e9,
                tally.messages,
                seconds,
                tally.messages / seconds,
                tally.bytes / 1e6 / seconds,
                tally.matches,
                tally.matched,
                tally.unreadable,
                figures.asMap().entrySet().stream()
                        .map(figure -> figure.getKey() + " " + figure.getValue())
                        .collect(Collectors.joining(", ")));
    }
}
