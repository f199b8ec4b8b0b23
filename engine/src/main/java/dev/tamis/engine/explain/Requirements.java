package dev.tamis.engine.explain;

import dev.tamis.engine.condition.NodeKind;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.Origin;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.index.Anchors;
import dev.tamis.engine.screen.Screen;
import dev.tamis.engine.terms.Lens;
import dev.tamis.engine.value.Addresses;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;

/** Puts into words what a {@link Screen} requires of a message before any proof runs. */
final class Requirements {
    private static final int SHORT_DIGITS = 15;
    private static final Lens NETWORKS = new Lens.Text(Lens.Cut.PREFIXES, TextReading.IP);

    private Requirements() {}

    /** Returns {@code ""} if it requires nothing. */
    static String of(Screen screen) {
        if (screen instanceof Screen.All all) {
            return all.parts().stream()
                    .map(part -> part instanceof Screen.Any && all.parts().size() > 1 ? bracketed(of(part)) : of(part))
                    .filter(text -> !text.isEmpty())
                    .distinct()
                    .collect(Collectors.joining(" and "));
        } else if (screen instanceof Screen.Any any) {
            List<String> options = any.parts().stream().map(Requirements::of).toList();
            return options.contains("") ? "" : String.join(" or ", options);
        } else if (screen instanceof Screen.Present present && !Anchors.isEverywhere(present)) {
            boolean topic = present.path().steps().get(0).kind() == NodeKind.TOPIC;
            return Spelling.of(present.path()) + (topic ? "" : " exists");
        } else if (screen instanceof Screen.HasText text && text.path().origin() == Origin.EVENT) {
            return Spelling.of(text.path()) + ofPattern(text);
        } else if (screen instanceof Screen.HasText text && text.lens().equals(NETWORKS)) {
            return Spelling.of(text.path()) + " in " + Addresses.toNetwork(text.text());
        } else if (screen instanceof Screen.HasText text) {
            return Spelling.of(text.path()) + verb(text.lens()) + Wording.quoted(Wording.value(text.text()));
        } else if (screen instanceof Screen.HasNumber number) {
            return Spelling.of(number.path())
                    + (isNumeric(number.scale()) ? " = " + rounded(number.number()) : " by its time");
        }
        return screen instanceof Screen.Range range ? range(range) : "";
    }

    /** A pattern's strings bring their own quotes. */
    private static String ofPattern(Screen.HasText text) {
        if (text.lens() instanceof Lens.Text lens && lens.reading() == TextReading.ADDRESS) {
            return " by its IP address";
        }
        String piece = Wording.value(text.text());
        return verb(text.lens())
                + switch (((Lens.Text) text.lens()).cut()) {
                    case PREFIXES -> piece + '"';
                    case SUFFIXES -> '"' + piece;
                    case GRAMS -> '"' + piece + '"';
                    case WHOLE, CATEGORIES -> piece;
                };
    }

    private static String bracketed(String text) {
        return text.isEmpty() ? "" : "(" + text + ")";
    }

    private static String verb(Lens lens) {
        if (lens instanceof Lens.Words words) {
            return (words.form().prose() ? " (as prose)" : "")
                    + (words.prefixes()
                            ? " has a word that starts with "
                            : words.form().stemmer() == null ? " has the word " : " has a word with the stem ");
        }
        Lens.Text text = (Lens.Text) lens;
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

    private static String range(Screen.Range range) {
        String path = Spelling.of(range.path());
        if (range.scale() instanceof Lens.Extent extent) {
            return path + " reaches the point's " + (extent.latitudes() ? "latitude" : "longitude");
        } else if (!isNumeric(range.scale())) {
            return path + " in a range of "
                    + (range.scale() instanceof Lens.TextOrder
                            ? "texts"
                            : range.scale() instanceof Lens.Longitude ? "longitudes" : "times");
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

    private static boolean isNumeric(Lens.Scale scale) {
        return scale instanceof Lens.XsDouble || scale.equals(new Lens.Quantity(NumberReading.DECIMAL));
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
