package dev.tamis.engine.screen;

import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.Path;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.condition.ValueTest.DoubleRange;
import dev.tamis.engine.condition.ValueTest.KindOf;
import dev.tamis.engine.condition.ValueTest.Like;
import dev.tamis.engine.condition.ValueTest.NumberIn;
import dev.tamis.engine.condition.ValueTest.NumberRange;
import dev.tamis.engine.condition.ValueTest.Phrase;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.condition.ValueTest.Regex;
import dev.tamis.engine.condition.ValueTest.Substring;
import dev.tamis.engine.condition.ValueTest.TextIn;
import dev.tamis.engine.condition.ValueTest.TextRange;
import dev.tamis.engine.regex.RegexLists;
import dev.tamis.engine.terms.Lens;
import dev.tamis.engine.terms.Lens.Cut;
import dev.tamis.engine.value.Decimals;
import dev.tamis.engine.value.Texts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the terms or the range that a path must have for one of its values to pass a test. */
final class Atoms {
    /** A long literal gives this many grams at most. The planner picks the rarest. */
    private static final int MAX_GRAMS = 6;

    private static final Lens.Scale XS_DOUBLE = new Lens.XsDouble();

    private Atoms() {}

    /** Returns whether the atoms are also enough for the test to pass. */
    static boolean areExact(ValueTest test) {
        if (test instanceof NumberIn in) {
            return in.numbers().stream().allMatch(Decimals::isShort);
        } else if (test instanceof NumberRange range) {
            return isExactBound(range.interval().low())
                    && isExactBound(range.interval().high());
        } else if (test instanceof Substring substring) {
            return !substring.part().isEmpty()
                    && substring.part().length() <= cutOf(substring.place()).maxLength();
        } else if (test instanceof Phrase phrase) {
            return PhraseAtoms.areExact(phrase);
        } else if (test instanceof Regex regex) {
            return RegexLists.read(regex.pattern().source()) != null;
        }
        return test instanceof TextIn
                || test instanceof KindOf
                || test instanceof ValueTest.InNetwork
                || test instanceof DoubleRange;
    }

    static Screen of(Path path, ValueTest test) {
        if (test instanceof TextIn in) {
            Lens lens = new Lens.Text(Cut.WHOLE, in.reading());
            return anyOf(in.texts(), text -> new Screen.HasText(path, lens, text));
        } else if (test instanceof NumberRange range) {
            return range(path, new Lens.Quantity(range.reading()), range.interval());
        } else if (test instanceof NumberIn in) {
            Lens.Scale scale = new Lens.Quantity(in.reading());
            return anyOf(in.numbers(), number -> new Screen.HasNumber(path, scale, Decimals.key(number)));
        } else if (test instanceof ValueTest.InNetwork network) {
            Lens lens = new Lens.Text(Cut.PREFIXES, TextReading.IP);
            return anyOf(network.prefixes(), prefix -> new Screen.HasText(path, lens, prefix));
        } else if (test instanceof KindOf kind) {
            return new Screen.HasText(path, new Lens.Text(Cut.CATEGORIES, kind.reading()), kind.category());
        } else if (test instanceof DoubleRange range) {
            return range.low() == range.high()
                    ? new Screen.HasNumber(path, XS_DOUBLE, range.low())
                    : range.low() < range.high()
                            ? Screen.Range.between(path, XS_DOUBLE, range.low(), range.high())
                            : Screen.FALSE;
        } else if (test instanceof Phrase phrase) {
            return PhraseAtoms.of(path, phrase);
        } else if (test instanceof Substring substring) {
            return substring(path, substring);
        } else if (test instanceof TextRange range) {
            Interval<String> texts = range.interval();
            return Screen.Range.between(
                    path,
                    new Lens.TextOrder(range.reading()),
                    texts.low() == null ? Double.NEGATIVE_INFINITY : Texts.orderKey(texts.low()),
                    texts.high() == null ? Double.POSITIVE_INFINITY : Texts.orderKey(texts.high()));
        } else if (test instanceof Like like) {
            return literals(path, like);
        } else if (test instanceof Regex regex) {
            List<String> listed = RegexLists.read(regex.pattern().source());
            return listed == null
                    ? RegexLiterals.of(regex, part -> substring(path, part))
                    : of(path, new TextIn(regex.reading(), new LinkedHashSet<>(listed)));
        }
        return Screen.TRUE;
    }

    private static <T> Screen anyOf(Set<T> values, Function<T, Screen> atom) {
        if (values.size() == 1) {
            return atom.apply(values.iterator().next());
        }
        return Screen.any(values.stream().map(atom).toList());
    }

    private static boolean isExactBound(@Nullable BigDecimal bound) {
        return bound == null || Decimals.isShort(bound);
    }

    /** An open bound closes one ulp further in, if it is short. A long one shares its key with numbers on both sides. */
    private static Screen range(Path path, Lens.Scale scale, Interval<BigDecimal> interval) {
        double low = Double.NEGATIVE_INFINITY;
        double high = Double.POSITIVE_INFINITY;
        if (interval.low() != null) {
            low = Decimals.key(interval.low());
            low = interval.lowIncluded() || !Decimals.isShort(interval.low()) ? low : Math.nextUp(low);
        }
        if (interval.high() != null) {
            high = Decimals.key(interval.high());
            high = interval.highIncluded() || !Decimals.isShort(interval.high()) ? high : Math.nextDown(high);
        }
        return Screen.Range.between(path, scale, low, high);
    }

    private static Screen substring(Path path, Substring substring) {
        String part = substring.part();
        Cut cut = cutOf(substring.place());
        Lens lens = new Lens.Text(cut, substring.reading());
        int length = Math.min(part.length(), cut.maxLength());
        if (length == 0) {
            return Screen.TRUE;
        } else if (cut != Cut.GRAMS) {
            int start = cut == Cut.PREFIXES ? 0 : part.length() - length;
            return new Screen.HasText(path, lens, part.substring(start, start + length));
        }
        int count = Math.min(MAX_GRAMS, (part.length() + length - 1) / length);
        List<Screen> grams = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int start = i == 0 ? 0 : i * (part.length() - length) / (count - 1);
            grams.add(new Screen.HasText(path, lens, part.substring(start, start + length)));
        }
        return Screen.all(grams);
    }

    private static Screen literals(Path path, Like like) {
        List<Integer> symbols = like.pattern().symbols();
        List<Screen> pieces = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= symbols.size(); end++) {
            if (end == symbols.size() || symbols.get(end) < 0) {
                StringBuilder piece = new StringBuilder();
                symbols.subList(start, end).forEach(piece::appendCodePoint);
                Place place = start == 0 ? Place.START : end == symbols.size() ? Place.END : Place.ANYWHERE;
                pieces.add(
                        start == 0 && end == symbols.size()
                                ? of(path, new TextIn(like.reading(), Set.of(piece.toString())))
                                : substring(path, new Substring(like.reading(), place, piece.toString())));
                start = end + 1;
            }
        }
        return Screen.all(pieces);
    }

    private static Cut cutOf(Place place) {
        return switch (place) {
            case START -> Cut.PREFIXES;
            case END -> Cut.SUFFIXES;
            case ANYWHERE -> Cut.GRAMS;
        };
    }
}
