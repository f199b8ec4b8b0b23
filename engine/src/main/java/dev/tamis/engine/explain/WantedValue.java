package dev.tamis.engine.explain;

import dev.tamis.engine.condition.Interval;
import dev.tamis.engine.condition.LikePattern;
import dev.tamis.engine.condition.NumberReading;
import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.read.ReadLimits;
import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.value.Decimals;
import dev.tamis.engine.value.IpAddresses;
import dev.tamis.engine.value.Now;
import dev.tamis.engine.value.PhraseSearch;
import dev.tamis.engine.value.Texts;
import dev.tamis.engine.value.Value;
import dev.tamis.engine.value.ValueTests;
import dev.tamis.engine.words.Folding;
import dev.tamis.engine.words.WordForm;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a test asks of the values at one path: it tells how near a value came, and by what slip it may have missed. */
final class WantedValue {
    private static final int LITERALS_COMPARED = 8;
    private static final double SLIP = 0.95;
    private static final double ALIKE = 0.8;
    private static final String A_TIME = "a time";

    private final List<ValueTest> tests;
    private final Now now;
    private final Map<RegularExpression, RegularExpression> caselessRegexes = new HashMap<>();

    WantedValue(List<ValueTest> tests, Now now) {
        this.tests = tests;
        this.now = now;
    }

    /** Returns 1 if the value passes, and less the further off it is. */
    double nearness(Value value) {
        double nearness = Likeness.PRESENT;
        for (ValueTest test : tests) {
            if (ValueTests.passes(test, value, now)) {
                return 1;
            }
            nearness = Math.max(nearness, difference(test, value) != null ? SLIP : ALIKE * likeness(test, value));
        }
        return nearness;
    }

    /** Returns whether a failing value would pass if letter case were ignored. */
    boolean differsInCase(Value value) {
        return tests.stream().anyMatch(test -> difference(test, value) == Difference.CASE);
    }

    /** Returns the text cut short, around the words that were looked for if they are in it. */
    String excerpt(String value) {
        boolean searched = tests.stream().anyMatch(ValueTest.Phrase.class::isInstance);
        String text = searched ? value.replace(String.valueOf(Folding.RAW_SEAM), "") : value;
        String caseless = Texts.caseless(text);
        return Wording.valueAround(
                text,
                tests.stream()
                        .flatMap(WantedValue::literals)
                        .mapToInt(literal -> caseless.indexOf(Texts.caseless(literal)))
                        .max()
                        .orElse(0));
    }

    /** Returns the slip that kept the nearest of the values from passing, if one is plain to see. */
    List<Cause> causes(List<Value> values, IntFunction<String> place, Language language) {
        double[] nearness = values.stream().mapToDouble(this::nearness).toArray();
        int nearest = 0;
        for (int i = 1; i < nearness.length; i++) {
            nearest = nearness[i] > nearness[nearest] ? i : nearest;
        }
        if (values.isEmpty() || nearness[nearest] >= 1) {
            return List.of();
        }
        Value value = values.get(nearest);
        String shown = excerpt(value.text(language == Language.FILTER ? TextReading.TEXT : TextReading.STRING));
        String fact = place.apply(nearest) + " is " + Wording.quoted(shown);
        return tests.stream()
                .map(test -> cause(test, value, fact, language))
                .filter(Objects::nonNull)
                .limit(1)
                .toList();
    }

    private static boolean differsOnlyInComposition(String text, String literal) {
        // Normalizing takes quadratic time on a long run of marks, and no letter has more than four parts.
        return text.length() <= Math.min(1_000, 4 * literal.length())
                && literal.length() <= 4 * text.length()
                && !text.equals(literal)
                && Normalizer.normalize(text, Normalizer.Form.NFC)
                        .equals(Normalizer.normalize(literal, Normalizer.Form.NFC));
    }

