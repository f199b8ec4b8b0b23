package dev.tamis.engine.prefilter;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest.Place;
import dev.tamis.engine.condition.ValueTest.Regex;
import dev.tamis.engine.condition.ValueTest.Substring;
import dev.tamis.engine.regex.RegexSyntax;
import dev.tamis.engine.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the literal text that every match of a well-formed RE2 expression holds: {@code ^ab+c(de|fg)?h} starts with
 * {@code ab} and holds {@code c} and {@code h}. Whatever it does not understand ends a literal and implies nothing.
 */
final class RegexLiterals {
    private static final Pattern REPEAT = Pattern.compile("(?:[*+?]|\\{\\d+(?:,\\d*)?})");
    private static final Pattern GROUP_OPENING = Pattern.compile("\\((?:\\?P?<\\w+>|\\?[imsU-]*:?)?");
    private static final Pattern CASE_FLAG = Pattern.compile("\\(\\?[msU-]*i");
    private static final Pattern LINES_FLAG = Pattern.compile("\\(\\?[isU-]*m");

    private final String expression;
    private final Function<Substring, Prefilter> atoms;
    private final boolean caseless;
    private final boolean anchorsAreEnds;
    private final TextReading reading;
    private int at;

    private RegexLiterals(String expression, TextReading plain, Function<Substring, Prefilter> atoms) {
        this.expression = expression;
        this.atoms = atoms;
        // Flags are taken to hold throughout: where one does not, the result is merely weaker.
        caseless = CASE_FLAG.matcher(expression).find();
        anchorsAreEnds = !LINES_FLAG.matcher(expression).find();
        reading = caseless ? TextReading.CASELESS : plain;
    }

    static Prefilter of(Regex regex, Function<Substring, Prefilter> atoms) {
        String expression = regex.pattern().source();
        RegexLiterals literals = new RegexLiterals(expression, regex.reading(), atoms);
        boolean unclear = expression.contains("\\Q") || (literals.caseless && regex.reading() != TextReading.TEXT);
        return unclear ? Prefilter.TRUE : literals.alternatives();
    }

    private Prefilter alternatives() {
        List<Prefilter> options = new ArrayList<>(List.of(sequence()));
        while (expression.startsWith("|", at)) {
            at++;
            options.add(sequence());
        }
        return Prefilter.any(options);
    }

    private Prefilter sequence() {
        List<Prefilter> parts = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        Place place = Place.ANYWHERE;
        while (at < expression.length() && expression.charAt(at) != '|' && expression.charAt(at) != ')') {
            int start = at;
            Prefilter group = expression.charAt(at) == '(' ? group() : null;
            at = group == null ? RegexSyntax.afterSymbol(expression, at) : at;
            String symbol = group == null ? expression.substring(start, at) : "(";
            String repeats = repeats();
            boolean required = !repeats.contains("*") && !repeats.contains("?") && !repeats.contains("{0");
            String text = required ? textOf(symbol) : "";
            literal.append(text);
            if (text.isEmpty() || !repeats.isEmpty()) {
                boolean anchor = anchorsAreEnds && repeats.isEmpty();
                place = anchor && symbol.equals("$") && place == Place.ANYWHERE ? Place.END : place;
                parts.add(atoms.apply(new Substring(reading, place, literal.toString())));
                parts.add(group != null && required ? group : Prefilter.TRUE);
                literal.setLength(0);
                place = anchor && symbol.equals("^") ? Place.START : Place.ANYWHERE;
            }
        }
        parts.add(atoms.apply(new Substring(reading, place, literal.toString())));
        return Prefilter.all(parts);
    }

    private Prefilter group() {
        at += peek(GROUP_OPENING).length();
        Prefilter within = alternatives();
        at++;
        return within;
    }

    /** Takes the repeats that follow a symbol. RE2 lets them skip a bare flag group, so {@code a(?i)*} repeats the a. */
    private String repeats() {
        StringBuilder repeats = new StringBuilder();
        while (true) {
            String opening = peek(GROUP_OPENING);
            if (opening.startsWith("(?")
                    && opening.matches(".*[?imsU-]")
                    && expression.startsWith(")", at + opening.length())) {
                at += opening.length() + 1;
                continue;
            }
            String repeat = peek(REPEAT);
            if (repeat.isEmpty()) {
                return repeats.toString();
            }
            repeats.append(repeat);
            at += repeat.length();
        }
    }

    /** Returns the text that a symbol matches, or nothing if it is no plain character. */
    private String textOf(String symbol) {
        int c = symbol.codePointBefore(symbol.length());
        boolean plain = symbol.charAt(0) == '\\'
                ? symbol.length() == 2 && c < 0x80 && !Character.isLetterOrDigit(c)
                : "([.^$".indexOf(symbol.charAt(0)) < 0;
        // Beyond ASCII, RE2 folds case by tables of its own.
        return !plain || (caseless && c >= 0x80) ? "" : Character.toString(caseless ? Texts.caseless(c) : c);
    }

    private String peek(Pattern pattern) {
        Matcher matcher = pattern.matcher(expression).region(at, expression.length());
        return matcher.lookingAt() ? matcher.group() : "";
    }
}
