package dev.tamis.bench.section;

import dev.tamis.bench.contestant.TunedEngine;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.input.LargerMessages;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.WarmUp;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import dev.tamis.engine.Tuning;
import java.util.ArrayList;
import java.util.List;

/** Each mechanism switched off in turn, on the workloads where it should earn its lines. */
final class Mechanisms implements Section {
    private static final String TABLE = "Each mechanism on, against off";

    private record Mechanism(String key, String title, Tuning without, List<String> workloads) {
        Mechanism(String key, String title, Tuning.Mechanism switchedOff, String... workloads) {
            this(key, title, Tuning.DEFAULT.without(switchedOff), List.of(workloads));
        }
    }

    private static final Mechanism LOOKAHEAD = new Mechanism(
            "lookahead", "lookahead, in subscriptions loaded", Tuning.Mechanism.LOOKAHEAD, "ticker", "alerts");

    private static final List<Mechanism> ALL = List.of(
            LOOKAHEAD,
            new Mechanism("dfa", "lazy DFA", Tuning.DEFAULT.withAutomatonBytes(0), List.of("paths", "twigs")),
            new Mechanism(
                    "anchors",
                    "learned anchors",
                    Tuning.DEFAULT.withSampling(0),
                    List.of("monitors", "alerts", "twigs")),
            new Mechanism("clusters", "clusters", Tuning.DEFAULT.withClusters(false), List.of("auction", "ticker")),
            new Mechanism("bitmaps", "bitmaps over lists", Tuning.Mechanism.BITMAPS, "targeting"),
            new Mechanism("lists", "short lists", Tuning.Mechanism.SHORT_LISTS, "alerts", "urls", "twigs"),
            new Mechanism("formulas", "ranges on formulas", Tuning.Mechanism.FORMULAS, "computed"),
            new Mechanism("items", "items as messages", Tuning.Mechanism.ITEMS, "items"),
            new Mechanism("sharing", "only shared formulas", Tuning.Mechanism.SHARED_ONLY, "computed-apart"),
            new Mechanism("substrings", "filter of substrings", Tuning.Mechanism.SUBSTRING_FILTER, "urls", "agents"),
            new Mechanism("regex-dfa", "lazy DFA for regexes", Tuning.Mechanism.REGEX_DFA, "agents"),
            new Mechanism("cells", "areas in cells", Tuning.Mechanism.AREA_CELLS, "fences"),
            new Mechanism("phrases", "index of phrases", Tuning.Mechanism.PHRASES, "alerts"),
            new Mechanism("path-bitmaps", "paths as bitmaps", Tuning.Mechanism.PATH_BITMAPS, "paths"),
            new Mechanism("trails", "trails as guards", Tuning.Mechanism.TRAILS, "twigs"),
            new Mechanism("climber", "climbing from values", Tuning.Mechanism.CLIMBING, "twigs"),
            new Mechanism("clues", "clues for climbing", Tuning.Mechanism.CLUES, "twigs"),
            new Mechanism(
                    "xpush",
                    "XPush",
                    Tuning.DEFAULT.withXPush(Tuning.XPush.NEVER, Tuning.DEFAULT.xpushBytes()),
                    List.of("shapes")));

    @Override
    public String name() {
        return "mechanisms";
    }

    @Override
    public List<String> workloads() {
        return ALL.stream()
                .flatMap(mechanism -> mechanism.workloads().stream())
                .distinct()
                .toList();
    }

    @Override
    public List<String> choices() {
        return ALL.stream().map(Mechanism::key).toList();
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        Input input = trial.input();
        List<Mechanism> chosen = ALL.stream()
                .filter(mechanism -> trial.wants(
                        mechanism.key(),
                        mechanism.workloads().contains(input.name())
                                || !workloads().contains(input.name())))
                .toList();
        if (chosen.isEmpty()) {
            return List.of();
        }
        trial.discard();
        var whole = new TunedEngine(input, Tuning.DEFAULT);
        trial.timer().warm(whole, input.messages());
        Figure on = trial.timer().tamis(whole, input.messages());
        System.err.println("bench:   " + whole.description());
        var rows = new ArrayList<Row>();
        for (Mechanism mechanism : chosen) {
            if (mechanism.equals(LOOKAHEAD)) {
                rows.add(BulkLoads.race(mechanism.title(), input, mechanism.without())
                        .in(TABLE));
                continue;
            }
            var handicapped = new TunedEngine(input, mechanism.without());
            trial.check(whole, handicapped);
            Figure off = trial.timer().tamis(handicapped, input.messages(), WarmUp.HANDICAPPED, 1);
            rows.add(Row.ratio(mechanism.title(), on, off).in(TABLE));
            if (mechanism.key().equals("phrases")) {
                List<byte[]> larger = LargerMessages.of(input.messages());
                rows.add(Row.ratio(
                                mechanism.title() + ", on messages of ten times the size",
                                trial.timer().tamis(whole, larger, WarmUp.HANDICAPPED, 1),
                                trial.timer().tamis(handicapped, larger, WarmUp.HANDICAPPED, 1))
                        .in(TABLE));
            }
            if (mechanism.key().equals("xpush") && input.name().equals("shapes")) {
                rows.add(Row.ratio("speed, against the core without XPush", on, off)
                        .must(Must.atLeast(10)));
            }
        }
        return rows;
    }
}
