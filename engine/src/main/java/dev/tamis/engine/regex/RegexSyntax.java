package dev.tamis.engine.regex;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The little of RE2's syntax that is needed to step over an expression without compiling it. */
final class RegexSyntax {
    private static final Pattern HEX = Pattern.compile("\\\\x(?:\\{0*(\\p{XDigit}{1,6})}|(\\p{XDigit}{2}))");

    private RegexSyntax() {}

    /** A member of a class, between two offsets: a range of code points, or a named class, whose bounds are -1. */
    record Member(int start, int end, int low, int high) {}

    /** Returns the offset after the character, escape, quotation or class that starts at the given one. */
    static int afterSymbol(String expression, int at) {
        return expression.charAt(at) == '['
                ? Math.min(afterClass(expression, at), expression.length())
                : afterCharacter(expression, at);
    }

    /** Returns the members of the class that starts at the offset. A {@code ]} that comes first is one of them. */
    static List<Member> members(String expression, int start) {
        List<Member> members = new ArrayList<>();
        int at = expression.startsWith("^", start + 1) ? start + 2 : start + 1;
        while (at < expression.length() && (members.isEmpty() || expression.charAt(at) != ']')) {
            Member member = member(expression, at);
            members.add(member);
            at = member.end();
        }
        return members;
    }

    /** Returns the code point that the character or escape at the offset stands for, or -1 if it is not just one. */
    static int codePoint(String expression, int at) {
        String symbol = expression.substring(at, afterCharacter(expression, at));
        if (symbol.charAt(0) != '\\' || symbol.length() == 1) {
            return symbol.codePointAt(0);
        }
        Matcher hex = HEX.matcher(symbol);
        if (hex.matches()) {
            return Integer.parseInt(hex.group(hex.start(1) < 0 ? 2 : 1), 16);
        }
        int c = symbol.codePointAt(1);
        if (isOctal(c)) {
            return Integer.parseInt(symbol.substring(1), 8);
        }
        int control = "afnrtv".indexOf(c);
        return control >= 0 ? "\007\f\n\r\t\013".charAt(control) : c < 0x80 && Character.isLetterOrDigit(c) ? -1 : c;
    }

    /** Returns the code point that a whole symbol other than the dot stands for, or -1 if it is a class. */
    static int literal(String symbol) {
        return symbol.startsWith("[") ? -1 : codePoint(symbol, 0);
    }

    /** Returns an escape that means the character, wherever it stands. */
    static String escaped(int codePoint) {
        return "\\x{" + Integer.toHexString(codePoint) + "}";
    }

    private static Member member(String expression, int at) {
        if (expression.startsWith("[:", at) && expression.indexOf(":]", at) >= 0) {
            return new Member(at, after(expression, ":]", at), -1, -1);
        }
        int low = codePoint(expression, at);
        int end = afterCharacter(expression, at);
        boolean range = low >= 0
                && expression.startsWith("-", end)
                && end + 1 < expression.length()
                && expression.charAt(end + 1) != ']';
        return range
                ? new Member(at, afterCharacter(expression, end + 1), low, codePoint(expression, end + 1))
                : new Member(at, end, low, low);
    }

    private static int afterCharacter(String expression, int at) {
        int end = expression.charAt(at) == '\\' && at + 1 < expression.length()
                ? afterEscape(expression, at)
                : at + Character.charCount(expression.codePointAt(at));
        return Math.min(end, expression.length());
    }

    private static int afterEscape(String expression, int at) {
        int kind = expression.codePointAt(at + 1);
        if (kind == 'Q') {
            return after(expression, "\\E", at + 2);
        } else if (kind == 'p' || kind == 'P' || kind == 'x') {
            return expression.startsWith("{", at + 2) ? after(expression, "}", at + 2) : at + (kind == 'x' ? 4 : 3);
        }
        int end = at + 1 + Character.charCount(kind);
        while (isOctal(kind) && end < Math.min(at + 4, expression.length()) && isOctal(expression.charAt(end))) {
            end++;
        }
        return end;
    }

    private static int afterClass(String expression, int start) {
        List<Member> members = members(expression, start);
        return members.isEmpty()
                ? expression.length()
                : members.get(members.size() - 1).end() + 1;
    }

    private static int after(String expression, String end, int from) {
        int at = expression.indexOf(end, from);
        return at < 0 ? expression.length() : at + end.length();
    }

    private static boolean isOctal(int c) {
        return c >= '0' && c <= '7';
    }
}
