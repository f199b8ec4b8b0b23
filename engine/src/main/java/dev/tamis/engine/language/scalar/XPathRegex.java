package dev.tamis.engine.language.scalar;

import static dev.tamis.engine.language.BeyondSubset.require;

import dev.tamis.engine.condition.TextReading;
import dev.tamis.engine.condition.ValueTest;
import dev.tamis.engine.language.BeyondSubset;
import dev.tamis.engine.regex.RegularExpression;
import dev.tamis.engine.value.Texts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression of XPath, in RE2's syntax.
 *
 * <p>What {@code \d} and {@code \w} hold beyond the Latin letters depends on the version of Unicode. So there are two
 * translations: a text that matches the first certainly matches, and one that misses the second certainly does not.
 *
 * @param text what the expression seeks if it is plain text, and otherwise null
 */
record XPathRegex(@Nullable String text, String narrow, String wide) {
    /** With its repeats spelled out. RE2 takes no more. */
    private static final int MAX_SYMBOLS = 1_000;

    private static final String SPECIAL = "\\|.-^?*+{}()[]$";
    private static final String BLANKS = "\\t\\n\\r ";
    private static final String OTHER_DIGITS = "\\x{660}-\\x{10FFFF}";
    private static final String OTHER_LETTERS = "\\x80-\\xBF\\x{250}-\\x{10FFFF}";
    private static final Pattern REPEAT = Pattern.compile("(?:[*+?]|\\{(0|[1-9]\\d{0,2})(?:,([1-9]\\d{0,2})?)?})\\??");

    /** Returns null if the expression is malformed or unusual. With the flag i, it is for a text whose case is folded. */
    static @Nullable XPathRegex read(String pattern, String flags) {
        if (pattern.length() > MAX_SYMBOLS) {
            return null;
        }
        try {
            if (flags.contains("q") || pattern.chars().noneMatch(c -> c != '-' && SPECIAL.indexOf(c) >= 0)) {
                StringBuilder text = new StringBuilder();
                pattern.codePoints().forEach(c -> text.appendCodePoint(flags.contains("i") ? fold(c) : c));
                return new XPathRegex(text.toString(), "", "");
            }
            return new XPathRegex(
                    null,
                    new Translation(pattern, flags, false).whole(),
                    new Translation(pattern, flags, true).whole());
        } catch (BeyondSubset e) {
            return null;
        }
    }

    ValueTest certain() {
        if (text == null) {
            return test(narrow);
        }
        return text.isEmpty()
                ? ValueTest.Holds.VALUE
                : new ValueTest.Substring(TextReading.STRING, ValueTest.Place.ANYWHERE, text);
    }

    /** Returns null if nothing is in doubt. */
    @Nullable
    ValueTest doubtful() {
        return wide.equals(narrow) ? null : test(wide);
    }

    private static ValueTest test(String source) {
        return new ValueTest.Regex(TextReading.STRING, RegularExpression.compileStored(source));
    }

    /** Saxon's table of variants is its own. It agrees with this folding on these letters, and on what has no case. */
    private static int fold(int c) {
        boolean agrees = (c < 0x180 && c != 0xDF && c != 0x130 && c != 0x131)
                || (c >= 0x386 && c <= 0x3CE && c != 0x390 && c != 0x3B0)
                || (c >= 0x400 && c < 0x460)
                || Character.getType(c) == Character.OTHER_LETTER
                || (c >= 0x2000 && c < 0x2100);
        if (!agrees) {
            throw new BeyondSubset();
        }
        return Texts.caseless(c);
    }

    /** One pass of recursive descent. Its methods return how many symbols they took, with repeats spelled out. */
    private static final class Translation {
        private static final int MAX_NESTING = 20;

        private final String pattern;
        private final boolean folds;
        private final boolean dotTakesAll;
        private final boolean wide;
        private final StringBuilder out = new StringBuilder();
        private int at;

        Translation(String pattern, String flags, boolean wide) {
            this.pattern = pattern;
            this.folds = flags.contains("i");
            this.dotTakesAll = flags.contains("s");
            this.wide = wide;
        }

        String whole() {
            alternatives(0);
            require(at == pattern.length());
            return out.toString();
        }

