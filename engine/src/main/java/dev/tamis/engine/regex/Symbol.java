package dev.tamis.engine.regex;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One symbol of an expression, with the flags {@code i}, {@code m} and {@code s} as they stand there. */
record Symbol(Kind kind, String text, boolean caseless, boolean multiline, boolean dotAll) {
    static final int MAX_REPEAT = 1_000;

    private static final Pattern OPENING = Pattern.compile("\\((?:\\?P?<\\w+>|\\?([imsU]*)(?:-([imsU]+))?[:)])?");
    private static final Pattern REPEAT = Pattern.compile("(?:[*+?]|\\{(?:0|[1-9]\\d*+)(?:,(?:0|[1-9]\\d*+)?)?})\\??");

    enum Kind {
        /** Matches one character: a literal, a class or the dot. */
        CHARACTER,
        /** Matches a place: {@code ^ $ \A \z \b \B}. */
        ASSERTION,
        OPEN,
        CLOSE,
        BAR,
        REPEAT,
        /** Matches nothing and is skipped by a repeat: {@code (?i)}, or an empty quotation. */
        FLAGS
    }

    /** Cuts the expression as RE2/J does, up to its first mistake. Symbols after that are arbitrary. */
    static List<Symbol> of(String expression) {
        List<Symbol> symbols = new ArrayList<>();
        Deque<Symbol> outside = new ArrayDeque<>();
        Matcher opening = OPENING.matcher(expression);
        Matcher repeat = REPEAT.matcher(expression);
        Symbol last = new Symbol(Kind.FLAGS, "", false, false, false);
        for (int at = 0; at < expression.length(); at += last.text.length()) {
            char c = expression.charAt(at);
            if (c == '(' && opening.region(at, expression.length()).lookingAt()) {
                Kind kind = opening.group().endsWith(")") ? Kind.FLAGS : Kind.OPEN;
                if (kind == Kind.OPEN) {
                    outside.push(last);
                }
                last = new Symbol(
                        kind,
                        opening.group(),
                        flag(opening, "i", last.caseless),
                        flag(opening, "m", last.multiline),
                        flag(opening, "s", last.dotAll));
            } else if (c == ')') {
                last = (outside.isEmpty() ? last : outside.pop()).then(Kind.CLOSE, ")");
            } else if ("*+?{".indexOf(c) >= 0
                    && repeat.region(at, expression.length()).lookingAt()) {
                last = last.then(Kind.REPEAT, repeat.group());
            } else {
                String text = expression.substring(at, RegexSyntax.afterSymbol(expression, at));
                last = last.then(kindOf(text), text);
            }
            last.addTo(symbols);
        }
        return symbols;
    }

    /** Returns the fewest copies that a repeat takes. */
    int least() {
        return text.startsWith("{") ? count(bounds()[0]) : text.startsWith("+") ? 1 : 0;
    }

    int most() {
        if (!text.startsWith("{")) {
            return text.startsWith("?") ? 1 : Regexp.Repeat.UNBOUNDED;
        }
        String[] bounds = bounds();
        return bounds[bounds.length - 1].isEmpty() ? Regexp.Repeat.UNBOUNDED : count(bounds[bounds.length - 1]);
    }

    /** Returns the text, with the {@linkplain OldLetters old letters} that RE2/J cannot fold replaced. */
    String withUsualLetters() {
        return kind == Kind.CHARACTER && caseless ? OldLetters.replacedIn(this) : text;
    }

    /** Returns a text that is well formed just where this is, and that costs RE2/J little to compile. */
    String abridged() {
        if (kind == Kind.REPEAT && text.startsWith("{")) {
            boolean valid = least() <= Math.min(most(), MAX_REPEAT) && (most() <= MAX_REPEAT || text.contains(",}"));
            return valid ? "{1}" + text.substring(text.indexOf('}') + 1) : text;
        }
        // No group captures, so their names may repeat.
        return kind == Kind.OPEN && !text.endsWith(":") ? "(?:" : withUsualLetters();
    }

    /** Returns the members of a class in brackets, and otherwise none. */
    List<RegexSyntax.Member> members() {
        return text.startsWith("[") ? RegexSyntax.members(text, 0) : List.of();
    }

    private String[] bounds() {
        return text.substring(1, text.indexOf('}')).split(",", -1);
    }

    private static int count(String digits) {
        return digits.length() > 4 ? MAX_REPEAT + 1 : Math.min(MAX_REPEAT + 1, Integer.parseInt(digits));
    }

    private Symbol then(Kind next, String written) {
        return new Symbol(next, written, caseless, multiline, dotAll);
    }

    private void addTo(List<Symbol> symbols) {
        if (!text.startsWith("\\Q")) {
            symbols.add(this);
            return;
        }
        // An empty quotation keeps what is quoted from joining the symbol before it, as in x{\Q1\E}.
        symbols.add(then(Kind.FLAGS, "\\Q\\E"));
        text.substring(2, text.endsWith("\\E") ? text.length() - 2 : text.length())
                .codePoints()
                .mapToObj(c -> Character.isLetter(c) ? Character.toString(c) : RegexSyntax.escaped(c))
                .forEach(literal -> symbols.add(then(Kind.CHARACTER, literal)));
    }

    private static Kind kindOf(String text) {
        return switch (text) {
            case "|" -> Kind.BAR;
            case "^", "$", "\\A", "\\z", "\\b", "\\B" -> Kind.ASSERTION;
            default -> Kind.CHARACTER;
        };
    }

    private static boolean flag(Matcher opening, String flag, boolean before) {
        String on = opening.group(1);
        String off = opening.group(2);
        return (before || (on != null && on.contains(flag))) && (off == null || !off.contains(flag));
    }
}
