package dev.tamis.bench.section;

import dev.tamis.bench.contestant.Agreement;
import dev.tamis.bench.contestant.Contestant;
import dev.tamis.bench.contestant.Floor;
import dev.tamis.bench.contestant.Loop;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.contestant.Tamis;
import dev.tamis.bench.contestant.Twin;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.measure.Heap;
import dev.tamis.bench.measure.Timer;
import dev.tamis.bench.peer.Rival;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import dev.tamis.workloads.Spellings;
import dev.tamis.workloads.Twinned;
import dev.tamis.workloads.Workloads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tamis beside the floor, the loop and the peers; and its memory and allocation. */
final class Throughput implements Section {
    private static final Map<String, Map<Rival, Must>> MUSTS = Map.ofEntries(
            Map.entry("auction", Map.of(Rival.LOOP, Must.atLeast(80), Rival.FLOOR, Must.atMost(15))),
            Map.entry("auction-uniform", Map.of(Rival.LOOP, Must.atLeast(80), Rival.FLOOR, Must.atMost(15))),
            Map.entry("ranges", Map.of(Rival.LOOP, Must.atLeast(25))),
            Map.entry("ticker", Map.of(Rival.LOOP, Must.atLeast(400), Rival.FLOOR, Must.atMost(12))),
            Map.entry("alerts", Map.of(Rival.LUCENE, Must.atLeast(20))),
            Map.entry("fences", Map.of(Rival.JTS, Must.atLeast(2))),
            Map.entry("urls", Map.of(Rival.HYPERSCAN, Must.atLeast(1))),
            Map.entry("agents", Map.of(Rival.HYPERSCAN, Must.atLeast(0.5))),
            Map.entry("paths", Map.of(Rival.FLOOR, Must.atMost(2.5))),
            Map.entry("twigs", Map.of(Rival.FLOOR, Must.atMost(10))),
            Map.entry("transform", Map.of(Rival.SAXON, Must.atLeast(30))),
            Map.entry("targeting", Map.of(Rival.STATIC, Must.atLeast(0.25))),
            Map.entry("patterns", Map.of(Rival.RULER, Must.atLeast(2))));

    private static final Map<String, Must> MEMORY = Map.of(
            "auction", Must.atMost(100),
            "auction-uniform", Must.atMost(100),
            "ticker", Must.atMost(100),
            "ranges", Must.atMost(250),
            "paths", Must.atMost(250),
            "twigs", Must.atMost(400));

    private static final Map<String, Must> TWINS = Map.of("computed", Must.atMost(3), "items", Must.atMost(3));

    /** Slow to load, and far behind another peer on the same workload. They run when named. */
    private static final Map<String, Set<Rival>> ON_REQUEST = Map.of(
            "auction-uniform", Set.of(Rival.LUCENE, Rival.ARTEMIS),
            "ticker", Set.of(Rival.LUCENE, Rival.ARTEMIS),
            "paths", Set.of(Rival.SAXON));

    @Override
    public String name() {
        return "throughput";
    }

    @Override
    public List<String> workloads() {
        return Workloads.names();
    }

    @Override
    public List<String> choices() {
        return Stream.concat(
                        Stream.of("tamis", "unboxing", "twin"),
                        Arrays.stream(Rival.values()).map(Rival::key))
                .toList();
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        Input input = trial.input();
        List<Rival> rivals = Arrays.stream(Rival.values())
                .filter(rival -> trial.wants(
                        rival.key(),
                        !ON_REQUEST.getOrDefault(input.name(), Set.of()).contains(rival)))
                .filter(rival -> rival.takes(input))
                .toList();
        var rows = new ArrayList<Row>();
        rows.add(Row.of(
                        "memory for each subscription",
                        Figure.once((double) trial.loaded().bytes() / input.size(), " B"))
                .must(MEMORY.get(input.name())));
        if (rivals.contains(Rival.LOOP)) {
            trial.check(trial.tamis(), Loop.of(input));
        }
        Figure tamis = trial.rate();
        rows.add(Row.of("allocation for each message", allocation(trial)));
        rows.add(Row.of("throughput", tamis)
                .noting(String.format(
                        Locale.ROOT,
                        "%,d subscriptions; %,d messages of %,.0f bytes, with %s matches each",
                        input.size(),
                        input.messages().size(),
                        input.meanMessageBytes(),
                        Figure.digits(Sink.meanMatches(trial.tamis(), input.messages())))));
        // Only on request: a second consumer slows every later section in this JVM.
        if (trial.wants("unboxing", false)) {
            rows.add(Row.of(
                    "throughput, unboxing each key",
                    trial.timer().tamis(trial.tamis().unboxing(), input.messages())));
        }
        if (input.generator() instanceof Spellings spellings && trial.wants("twin", true)) {
            rows.addAll(Spelled.rows(trial, spellings));
        } else if (input.generator() instanceof Twinned twinned && trial.wants("twin", true)) {
            rows.add(againstTwin(trial, tamis, new Twin(input, twinned)).must(TWINS.get(input.name())));
        }
        for (Rival rival : rivals) {
            if (!rival.isAvailable()) {
                System.err.println("bench:   left out " + rival.title() + ", whose native library does not load here");
                continue;
            }
            System.err.println("bench:   " + rival.title());
            Row row = rival == Rival.FLOOR
                    ? Row.cost(
                            "time, against the floor",
                            tamis,
                            trial.timer().rival(new Floor(), input.messages()).figure())
                    : race(trial, tamis, rival);
            rows.add(row.must(MUSTS.getOrDefault(input.name(), Map.of()).get(rival)));
        }
        return rows;
    }

    private static Figure allocation(Trial trial) throws Exception {
        List<byte[]> messages = trial.input().messages();
        Tamis tamis = trial.tamis();
        var sink = new Sink();
        long before = Heap.allocated();
        messages.forEach(message -> tamis.match(message, sink));
        return Figure.once((double) (Heap.allocated() - before) / messages.size(), " B");
    }

    private static Row againstTwin(Trial trial, Figure tamis, Twin twin) throws Exception {
        Agreement agreement = trial.check(trial.tamis(), twin);
        Figure rate = trial.timer().tamis(twin.tamis(), twin.messages());
        return Row.cost(
                        "time, against its twin",
                        tamis,
                        new Figure(rate.value() / twin.messagesForOne(), rate.noise(), rate.unit()))
                .noting(twin.description() + "; " + agreement);
    }

    /** One rival is in memory at a time: together they would fill the heap, and slow each other's collections. */
    private static Row race(Trial trial, Figure tamis, Rival rival) throws Exception {
        Input input = trial.input();
        long heap = Heap.live();
        long start = System.nanoTime();
        try (Contestant contestant = rival.load(input)) {
            double seconds = (System.nanoTime() - start) / 1e9;
            double bytes = (double) (Heap.live() - heap)
                    / IntStream.range(0, input.size()).filter(contestant::holds).count();
            Agreement agreement = trial.check(trial.tamis(), contestant);
            Timer.Rate rate = trial.timer().rival(contestant, input.messages());
            String note = contestant.description() + "; loaded in " + Figure.digits(seconds) + " s, at "
                    + Figure.digits(bytes) + " B each; " + agreement
                    + (rate.fixedMessages().isPresent()
                            ? "; timed on " + rate.fixedMessages().getAsInt() + " messages"
                            : "");
            return Row.ratio("speed, against " + rival.title(), tamis, rate.figure())
                    .noting(note);
        }
    }
}