        private int alternatives(int nesting) {
            require(nesting < MAX_NESTING);
            int symbols = 0;
            while (at < pattern.length() && pattern.charAt(at) != ')') {
                if ("|^$".indexOf(pattern.charAt(at)) >= 0) {
                    out.append(pattern.charAt(at++));
                } else {
                    symbols += Math.max(1, atom(nesting)) * repeats();
                }
                require(symbols <= MAX_SYMBOLS);
            }
            return symbols;
        }

        private int atom(int nesting) {
            if (take("(?:") || take("(")) {
                out.append("(?:");
                int symbols = alternatives(nesting + 1);
                require(take(")"));
                out.append(')');
                return symbols;
            } else if (take("[")) {
                characterClass();
            } else if (take(".")) {
                out.append(dotTakesAll ? "[\\x00-\\x{10FFFF}]" : "[^\\n\\r]");
            } else {
                String escape = escapeOfClass(wide);
                out.append(escape == null ? spelled(folded(character("?*+{}]"))) : "[" + escape + "]");
            }
            return 1;
        }

        private int repeats() {
            Matcher repeat = REPEAT.matcher(pattern).region(at, pattern.length());
            if (!repeat.lookingAt()) {
                return 1;
            }
            at = repeat.end();
            out.append(repeat.group());
            int least = repeat.group(1) == null ? 1 : Integer.parseInt(repeat.group(1));
            int most = repeat.group(2) == null ? least : Integer.parseInt(repeat.group(2));
            require(least <= most);
            return Math.max(1, most);
        }

        private void characterClass() {
            boolean negated = take("^");
            out.append(negated ? "[^" : "[");
            int start = at;
            do {
                String escape = escapeOfClass(wide != negated);
                if (escape != null) {
                    out.append(escape);
                } else if (pattern.startsWith("-]", at) || (at == start && pattern.startsWith("-", at))) {
                    out.append(spelled(pattern.charAt(at++)));
                } else {
                    range();
                }
            } while (!take("]"));
            out.append(']');
        }

        private void range() {
            int low = character("[]-");
            int high = !pattern.startsWith("-]", at) && take("-") ? character("[]-") : low;
            boolean foldsAsOne = high < 'A' || (low >= 'A' && high <= 'Z') || (low >= 'a' && high <= 'z');
            require(low == high || (low < high && (!folds || foldsAsOne)));
            out.append(spelled(folded(low))).append(low == high ? "" : "-" + spelled(folded(high)));
        }

        /** Takes an escape that stands for many characters if one is next, and returns them as ranges. */
        private @Nullable String escapeOfClass(boolean withDoubtful) {
            String ranges =
                    switch (pattern.startsWith("\\", at) && at + 1 < pattern.length() ? pattern.charAt(at + 1) : 0) {
                        case 's' -> BLANKS;
                        case 'S' -> "\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F!-\\x{10FFFF}";
                        case 'd' -> "0-9" + (withDoubtful ? OTHER_DIGITS : "");
                        case 'D' -> "\\x00-/:-\\x{65F}" + (withDoubtful ? OTHER_DIGITS : "");
                        case 'w' -> "0-9A-Za-z$+<=>^`|~\\xC0-\\x{24F}" + (withDoubtful ? OTHER_LETTERS : "");
                        case 'W' -> "\\x00-#%-*,-/:;?@\\x5B-\\x5D_{}\\x7F" + (withDoubtful ? OTHER_LETTERS : "");
                        default -> null;
                    };
            at += ranges == null ? 0 : 2;
            return ranges;
        }

        private int character(String barred) {
            boolean escaped = take("\\");
            require(at < pattern.length());
            int c = pattern.codePointAt(at);
            at += Character.charCount(c);
            int control = escaped ? "tnr".indexOf(c) : -1;
            require(escaped ? control >= 0 || SPECIAL.indexOf(c) >= 0 : barred.indexOf(c) < 0);
            return control >= 0 ? "\t\n\r".charAt(control) : c;
        }

        private int folded(int c) {
            return folds ? fold(c) : c;
        }

        private static String spelled(int c) {
            return c < 0x80 && !Character.isLetterOrDigit(c) ? "\\" + (char) c : Character.toString(c);
        }

        private boolean take(String token) {
            boolean there = pattern.startsWith(token, at);
            at += there ? token.length() : 0;
            return there;
        }
    }
}