    private @Nullable Cause cause(ValueTest test, Value value, String fact, Language language) {
        if (test instanceof ValueTest.Phrase phrase) {
            return PhraseCauses.of(phrase, value.text(TextReading.TEXT), fact);
        }
        boolean filter = language == Language.FILTER;
        String type = unreadableAs(test, value);
        if (type != null && tests.stream().allMatch(other -> unreadableAs(other, value) != null)) {
            return type.equals(A_TIME)
                    ? TimeCauses.ofUnread(value, fact)
                    : Cause.Kind.WRONG_TYPE.because(fact + ", which is not " + type + ".");
        }
        String network = filter ? networkAsText(test, value) : null;
        if (network != null) {
            return Cause.Kind.WRONG_TYPE.because(fact + ", an IP address, but " + network
                    + " is compared with it as text. Write IN network(" + network + ").");
        }
        Difference difference = difference(test, value);
        if (difference != null) {
            return Cause.Kind.CASE_OR_BLANKS.because(fact
                    + switch (difference) {
                        case CASE ->
                            ", which differs only in letter case. To ignore that, use "
                                    + (filter
                                            ? test instanceof ValueTest.Regex ? "(?i)." : "ILIKE or lower()."
                                            : "lower-case().");
                        case BLANKS ->
                            ", which differs only in blanks."
                                    + (filter ? "" : " To ignore them, use normalize-space().");
                        case BOTH -> ", which differs only in letter case and blanks.";
                    });
        }
        String text = value.text(TextReading.TEXT);
        for (String literal : literals(test).toList()) {
            Cause ofTime = filter && (test instanceof ValueTest.TextIn || test instanceof ValueTest.TextRange)
                    ? TimeCauses.ofText(value, literal, test instanceof ValueTest.TextRange, fact)
                    : null;
            if (ofTime != null) {
                return ofTime;
            } else if (test instanceof ValueTest.TextIn && differsOnlyInComposition(text, literal)) {
                return Cause.Kind.CASE_OR_BLANKS.because(fact
                        + ", which looks the same, but one of the two has its accents as characters of their own."
                        + " Save both in Unicode's form NFC.");
            } else if (test instanceof ValueTest.TextIn
                    && Decimals.isNumeral(literal)
                    && isSameNumber(literal, value)) {
                return Cause.Kind.WRONG_TYPE.because(
                        fact + ", the same number spelled differently. Leave out the quotes to compare numbers.");
            } else if (test instanceof ValueTest.TextIn
                    && literal.length() > 2
                    && PhraseSearch.holds(Folding.fold(text), ValueTest.Phrase.of(literal, WordForm.PLAIN, false))) {
                return Cause.Kind.PART_OF_VALUE.because(fact + ", which has " + Wording.quoted(Wording.value(literal))
                        + " as a part, but the test compares the whole. To find a part, use "
                        + (filter ? "CONTAINS." : "contains()."));
            } else if (test instanceof ValueTest.TextRange && Decimals.isNumeral(literal) && value.decimal() != null) {
                return Cause.Kind.WRONG_TYPE.because(
                        fact
                                + ", and is ordered as text, where '9' comes after '10'. Leave out the quotes to compare numbers.");
            }
        }
        return null;
    }

    /** Returns a network, in quotes, that the test holds as plain text against an address. */
    private static @Nullable String networkAsText(ValueTest test, Value value) {
        Stream<String> texts = test instanceof ValueTest.Like like
                ? Stream.of(like.pattern().symbols().stream()
                        .filter(symbol -> symbol >= 0)
                        .map(Character::toString)
                        .collect(Collectors.joining()))
                : literals(test);
        return value.text(TextReading.IP).isEmpty()
                ? null
                : texts.filter(text -> text.contains("/")
                                && !IpAddresses.ofNetwork(text).isEmpty())
                        .max(Comparator.comparing(text ->
                                IpAddresses.ofNetwork(text).stream().anyMatch(value.text(TextReading.IP)::startsWith)))
                        .map(Wording::quoted)
                        .orElse(null);
    }

    private static boolean isSameNumber(String literal, Value value) {
        BigDecimal number = Value.of(literal, ReadLimits.DEFAULT.numberLength()).decimal();
        BigDecimal other = value.decimal();
        return number != null && other != null && number.compareTo(other) == 0;
    }

    private @Nullable String unreadableAs(ValueTest test, Value value) {
        NumberReading reading = test instanceof ValueTest.NumberIn in
                ? in.reading()
                : test instanceof ValueTest.NumberRange range ? range.reading() : null;
        if (reading != null && value.quantity(reading, now) == null) {
            return reading == NumberReading.DECIMAL ? "a number" : A_TIME;
        } else if (test instanceof ValueTest.InNetwork
                && value.text(TextReading.IP).isEmpty()) {
            return "an IP address";
        } else if (test instanceof ValueTest.DoubleRange && !value.isDouble()) {
            return "a number";
        }
        Set<String> truths = Set.of("true", "false");
        boolean asksTruth = test instanceof ValueTest.TextIn in
                && in.reading() == TextReading.LOWER
                && truths.containsAll(in.texts());
        return asksTruth && !truths.contains(value.text(TextReading.LOWER)) ? "true or false" : null;
    }

