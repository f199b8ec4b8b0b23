package dev.tamis.engine.prefilter;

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
import dev.tamis.engine.terms.TermExtractor;
import dev.tamis.engine.terms.TermExtractor.Cut;
import dev.tamis.engine.value.Decimals;
import dev.tamis.engine.value.TextKeys;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the terms or the range that a path must have for one of its values to pass a test. */
final class Atoms {
    /** A long literal gives this many terms at most. The planner picks the rarest. */
    private static final int MAX_PIECES = 6;

    private static final TermExtractor.Scale XS_DOUBLE = new TermExtractor.XsDouble();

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

    static Prefilter of(Path path, ValueTest test) {
        if (test instanceof TextIn in) {
            TermExtractor extractor = new TermExtractor.Text(Cut.WHOLE, in.reading());
            return anyOf(in.texts(), text -> new Prefilter.HasText(path, extractor, text));
        } else if (test instanceof NumberRange range) {
            return range(path, new TermExtractor.Quantity(range.reading()), range.interval());
        } else if (test instanceof NumberIn in) {
            TermExtractor.Scale scale = new TermExtractor.Quantity(in.reading());
            return anyOf(in.numbers(), number -> new Prefilter.HasNumber(path, scale, Decimals.key(number)));
        } else if (test instanceof ValueTest.InNetwork network) {
            TermExtractor extractor = new TermExtractor.Text(Cut.PREFIXES, TextReading.IP);
            return anyOf(network.prefixes(), prefix -> new Prefilter.HasText(path, extractor, prefix));
        } else if (test instanceof KindOf kind) {
            return new Prefilter.HasText(path, new TermExtractor.Text(Cut.CATEGORIES, kind.reading()), kind.category());
        } else if (test instanceof DoubleRange range) {
            return range.low() == range.high()
                    ? new Prefilter.HasNumber(path, XS_DOUBLE, range.low())
                    : range.low() < range.high()
                            ? Prefilter.Range.between(path, XS_DOUBLE, range.low(), range.high())
                            : Prefilter.FALSE;
        } else if (test instanceof Phrase phrase) {
            return PhraseAtoms.of(path, phrase);
        } else if (test instanceof Substring substring) {
            return substring(path, substring);
        } else if (test instanceof TextRange range) {
            Interval<String> texts = range.interval();
            return Prefilter.Range.between(
                    path,
                    new TermExtractor.TextOrder(range.reading()),
                    texts.low() == null ? Double.NEGATIVE_INFINITY : TextKeys.of(texts.low()),
                    texts.high() == null ? Double.POSITIVE_INFINITY : TextKeys.of(texts.high()));
        } else if (test instanceof Like like) {
            return literals(path, like);
        } else if (test instanceof Regex regex) {
            List<String> listed = RegexLists.read(regex.pattern().source());
            return listed == null
                    ? RegexLiterals.of(path, regex)
                    : of(path, new TextIn(regex.reading(), new LinkedHashSet<>(listed)));
        }
        return Prefilter.TRUE;
    }

    private static <T> Prefilter anyOf(Set<T> values, Function<T, Prefilter> atom) {
        if (values.size() == 1) {
            return atom.apply(values.iterator().next());
        }
        return Prefilter.any(values.stream().map(atom).toList());
    }

    private static boolean isExactBound(@Nullable BigDecimal bound) {
        return bound == null || Decimals.isShort(bound);
    }

    /** An open bound closes one ulp further in, if it is short. A long one shares its key with numbers on both sides. */
    private static Prefilter range(Path path, TermExtractor.Scale scale, Interval<BigDecimal> interval) {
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
        return Prefilter.Range.between(path, scale, low, high);
    }

    /** A part too long for one term is cut into several: long ones often differ only far from their start. */
    private static Prefilter substring(Path path, Substring substring) {
        String part = substring.part();
        Cut cut = cutOf(substring.place());
        int length = Math.min(part.length(), cut.maxLength());
        if (length == 0) {
            return Prefilter.TRUE;
        }
        int count = Math.min(MAX_PIECES, (part.length() + length - 1) / length);
        List<Prefilter> pieces = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int start = i == 0 ? 0 : (int) ((long) i * (part.length() - length) / (count - 1));
            boolean atItsEnd = i == (cut == Cut.SUFFIXES ? count - 1 : 0);
            TermExtractor extractor = new TermExtractor.Text(atItsEnd ? cut : Cut.GRAMS, substring.reading());
            pieces.add(new Prefilter.HasText(path, extractor, part.substring(start, start + length)));
        }
        return Prefilter.all(pieces);
    }

    private static Prefilter literals(Path path, Like like) {
        List<Integer> symbols = like.pattern().symbols();
        List<Prefilter> pieces = new ArrayList<>();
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
        return Prefilter.all(pieces);
    }

    private static Cut cutOf(Place place) {
        return switch (place) {
            case START -> Cut.PREFIXES;
            case END -> Cut.SUFFIXES;
            case ANYWHERE -> Cut.GRAMS;
        };
    }
}
