package dev.tamis.engine.regex;

import dev.tamis.engine.regex.Symbol.Kind;
import java.util.List;

/** Writes an expression as RE2/J is given it. A malformed one stays malformed. */
final class Rewriting {
    /**
     * RE2/J shares the first letter of neighbouring alternatives even if only one ignores its case, and so misses
     * {@code apple} with {@code A\d|[Aa]pple}. It shares nothing past an empty group.
     */
    private static final String UNSHARED = "(?:)";

    private Rewriting() {}

    /** Returns the expression for a text as it is. */
    static String plain(List<Symbol> symbols) {
        boolean mixesCase = symbols.stream().anyMatch(symbol -> symbol.kind() == Kind.BAR)
                && symbols.stream().anyMatch(symbol -> symbol.kind() == Kind.CHARACTER && !symbol.caseless());
        StringBuilder plain = new StringBuilder();
        for (Symbol symbol : symbols) {
            plain.append(mixesCase && mayBecomeCaseless(symbol) ? UNSHARED : "").append(written(symbol));
        }
        return plain.toString();
    }

    /** Returns the expression for a {@link FramedText}. It must be well formed. */
    static String framed(List<Symbol> symbols) {
        StringBuilder framed = new StringBuilder("(?s)\\A(?:....)*?(?:");
        for (int i = 0; i < symbols.size(); i++) {
            Symbol symbol = symbols.get(i);
            if (symbol.kind() == Kind.CHARACTER) {
                String character = symbol.text().equals(".") && !symbol.dotAll() ? "[^\n]" : written(symbol);
                String frame = symbol.caseless()
                        ? ".." + character + "."
                        : "." + (mayBecomeCaseless(symbol) ? UNSHARED : "") + character + "..";
                framed.append(isRepeated(symbols, i) ? "(?:" + frame + ")" : frame);
            } else {
                framed.append(written(symbol)).append(symbol.text().contains("-") ? "(?s)" : "");
            }
        }
        return framed.append(')').toString();
    }

    /** Returns whether RE2/J may take it for one letter in either case, as it does {@code [Aa]}. */
    static boolean mayBecomeCaseless(Symbol symbol) {
        if (symbol.kind() != Kind.CHARACTER || symbol.caseless()) {
            return symbol.kind() == Kind.CHARACTER;
        }
        List<RegexSyntax.Member> members = symbol.members();
        return !members.isEmpty() && members.stream().allMatch(member -> member.high() - member.low() <= 1);
    }

    private static String written(Symbol symbol) {
        String text = symbol.text();
        if (symbol.kind() == Kind.OPEN) {
            // No group captures: each thread of a search would have room for all of them.
            return UNSHARED + (text.endsWith(":") ? text : "(?:");
        }
        return symbol.kind() == Kind.CHARACTER && symbol.caseless() ? OldLetters.replacedIn(symbol) : text;
    }

    private static boolean isRepeated(List<Symbol> symbols, int index) {
        int next = index + 1;
        while (next < symbols.size() && symbols.get(next).kind() == Kind.FLAGS) {
            next++;
        }
        return next < symbols.size() && symbols.get(next).kind() == Kind.REPEAT;
    }
}
