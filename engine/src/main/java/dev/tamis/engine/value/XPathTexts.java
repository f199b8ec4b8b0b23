package dev.tamis.engine.value;

import dev.tamis.engine.condition.TextReading;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** XPath's functions on strings. Whatever could cost more than a few passes over a text stays undecided. */
final class XPathTexts {
    /** A longer separator or table would multiply the cost of a pass. */
    private static final int LONGEST_ARGUMENT = 256;

    private static final int LONGEST_JOINED = 1 << 16;
    private static final int MOST_TOKENS = 1 << 16;

    /** Unicode 14 gave these letters their case, which Saxon knows and Java 17 does not. */
    private static final int[] NEW_CAPITALS = withVithkuqi(0x10570, 0x2C2F, 0xA7C0, 0xA7D0, 0xA7D6, 0xA7D8);

    private static final int[] NEW_SMALLS = withVithkuqi(0x10597, 0x2C5F, 0xA7C1, 0xA7D1, 0xA7D7, 0xA7D9);

    private XPathTexts() {}

    static Value of(String text) {
        return Value.ofXml(text, 0);
    }

    /** Spells a text, or a variable's value of any type. */
    static String spelling(Value value) {
        return XPathFunction.isNumber(value)
                ? Objects.requireNonNull(value.decimal()).stripTrailingZeros().toPlainString()
                : value.text(TextReading.STRING);
    }

    static Value apply(XPathFunction function, String text, Value[] others) {
        String second = others.length == 0 ? "" : others[0].text(TextReading.STRING);
        return switch (function) {
            case ORDER -> Value.of(BigDecimal.valueOf(Integer.signum(Texts.BY_CODE_POINT.compare(text, second))));
            case STRING_LENGTH -> Value.of(BigDecimal.valueOf(text.codePointCount(0, text.length())));
            case NORMALIZE_SPACE -> of(Texts.normalizeSpace(text));
            // Saxon maps each character by itself, and so knows no final sigma.
            case LOWER_CASE ->
                of(recased(text.replace('Σ', 'σ'), NEW_CAPITALS, NEW_SMALLS).toLowerCase(Locale.ROOT));
            case UPPER_CASE -> of(recased(text, NEW_SMALLS, NEW_CAPITALS).toUpperCase(Locale.ROOT));
            case FOLD_CASE -> of(folded(text));
            case SUBSTRING -> substring(text, others);
            case CONCAT ->
                text.length() + second.length() > LONGEST_JOINED ? XPathFunction.undecided() : of(text + second);
            default ->
                second.length() > LONGEST_ARGUMENT
                        ? XPathFunction.undecided()
                        : of(search(function, text, second, others));
        };
    }

    /** Takes a separator that is plain text, and not empty. */
    static List<Value> tokens(Value whole, Value separator) {
        String text = whole.text(TextReading.STRING);
        String between = separator.text(TextReading.STRING);
        List<Value> tokens = new ArrayList<>();
        for (int start = 0; !text.isEmpty() && start <= text.length(); ) {
            int found = text.indexOf(between, start);
            int end = found < 0 ? text.length() : found;
            if (tokens.size() == MOST_TOKENS || between.length() > LONGEST_ARGUMENT) {
                return List.of(XPathFunction.undecided());
            }
            tokens.add(of(text.substring(start, end)));
            start = end + between.length();
        }
        return tokens;
    }

    private static int[] withVithkuqi(int first, int... others) {
        IntStream places = IntStream.rangeClosed(0, 37).filter(place -> place != 11 && place != 27 && place != 35);
        return IntStream.concat(IntStream.of(others), places.map(place -> first + place))
                .toArray();
    }

    private static String recased(String text, int[] from, int[] to) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= from[0]) {
                StringBuilder mapped = new StringBuilder(text.length());
                text.codePoints().forEach(c -> {
                    int place = Arrays.binarySearch(from, c);
                    mapped.appendCodePoint(place < 0 ? c : to[place]);
                });
                return mapped.toString();
            }
        }
        return text;
    }

    /** To Saxon's regular expressions, the old forms of Cyrillic letters are no variants of today's. */
    private static String folded(String text) {
        StringBuilder folded = new StringBuilder(text.length());
        text.codePoints().forEach(c -> folded.appendCodePoint(c >= 0x1C80 && c <= 0x1C88 ? c : Texts.caseless(c)));
        return folded.toString();
    }

    private static String search(XPathFunction function, String text, String sought, Value[] others) {
        if (function == XPathFunction.TRANSLATE) {
            return translate(text, sought, others[1].text(TextReading.STRING));
        }
        int at = text.indexOf(sought);
        if (at < 0) {
            return "";
        }
        return function == XPathFunction.SUBSTRING_BEFORE
                ? text.substring(0, at)
                : text.substring(at + sought.length());
    }

    private static String translate(String text, String from, String to) {
        int[] targets = to.codePoints().limit(from.length()).toArray();
        StringBuilder translated = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            int at = from.indexOf(c);
            int place = at < 0 ? -1 : from.codePointCount(0, at);
            if (place < targets.length) {
                translated.appendCodePoint(place < 0 ? c : targets[place]);
            }
            i += Character.charCount(c);
        }
        return translated.toString();
    }

    private static Value substring(String text, Value[] bounds) {
        double start = bounds[0].asDouble();
        double length = bounds.length > 1 ? bounds[1].asDouble() : 0;
        if (start != (int) start || length != (int) length) {
            return XPathFunction.undecided();
        }
        int characters = text.codePointCount(0, text.length());
        int from = (int) Math.max(0, start - 1);
        int to = (int) Math.min(characters, bounds.length > 1 ? start - 1 + length : characters);
        return of(from >= to ? "" : text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to)));
    }
}
