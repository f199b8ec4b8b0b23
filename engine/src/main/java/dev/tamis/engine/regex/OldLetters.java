package dev.tamis.engine.regex;

/**
 * The nine old forms of Cyrillic letters, U+1C80 to U+1C88. Each has a capital whose small letter is another, and RE2/J,
 * which changes a letter's case until it is back at the start, never returns from one. So where case is ignored, it is
 * shown the usual letter instead, in the expression and in the text.
 */
final class OldLetters {
    private static final int FIRST = 0x1C80;
    private static final int LAST = 0x1C88;

    private OldLetters() {}

    private static boolean includes(int c) {
        return c >= FIRST && c <= LAST;
    }

    /** Returns the usual form of an old letter, and any other character as it is. */
    static int usual(int c) {
        return includes(c) ? Character.toLowerCase(Character.toUpperCase(c)) : c;
    }

    /** Rewrites a literal or a class that ignores case. */
    static String replacedIn(Symbol symbol) {
        String text = symbol.text();
        if (!text.startsWith("[")) {
            int c = RegexSyntax.codePoint(text, 0);
            return includes(c) ? Character.toString(usual(c)) : text;
        }
        StringBuilder replaced = new StringBuilder();
        int copied = 0;
        for (RegexSyntax.Member member : symbol.members()) {
            if (member.low() >= 0 && Math.max(member.low(), FIRST) <= Math.min(member.high(), LAST)) {
                replaced.append(text, copied, member.start()).append(range(member.low(), FIRST - 1));
                for (int c = Math.max(member.low(), FIRST); c <= Math.min(member.high(), LAST); c++) {
                    replaced.append(range(usual(c), usual(c)));
                }
                replaced.append(range(LAST + 1, member.high()));
                copied = member.end();
            }
        }
        return replaced.append(text, copied, text.length()).toString();
    }

    /** Writes even one letter as a range, so that a hyphen after it cannot make another. */
    private static String range(int low, int high) {
        return low > high ? "" : RegexSyntax.escaped(low) + "-" + RegexSyntax.escaped(high);
    }
}
