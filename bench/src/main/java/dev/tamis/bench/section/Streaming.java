package dev.tamis.bench.section;

import dev.tamis.bench.contestant.Floor;
import dev.tamis.bench.contestant.Sink;
import dev.tamis.bench.input.Input;
import dev.tamis.bench.measure.Figure;
import dev.tamis.bench.report.Must;
import dev.tamis.bench.report.Row;
import dev.tamis.engine.language.ConditionLimits;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.toolkit.extract.Extraction;
import dev.tamis.toolkit.project.Projection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Extraction and projection of one large document in memory, each timed in turns with the floor. */
final class Streaming implements Section {
    /** In XMark's names, from printing almost nothing to printing half of the document. */
    private static final List<String> EXTRACTIONS = List.of(
            "/site/people/person[@id = 'person0']/name/text()",
            "//open_auction/bidder[last()]/increase",
            "//person[profile/age > 40]/name",
            "//item[.//keyword[contains(., 'be')]]//mail",
            "//item[quantity = '2']",
            "//item");

    private static final double SMALL_PERCENT = 5;
    private static final Duration WARM_UP = Duration.ofSeconds(6);
    private static final int ROUNDS = 15;

    private interface Pass {
        void over(InputStream document, OutputStream out) throws Exception;
    }

    private record Race(Pass pass, BiFunction<Figure, Figure, Row> row) {}

    @Override
    public String name() {
        return "streaming";
    }

    @Override
    public List<String> workloads() {
        return List.of("marketplace");
    }

    @Override
    public List<Row> run(Trial trial) throws Exception {
        Input input = trial.input();
        byte[] document = input.messages().get(0);
        List<Row> rows = new ArrayList<>();
        List<Race> races = new ArrayList<>();
        for (String xpath : EXTRACTIONS) {
            races.add(extraction(xpath, document));
        }
        for (int i = 0; i < input.size(); i++) {
            races.add(projection(i + 1, input.definition(i), document));
        }
        var parser = new Floor();
        Pass parse = (in, out) -> parser.match(document, new Sink());
        long warm = System.nanoTime() + trial.timer().lengthened(WARM_UP).toNanos();
        while (System.nanoTime() < warm) {
            for (Race race : races) {
                speed(race.pass(), document);
                speed(parse, document);
            }
        }
        trial.timer().profiler().resume();
        for (Race race : races) {
            double[] tamis = new double[ROUNDS];
            double[] floor = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                tamis[round] = speed(race.pass(), document);
                floor[round] = speed(parse, document);
            }
            rows.add(race.row().apply(Figure.of(tamis, " MB/s"), Figure.of(floor, " MB/s")));
        }
        trial.timer().profiler().pause();
        return rows;
    }

    private static Race extraction(String xpath, byte[] document) throws Exception {
        var extraction = new Extraction(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
        extraction.add(Definition.of(Language.XPATH, xpath));
        Pass pass = (in, out) -> extraction.run(in, null, Integer.MAX_VALUE, out);
        String note = "prints " + Figure.digits(100.0 * output(pass, document).length / document.length) + "%";
        return new Race(
                pass,
                (tamis, floor) -> Row.cost("extract `" + xpath + "`, time against the floor", tamis, floor)
                        .must(Must.atMost(1.5))
                        .noting(note));
    }

    private static Race projection(int number, Definition query, byte[] document) throws Exception {
        var projection = new Projection(ConditionLimits.DEFAULT, ReadLimits.DEFAULT);
        if (query.language() == Language.XPATH) {
            projection.addSelection(query);
        } else {
            projection.addSubscription("query " + number, query);
        }
        Pass trusted = (in, out) -> projection.writeTrusted(in, out, notice -> {});
        byte[] projected = output(projection::write, document);
        if (!Arrays.equals(projected, output(trusted, document))) {
            throw new IllegalStateException("trusting the document changes its projection for query " + number);
        }
        double percent = 100.0 * projected.length / document.length;
        String note = String.format(Locale.ROOT, "keeps %,d bytes, %.2f%%", projected.length, percent);
        return new Race(
                trusted,
                (tamis, floor) -> Row.ratio(
                                "project --trusted, query " + number + ", speed against the floor", tamis, floor)
                        .must(percent < SMALL_PERCENT ? Must.atLeast(2) : null)
                        .noting(note));
    }

    private static byte[] output(Pass pass, byte[] document) throws Exception {
        var out = new ByteArrayOutputStream();
        pass.over(new ByteArrayInputStream(document), out);
        return out.toByteArray();
    }

    /** Returns megabytes a second. */
    private static double speed(Pass pass, byte[] document) throws Exception {
        long start = System.nanoTime();
        pass.over(new ByteArrayInputStream(document), OutputStream.nullOutputStream());
        return 1e3 * document.length / (System.nanoTime() - start);
    }
}
