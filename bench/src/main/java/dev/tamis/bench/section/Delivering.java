package dev.tamis.bench.section;

import dev.tamis.Matcher;
import dev.tamis.Message;
import dev.tamis.bench.broker.ArtemisWay;
import dev.tamis.bench.broker.Handover;
import dev.tamis.bench.broker.Rounds;
import dev.tamis.bench.broker.Rounds.Rates;
import dev.tamis.bench.contestant.FlatForm;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import dev.tamis.workloads.Auction;
import dev.tamis.workloads.Workload;
import dev.tamis.workloads.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The rows of the broker's section on getting matches out: to webhooks, to a group, and all the way beside Artemis. */
final class Delivering {
    static final List<String> CHOICES = List.of("slow-webhook", "batch", "webhooks", "group", "whole-way");

    private static final Duration WARM_UP = Duration.ofSeconds(20);
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final int SELECTIVE = 10_000;

    private Delivering() {}

    static List<Row> run(Trial trial, Auction auction) throws Exception {
        var rounds = new Rounds(trial.timer().lengthened(WARM_UP), trial.timer().lengthened(ROUND));
        var handover = new Handover(trial.input().messages(), rounds);
        var rows = new ArrayList<Row>();
        if (trial.wants("slow-webhook", true)) {
            rows.add(row(
                    "one webhook of 50 ms with concurrency 64, against what that allows", handover.slowWebhook(), 0.8));
        }
        if (trial.wants("batch", true)) {
            rows.add(row("one prompt webhook with batch 500, against storing such batches", handover.batches(), 0.5));
        }
        if (trial.wants("webhooks", true)) {
            rows.add(row("1,000 prompt webhooks, against a bare client", handover.manyWebhooks(), 0.5));
        }
        if (trial.wants("group", true)) {
            int[] matches = matches(trial.input());
            Rates rates = handover.group(auction.size(), auction::condition, number -> matches[number]);
            rows.add(row("a group's claims and acknowledgements, against storing their messages", rates, 0.5));
        }
        if (trial.wants("whole-way", true)) {
            rows.add(wholeWay(trial, rounds, auction.condition(0).hashCode()));
        }
        return rows;
    }

    /** Price alarms are selective, so neither broker spends its time on copies of one message. */
    private static Row wholeWay(Trial trial, Rounds rounds, long seed) throws Exception {
        int count = trial.scale().count(SELECTIVE);
        Workload ticker = Workloads.generate("ticker", seed, trial.scale());
        Input input = Input.generated("ticker", ticker).withSize(count);
        int[] matches = matches(input);
        Figure tamis =
                new Handover(input.messages(), rounds).wholeWay(count, ticker::condition, number -> matches[number]);
        Figure artemis = new ArtemisWay(FlatForm.of(input).orElseThrow(), input.messages(), number -> matches[number])
                .rate(count, rounds);
        return Row.ratio(
                        String.format(
                                Locale.ROOT,
                                "publisher to acknowledging consumers, %,d alarms, against Artemis",
                                count),
                        tamis,
                        artemis)
                .must(Must.atLeast(10))
                .noting(Figure.digits(Arrays.stream(matches).average().orElseThrow()) + " matches for each message");
    }

    private static Row row(String measure, Rates rates, double least) {
        return Row.ratio(measure, rates.measured(), rates.against()).must(Must.atLeast(least));
    }

    private static int[] matches(Input input) {
        Matcher<Integer> matcher = new Tamis(input).matcher();
        return input.messages().stream()
                .mapToInt(message -> matcher.match(Message.of(message)).size())
                .toArray();
    }
}
