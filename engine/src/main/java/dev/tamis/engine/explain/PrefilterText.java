package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.PathOrigin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.prefilter.Narrowing;
import dev.tamis.engine.prefilter.Prefilter;
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.value.IpAddresses;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts into words what a {@link Prefilter} requires of a message before any residual runs. */
final class PrefilterText {
    private static final int SHORT_DIGITS = 15;
    private static final TermExtractor NETWORKS = new TermExtractor.Text(TermExtractor.Cut.PREFIXES, TextReading.IP);

    private PrefilterText() {}

    /** Returns {@code ""} if it requires nothing. */
    static String of(Prefilter prefilter) {
        return of(prefilter, Spelling::of);
    }

    private static String of(Prefilter prefilter, Function<Path, String> subject) {
        if (prefilter instanceof Prefilter.All all) {
            return all.parts().stream()
                    .map(part -> part instanceof Prefilter.Any && all.parts().size() > 1
                            ? bracketed(of(part, subject))
                            : of(part, subject))
                    .filter(text -> !text.isEmpty())
                    .distinct()
                    .collect(Collectors.joining(" and "));
        } else if (prefilter instanceof Prefilter.Any any) {
            List<String> options =
                    any.parts().stream().map(part -> of(part, subject)).toList();
            return options.contains("") ? "" : String.join(" or ", options);
        } else if (prefilter instanceof Prefilter.Computed computed) {
            String formula = Spelling.of(computed.formula());
            return !(computed.part() instanceof Prefilter.Present)
                    ? of(computed.part(), here -> formula)
                    : formula + (computed.formula().operand() == null ? "" : " has a value");
        } else if (prefilter instanceof Prefilter.Item item) {
            return of(item.part());
        } else if (prefilter instanceof Prefilter.Present present && !Narrowing.isEverywhere(present)) {
            boolean topic = present.path().steps().get(0).kind() == NodeKind.TOPIC;
            return subject.apply(present.path()) + (topic ? "" : " exists");
        } else if (prefilter instanceof Prefilter.HasText text && text.path().origin() == PathOrigin.EVENT) {
            return subject.apply(text.path()) + ofPattern(text);
        } else if (prefilter instanceof Prefilter.HasText text
                && text.extractor().equals(NETWORKS)) {
            return subject.apply(text.path()) + " in " + IpAddresses.toNetwork(text.text());
        } else if (prefilter instanceof Prefilter.HasText text) {
            return subject.apply(text.path()) + verb(text.extractor()) + Wording.quoted(Wording.value(text.text()));
        } else if (prefilter instanceof Prefilter.HasNumber number) {
            return subject.apply(number.path())
                    + (isNumeric(number.scale()) ? " = " + rounded(number.number()) : " by its time");
        }
        return prefilter instanceof Prefilter.Range range ? range(range, subject.apply(range.path())) : "";
    }

    /** A pattern's strings bring their own quotes. */
    private static String ofPattern(Prefilter.HasText text) {
        if (text.extractor() instanceof TermExtractor.Text extractor && extractor.reading() == TextReading.ADDRESS) {
            return " by its IP address";
        }
        String piece = Wording.value(text.text());
        return verb(text.extractor())
                + switch (((TermExtractor.Text) text.extractor()).cut()) {
                    case PREFIXES -> piece + '"';
                    case SUFFIXES -> '"' + piece;
                    case GRAMS -> '"' + piece + '"';
                    case WHOLE, CATEGORIES -> piece;
                };
    }

    private static String bracketed(String text) {
        return text.isEmpty() ? "" : "(" + text + ")";
    }

    private static String verb(TermExtractor extractor) {
        if (extractor instanceof TermExtractor.Words words) {
            return (words.form().prose() ? " (as prose)" : "")
                    + (words.prefixes()
                            ? " has a word that starts with "
                            : words.form().stemmer() == null ? " has the word " : " has a word with the stem ");
        }
        TermExtractor.Text text = (TermExtractor.Text) extractor;
        boolean recased =
                EnumSet.range(TextReading.LOWER, TextReading.CASELESS_PROSE).contains(text.reading());
        boolean prose = text.reading() == TextReading.PROSE || text.reading() == TextReading.CASELESS_PROSE;
        return (prose ? " (as prose)" : "")
                + (recased ? " (in any case)" : "")
                + switch (text.cut()) {
                    case WHOLE -> " = ";
                    case CATEGORIES -> " is kind of ";
                    case PREFIXES -> " starts with ";
                    case SUFFIXES -> " ends with ";
                    case GRAMS -> " has the piece ";
                };
    }

    private static String range(Prefilter.Range range, String path) {
        if (range.scale() instanceof TermExtractor.Extent extent) {
            return path + " reaches the point's " + (extent.latitudes() ? "latitude" : "longitude");
        } else if (!isNumeric(range.scale())) {
            return path + " in a range of "
                    + (range.scale() instanceof TermExtractor.TextOrder
                            ? "texts"
                            : range.scale() instanceof TermExtractor.Longitude ? "longitudes" : "times");
        }
        List<String> bounds = new ArrayList<>();
        if (Double.isFinite(range.low())) {
            bounds.add(path
                    + (Double.parseDouble(rounded(range.low())) < range.low() ? " > " : " >= ")
                    + rounded(range.low()));
        }
        if (Double.isFinite(range.high())) {
            bounds.add(path
                    + (Double.parseDouble(rounded(range.high())) > range.high() ? " < " : " <= ")
                    + rounded(range.high()));
        }
        return bounds.isEmpty() ? path + " is a number" : String.join(" and ", bounds);
    }

    private static boolean isNumeric(TermExtractor.Scale scale) {
        return scale instanceof TermExtractor.XsDouble
                || scale instanceof TermExtractor.Estimate
                || scale.equals(new TermExtractor.Quantity(NumberReading.DECIMAL));
    }

    /** The index closes an open bound one double further in, which rounding undoes. */
    private static String rounded(double number) {
        if (!Double.isFinite(number) || Math.abs(number) < Double.MIN_NORMAL) {
            return Double.isFinite(number) ? "0" : Double.toString(number);
        }
        BigDecimal decimal =
                new BigDecimal(number).round(new MathContext(SHORT_DIGITS)).stripTrailingZeros();
        return Math.abs(decimal.scale()) > SHORT_DIGITS ? decimal.toString() : decimal.toPlainString();
    }
}
