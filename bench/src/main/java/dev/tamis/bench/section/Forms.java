package dev.tamis.bench.section;

import dev.tamis.Matcher;
import dev.tamis.Matches;
import dev.tamis.Message;
import dev.tamis.bench.form.Form;
import dev.tamis.bench.form.Form.Constants;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Stopwatch;
import dev.tamis.bench.report.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Looks for cliffs. Ten times the subscriptions of a form bring no more matches, so they should take no more time.
 * A form that is checked subscription by subscription takes ten times as long.
 */
final class Forms implements Section {
    private static final int MANY = 100_000;
    private static final int TURNS = 3;
    private static final int LESSONS = 1_000;
    private static final Duration LONGEST_LEARNING = Duration.ofSeconds(3);
    private static final Duration WARM_UP = Duration.ofMillis(100);
    private static final Duration TURN = Duration.ofMillis(20);

    @Override
    public String name() {
        return "forms";
    }

    @Override
    public List<String> workloads() {
        return List.of("forms");
    }

    @Override
    public List<String> choices() {
        return Form.groups();
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        var rows = new ArrayList<Row>();
        for (Form form : Form.all()) {
            if (trial.wants(form.group(), true)) {
                List<Row> found = growth(trial, form);
                System.err.println("bench:   "
                        + found.stream()
                                .map(row -> Figure.digits(row.result().value()) + "×")
                                .toList() + " " + form.title());
                rows.addAll(found);
            }
        }
        return rows;
    }

    private static List<Row> growth(Trial trial, Form form) throws Exception {
        int many = trial.scale().count(MANY);
        List<byte[]> messages = form.orders().small();
        List<Set<Integer>> due = answers(form, form.matcher(Constants.LITERALS, 1_000), messages);
        var rows = new ArrayList<Row>();
        for (Constants constants : form.ways()) {
            List<Matcher<Integer>> matchers =
                    List.of(form.matcher(constants, many / 10), form.matcher(constants, many));
            var watches = new ArrayList<Stopwatch>();
            for (Matcher<Integer> matcher : matchers) {
                if (!answers(form, matcher, messages).equals(due)) {
                    throw new IOException(form.title() + " has other matches with " + constants + ", or among more");
                }
                teach(matcher, messages);
                watches.add(new Stopwatch(messages, message -> matcher.match(Message.of(message))));
            }
            List<Figure> rates = Stopwatch.inTurns(
                    watches,
                    trial.timer().lengthened(WARM_UP),
                    TURNS,
                    trial.timer().lengthened(TURN));
            rows.add(Row.cost(
                            form.title() + ", " + constants.name().toLowerCase(Locale.ROOT), rates.get(1), rates.get(0))
                    .in(Row.WORST_FIRST + "time with ten times the subscriptions"));
        }
        return rows;
    }

    /** A matcher learns its anchors by the message, so a warm-up by the clock alone would teach the larger one less. */
    private static void teach(Matcher<Integer> matcher, List<byte[]> messages) {
        long start = System.nanoTime();
        for (int i = 0; i < LESSONS && System.nanoTime() - start < LONGEST_LEARNING.toNanos(); i++) {
            matcher.match(Message.of(messages.get(i % messages.size())));
        }
    }

    private static List<Set<Integer>> answers(Form form, Matcher<Integer> matcher, List<byte[]> messages)
            throws IOException {
        var answers = new ArrayList<Set<Integer>>();
        for (byte[] message : messages) {
            Matches<Integer> matches = matcher.match(Message.of(message));
            if (!matches.errors().isEmpty()) {
                throw new IOException(form.title() + " failed: "
                        + matches.errors().values().iterator().next());
            }
            answers.add(matches.toSet());
        }
        return answers;
    }
}
