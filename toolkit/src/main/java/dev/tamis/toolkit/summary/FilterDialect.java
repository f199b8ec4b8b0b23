package dev.tamis.toolkit.summary;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.Step;
import dev.tamis.engine.condition.TextForm;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.language.Definition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.regex.RegexLists;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.value.IpAddresses;
import dev.tamis.engine.value.Texts;
import dev.tamis.engine.words.Stemmer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes boxes over a message's body and headers as filters. */
enum FilterDialect implements SummaryDialect {
    INSTANCE;

    private static final Pattern PLAIN_NAME = Pattern.compile(
            "(?i)@?(?!(and|or|not|in|is|between|i?like|matches|contains|exists|any|all|true|false|null|this)$)[a-z_]\\w*");

    /** The years 1000 and 9000, in milliseconds. A bound beyond them cannot be written as a time. */
    private static final double EARLIEST = -30_610_224_000_000.0;

    private static final double LATEST = 221_845_392_000_000.0;

    /** Fewer texts are as short after {@code IN}. */
    private static final int MIN_IN_REGEX = 6;

    /** RE2/J recurses over the alternatives. */
    private static final int MAX_IN_REGEX = 500;

    @Override
    public Language language() {
        return Language.FILTER;
    }

    @Override
    public @Nullable Path widen(Path path) {
        boolean named = path.steps().stream()
                .allMatch(step -> step.axis() == Step.Axis.CHILD
                        && step.kind() != NodeKind.TOPIC
                        && (step.name() == null
                                || step.kind() == NodeKind.JSON
                                || (!step.name().isEmpty() && SummaryDialect.isPrintable(step.name()))));
        return named
                        && (path.origin() == PathOrigin.BODY
                                || path.origin() == PathOrigin.ENVELOPE
                                || path.isOfPrevious())
                ? path
                : null;
    }

    @Override
    public boolean canSay(Atom atom) {
        TermExtractor extractor = atom.field().extractor();
        if (atom.values() instanceof Intervals intervals) {
            return extractor instanceof TermExtractor.Quantity quantity
                    && (quantity.reading() == NumberReading.DECIMAL || areTimes(intervals));
        } else if (extractor instanceof TermExtractor.Text text && text.reading() instanceof TextReading reading) {
            return isCaseless(reading)
                    ? SummaryDialect.texts(atom).stream()
                            .allMatch(each -> Texts.caseless(each).equals(each))
                    : reading == TextReading.TEXT
                            || reading == TextReading.LOWER
                            || reading == TextReading.UPPER
                            || reading == TextReading.PROSE
                            || reading == TextReading.IP;
        }
        return extractor instanceof TermExtractor.Words words
                && SummaryDialect.texts(atom).stream()
                        .allMatch(word -> Phrase.of(word, words.form(), words.prefixes())
                                .words()
                                .equals(word));
    }

    @Override
    public String write(Box box) {
        StringJoiner all = new StringJoiner(" AND ").setEmptyValue("TRUE");
        for (Atom atom : box.atoms()) {
            List<String> tests = tests(atom);
            String any = String.join(" OR ", tests);
            all.add(tests.size() > 1 && box.atoms().size() > 1 ? "(" + any + ")" : any);
        }
        return all.toString();
    }

    @Override
    public Definition anyOf(List<String> boxes) {
        return Definition.of(Language.FILTER, String.join(" OR ", boxes));
    }

    private static List<String> tests(Atom atom) {
        String path = write(atom.field().path());
        if (SummaryDialect.asksOnlyPresence(atom)) {
            return List.of(atom.field().path().steps().isEmpty() ? "TRUE" : "EXISTS " + path);
        } else if (atom.values() instanceof Intervals intervals) {
            boolean times = atom.field().extractor().equals(new TermExtractor.Quantity(NumberReading.TIME));
            return ranges(path, intervals, times ? FilterDialect::time : SummaryDialect::number);
        } else if (atom.field().extractor() instanceof TermExtractor.Text extractor) {
            return texts(path, extractor, SummaryDialect.texts(atom));
        }
        return SummaryDialect.texts(atom).stream()
                .map(word ->
                        contains(path, (TermExtractor.Words) atom.field().extractor(), SummaryDialect.quoted(word)))
                .toList();
    }

    private static String contains(String path, TermExtractor.Words extractor, String word) {
        Stemmer stemmer = extractor.form().stemmer();
        String sought = stemmer != null
                ? "stem(" + word + ",'" + stemmer.code() + "')"
                : extractor.prefixes() ? "prefix(" + word + ")" : word;
        return (extractor.form().prose() ? "prose(" + path + ")" : path) + " CONTAINS " + sought;
    }

