package dev.tamis.engine.property;

import dev.tamis.engine.oracle.Dice;
import dev.tamis.engine.oracle.Filter;
import dev.tamis.engine.oracle.Phrases;
import java.util.List;
import java.util.function.Supplier;

/** Patterns and phrases cut from a text, so that they fit it or nearly do. */
final class RandomPatterns {
    private final Dice dice;
    private final Supplier<String> texts;

    RandomPatterns(Dice dice, Supplier<String> texts) {
        this.dice = dice;
        this.texts = texts;
    }

    Filter.Like like(boolean ignoreCase) {
        String escape = dice.oneIn(4) ? dice.oneOf("!", "\\", "a") : "";
        List<String> characters = characters(ignoreCase ? dice.anyCase(texts.get()) : texts.get());
        int from = dice.oneIn(2) ? 0 : dice.between(0, characters.size());
        int to = dice.oneIn(2) ? characters.size() : dice.between(from, characters.size());
        StringBuilder pattern = new StringBuilder(from > 0 || dice.oneIn(8) ? "%" : "");
        for (String character : characters.subList(from, to)) {
            boolean special = ("%_" + escape).contains(character);
            pattern.append(
                    dice.oneIn(8) ? dice.oneOf("_", "_", "%", "%_", "%%") : special ? escape + character : character);
        }
        return new Filter.Like(pattern + (to < characters.size() || dice.oneIn(8) ? "%" : ""), escape, ignoreCase);
    }

    Filter.Contains phrase() {
        while (true) {
            String text = dice.oneIn(5) ? texts.get() + dice.oneOf(" ", "-") + texts.get() : texts.get();
            String phrase = dice.oneIn(4)
                    ? String.join("", slice(characters(text)))
                    : String.join(" ", slice(List.of(text.split(" "))));
            if (Phrases.isPhrase(phrase)) {
                return new Filter.Contains(dice.oneIn(2) ? dice.anyCase(phrase) : phrase);
            }
        }
    }

    Filter.Matches regex() {
        if (dice.oneIn(8)) {
            return new Filter.Matches("^(" + dice.joined(1, 4, "|", this::listed) + ")$");
        }
        return new Filter.Matches(
                (dice.oneIn(5) ? dice.oneOf("(?i)", "(?i)", "(?s)", "(?m)", "(?is)", "(?U)") : "") + alternatives(2));
    }

    /** Mostly a whole text, which the index takes for an equality. */
    private String listed() {
        return dice.oneIn(6)
                ? sequence(0)
                : String.join(
                        "",
                        characters(texts.get()).stream()
                                .map(each -> literal(each))
                                .toList());
    }

    private String alternatives(int depth) {
        return dice.joined(1, dice.oneIn(3) ? 3 : 1, "|", () -> sequence(depth));
    }

    private String sequence(int depth) {
        StringBuilder regex = new StringBuilder(dice.oneIn(6) ? dice.oneOf("^", "^", "\\A", "\\b") : "");
        List<String> characters = slice(characters(dice.oneIn(6) ? dice.anyCase(texts.get()) : texts.get()));
        for (String character : characters.subList(0, Math.min(characters.size(), 7))) {
            regex.append(dice.oneIn(3) ? variation(character, depth) : literal(character));
        }
        return regex + (dice.oneIn(6) ? dice.oneOf("$", "$", "\\z", "\\b") : "");
    }

    /** Something that the character fits, though a careless reading of the regex would require other text. */
    private String variation(String character, int depth) {
        String literal = literal(character);
        return switch (dice.below(depth > 0 ? 13 : 10)) {
            case 0 -> dice.oneOf(".", "\\w", "\\S", "\\pL", "\\p{Ll}", "[[:alpha:]]", "\\d", ".*");
            case 1, 2 -> literal + repeat();
            case 3 -> literal + "q" + dice.oneOf("?", "*", "{0}", "{0,2}", "??");
            case 4 ->
                dice.oneOf(
                        "[q" + literal + "]",
                        "[^q]",
                        "[]" + literal + "]",
                        "[|(" + literal + "]",
                        "[[:digit:]" + literal + "]");
            case 5 ->
                (character.codePointAt(0) < 128 ? dice.oneOf("\\x%02x", "\\%03o") : "\\x{%x}")
                        .formatted(character.codePointAt(0));
            case 6 -> "\\Q" + character + dice.oneOf("\\E", "q\\E?");
            case 7 -> "(?i:" + literal(dice.anyCase(character)) + ")";
            case 8 -> literal + dice.oneOf("(?i)", "(?-i)");
            case 9 -> "(" + literal + "|)";
            case 10 -> "(" + literal + "|" + alternatives(depth - 1) + ")";
            case 11 -> literal + "(?:" + alternatives(depth - 1) + ")" + dice.oneOf("?", "*", "{0,1}");
            default -> "(?:" + literal + ")" + repeat();
        };
    }

    private String repeat() {
        return dice.oneOf("?", "*", "+", "+?", "{1}", "{2}", "{1,}", "{0,2}", "{1,3}");
    }

    private static String literal(String character) {
        return "\\.+*?()|[]{}^$-".contains(character) ? "\\" + character : character;
    }

    private List<String> slice(List<String> parts) {
        if (parts.isEmpty()) {
            return parts;
        }
        int from = dice.oneIn(2) ? 0 : dice.below(parts.size());
        return parts.subList(from, dice.oneIn(2) ? parts.size() : dice.between(from + 1, parts.size()));
    }

    private static List<String> characters(String text) {
        return text.codePoints().mapToObj(Character::toString).toList();
    }
}