    private enum Difference {
        CASE,
        BLANKS,
        BOTH
    }

    /** Returns what would have to be ignored for a failing value to pass. */
    private @Nullable Difference difference(ValueTest test, Value value) {
        if (test instanceof ValueTest.Regex regex) {
            RegularExpression relaxed =
                    caselessRegexes.computeIfAbsent(regex.pattern(), RegularExpression::ignoringCase);
            return ValueTests.passes(new ValueTest.Regex(regex.reading(), relaxed), value, now)
                    ? Difference.CASE
                    : null;
        } else if (test instanceof ValueTest.Like like) {
            List<Integer> symbols = like.pattern().symbols().stream()
                    .map(symbol -> symbol < 0 ? symbol : Texts.caseless(symbol))
                    .toList();
            return ValueTests.passes(new ValueTest.Like(TextReading.CASELESS, new LikePattern(symbols)), value, now)
                    ? Difference.CASE
                    : null;
        } else if (test instanceof ValueTest.TextRange || test instanceof ValueTest.Phrase) {
            return null;
        }
        for (Difference difference : Difference.values()) {
            if (literals(test)
                    .anyMatch(literal -> fits(
                            test,
                            ignoring(difference, value.text(TextReading.STRING)),
                            ignoring(difference, literal)))) {
                return difference;
            }
        }
        return null;
    }

    private static boolean fits(ValueTest test, String text, String literal) {
        if (test instanceof ValueTest.Substring substring) {
            return switch (substring.place()) {
                case START -> text.startsWith(literal);
                case END -> text.endsWith(literal);
                case ANYWHERE -> text.contains(literal);
            };
        }
        return test instanceof ValueTest.KindOf
                ? text.startsWith(literal) && Texts.endsCategory(text, literal.length())
                : text.equals(literal);
    }

    private static String ignoring(Difference difference, String text) {
        StringBuilder kept = new StringBuilder();
        text.codePoints()
                .filter(c -> difference == Difference.CASE || !(Character.isWhitespace(c) || Character.isSpaceChar(c)))
                .forEach(c -> kept.appendCodePoint(difference == Difference.BLANKS ? c : Texts.caseless(c)));
        return kept.toString();
    }

    private double likeness(ValueTest test, Value value) {
        if (test instanceof ValueTest.DoubleRange range) {
            return Math.max(Likeness.of(value.asDouble(), range.low()), Likeness.of(value.asDouble(), range.high()));
        } else if (test instanceof ValueTest.NumberIn in) {
            return likeness(value.key(in.reading(), now), in.numbers().stream().limit(LITERALS_COMPARED));
        } else if (test instanceof ValueTest.NumberRange range) {
            return likeness(value.key(range.reading(), now), bounds(range.interval()));
        }
        return literals(test)
                .mapToDouble(literal -> Likeness.of(literal, value.text(TextReading.TEXT)))
                .max()
                .orElse(0);
    }

    private static double likeness(double number, Stream<BigDecimal> others) {
        return others.mapToDouble(other -> Likeness.of(number, Decimals.key(other)))
                .max()
                .orElse(0);
    }

    private static <T> Stream<T> bounds(Interval<T> interval) {
        return Stream.concat(Stream.ofNullable(interval.low()), Stream.ofNullable(interval.high()));
    }

    private static Stream<String> literals(ValueTest test) {
        if (test instanceof ValueTest.TextIn in) {
            return in.texts().stream().limit(LITERALS_COMPARED);
        } else if (test instanceof ValueTest.TextRange range) {
            return bounds(range.interval());
        } else if (test instanceof ValueTest.Substring substring) {
            return Stream.of(substring.part());
        } else if (test instanceof ValueTest.KindOf kind) {
            return Stream.of(kind.category());
        }
        return test instanceof ValueTest.Phrase phrase ? Stream.of(phrase.words()) : Stream.empty();
    }
}