    private static List<String> texts(String path, TermExtractor.Text extractor, List<String> texts) {
        if (extractor.reading() == TextReading.IP) {
            return List.of(texts.stream()
                    .map(prefix -> SummaryDialect.quoted(IpAddresses.toNetwork(prefix)))
                    .collect(Collectors.joining(",", path + " IN network(", ")")));
        }
        boolean caseless = isCaseless(extractor.reading());
        String subject = switch ((TextReading) extractor.reading()) {
            case LOWER -> "lower(" + path + ")";
            case UPPER -> "upper(" + path + ")";
            case PROSE, CASELESS_PROSE -> "prose(" + path + ")";
            default -> path;
        };
        if (extractor.cut() == TermExtractor.Cut.WHOLE && !caseless) {
            return wholeTexts(subject, texts);
        }
        String before =
                extractor.cut() == TermExtractor.Cut.SUFFIXES || extractor.cut() == TermExtractor.Cut.GRAMS ? "%" : "";
        String after =
                extractor.cut() == TermExtractor.Cut.SUFFIXES || extractor.cut() == TermExtractor.Cut.WHOLE ? "" : "%";
        List<String> tests = new ArrayList<>();
        for (String text : texts) {
            boolean wild = text.contains("%") || text.contains("_");
            String pattern = SummaryDialect.quoted(before + (wild ? text.replaceAll("[%_!]", "!$0") : text) + after);
            tests.add(subject + (caseless ? " ILIKE " : " LIKE ") + pattern + (wild ? " ESCAPE '!'" : ""));
        }
        return tests;
    }

    private static boolean isCaseless(TextForm reading) {
        return reading == TextReading.CASELESS || reading == TextReading.CASELESS_PROSE;
    }

    /** A regular expression parts its texts with one byte, where {@code IN} takes three. It is indexed just as well. */
    private static List<String> wholeTexts(String subject, List<String> texts) {
        if (texts.size() < MIN_IN_REGEX || !texts.stream().allMatch(RegexLists::isPlain)) {
            return List.of(
                    among(subject, texts.stream().map(SummaryDialect::quoted).toList()));
        }
        List<String> tests = new ArrayList<>();
        for (int from = 0; from < texts.size(); from += MAX_IN_REGEX) {
            List<String> some = texts.subList(from, Math.min(texts.size(), from + MAX_IN_REGEX));
            tests.add(subject + " MATCHES " + SummaryDialect.quoted(RegexLists.write(some)));
        }
        return tests;
    }

    private static List<String> ranges(String path, Intervals intervals, DoubleFunction<String> literal) {
        List<String> tests = new ArrayList<>();
        List<String> points = new ArrayList<>();
        for (int i = 0; i < intervals.size(); i++) {
            double low = intervals.low(i);
            double high = intervals.high(i);
            if (low == high) {
                points.add(literal.apply(low));
            } else if (Double.isInfinite(low)) {
                tests.add(path + "<=" + literal.apply(high));
            } else if (Double.isInfinite(high)) {
                tests.add(path + ">=" + literal.apply(low));
            } else {
                tests.add(path + " BETWEEN " + literal.apply(low) + " AND " + literal.apply(high));
            }
        }
        if (!points.isEmpty()) {
            tests.add(among(path, points));
        }
        return tests;
    }

    private static String among(String subject, List<String> literals) {
        return subject + (literals.size() == 1 ? "=" + literals.get(0) : " IN(" + String.join(",", literals) + ")");
    }

    private static boolean areTimes(Intervals intervals) {
        return IntStream.range(0, intervals.size())
                .mapToObj(i -> DoubleStream.of(intervals.low(i), intervals.high(i)))
                .flatMapToDouble(bounds -> bounds)
                .allMatch(bound -> Double.isInfinite(bound) || (bound > EARLIEST && bound < LATEST));
    }

    private static String time(double bound) {
        BigDecimal millis = Intervals.decimal(bound);
        BigDecimal seconds = millis.movePointLeft(3);
        long whole = seconds.setScale(0, RoundingMode.FLOOR).longValueExact();
        String fraction = seconds.subtract(BigDecimal.valueOf(whole))
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
        return "TIMESTAMP '" + Instant.ofEpochSecond(whole).toString().replace("Z", fraction + "Z") + "'";
    }

    private static String write(Path path) {
        return path.inFilter(
                SummaryDialect::quoted,
                label -> PLAIN_NAME.matcher(label).matches() ? label : "`" + label.replace("`", "``") + "`");
    }
}
