package dev.tamis.engine.regex;

import dev.tamis.engine.regex.Regexp.Assertion;
import dev.tamis.engine.regex.Symbol.Kind;
import java.util.ArrayList;
import java.util.List;

/** Makes a tree of the symbols of an expression that is known to be well formed. */
final class RegexParser {
    private final List<Symbol> symbols;
    private int at;

    private RegexParser(List<Symbol> symbols) {
        this.symbols = symbols;
    }

    static Regexp parse(String expression) {
        List<Symbol> symbols = Symbol.of(expression);
        symbols.removeIf(symbol -> symbol.kind() == Kind.FLAGS);
        return new RegexParser(symbols).choice();
    }

    private Regexp choice() {
        List<Regexp> options = new ArrayList<>(List.of(sequence()));
        while (comes(Kind.BAR)) {
            at++;
            options.add(sequence());
        }
        return options.size() == 1 ? options.get(0) : new Regexp.Choice(options);
    }

    private Regexp sequence() {
        List<Regexp> parts = new ArrayList<>();
        while (at < symbols.size() && !comes(Kind.BAR) && !comes(Kind.CLOSE)) {
            Regexp part = primary();
            while (comes(Kind.REPEAT)) {
                Symbol repeat = symbols.get(at++);
                part = new Regexp.Repeat(part, repeat.least(), repeat.most());
            }
            parts.addAll(part instanceof Regexp.Sequence inner ? inner.parts() : List.of(part));
        }
        return parts.size() == 1 ? parts.get(0) : new Regexp.Sequence(parts);
    }

    private Regexp primary() {
        Symbol symbol = symbols.get(at++);
        if (symbol.kind() == Kind.OPEN) {
            Regexp group = choice();
            at++;
            return group;
        }
        return switch (symbol.text()) {
            case "^" -> symbol.multiline() ? Assertion.LINE_START : Assertion.TEXT_START;
            case "$" -> symbol.multiline() ? Assertion.LINE_END : Assertion.TEXT_END;
            case "\\A" -> Assertion.TEXT_START;
            case "\\z" -> Assertion.TEXT_END;
            case "\\b" -> Assertion.WORD_EDGE;
            case "\\B" -> Assertion.NO_WORD_EDGE;
            case "." -> new Regexp.One(symbol.dotAll() ? CharSet.ANY : CharSet.ANY_IN_LINE, false);
            default -> new Regexp.One(symbol.withUsualLetters(), symbol.caseless());
        };
    }

    private boolean comes(Kind kind) {
        return at < symbols.size() && symbols.get(at).kind() == kind;
    }
}
