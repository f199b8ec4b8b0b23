package dev.tamis.engine.language.filter;

import dev.tamis.engine.language.InvalidCondition;
import dev.tamis.engine.language.Language;
import dev.tamis.engine.language.Standing;

/** Cuts a filter into tokens, and stands on one of them. */
final class Lexer {
    private final String source;
    private final Standing standing;
    private Token token = Token.END;
    private int start;
    private int end;

    Lexer(String source, Standing standing) {
        this.source = source;
        this.standing = standing;
        advance();
    }

    Token token() {
        return token;
    }

    /** Returns the offset of the token. */
    int position() {
        return start;
    }

    /** Returns the token's text, with quotes taken off and doubled ones undone. */
    String text() {
        if (token != Token.TEXT && token != Token.QUOTED_NAME) {
            return source.substring(start, end);
        }
        String text = source.substring(start + 1, end - 1);
        char quote = source.charAt(start);
        return text.indexOf(quote) < 0 ? text : text.replace("" + quote + quote, "" + quote);
    }

    /** Returns whether the token is spelled just so. */
    boolean is(String spelling) {
        return spelling.length() == end - start && source.startsWith(spelling, start);
    }

    /** Returns a hash of the token's spelling. */
    int hash() {
        int hash = 0;
        for (int at = start; at < end; at++) {
            hash = 31 * hash + source.charAt(at);
        }
        return hash;
    }

    /** Returns whether the token is that unreserved word, given in upper case. */
    boolean isWord(String word) {
        return token == Token.NAME && Token.spells(word, source, start, end);
    }

    /** Returns the first character after the token that is not blank, or 0. */
    char peek() {
        int next = afterBlanks(end);
        return next < source.length() ? source.charAt(next) : 0;
    }

    /** Returns whether the token is the function {@code header}, as in {@code header('a')}, and not a field. */
    boolean isHeaderCall() {
        if (!isWord("HEADER") || peek() != '(') {
            return false;
        }
        int argument = afterBlanks(afterBlanks(end) + 1);
        return source.startsWith("'", argument) || source.startsWith("\"", argument);
    }

    boolean isPreviousCall() {
        return isWord("PREVIOUS") && peek() == '(';
    }

    boolean isJsonCall() {
        return isWord("JSON") && peek() == '(';
    }

    /** Returns whether a variable starts here, perhaps within {@code json(}. */
    boolean isVariable() {
        if (!isJsonCall()) {
            return token == Token.DOLLAR;
        }
        Lexer ahead = new Lexer(source, standing);
        ahead.end = end;
        do {
            ahead.advance();
            ahead.advance();
        } while (ahead.isJsonCall());
        return ahead.token == Token.DOLLAR;
    }

    /** Returns whether a bracket, a dot or a subscript follows the brackets that come after the token. */
    boolean goesOnAfterBrackets() {
        Lexer ahead = new Lexer(source, standing);
        ahead.end = end;
        int open = 0;
        do {
            ahead.advance();
            open += ahead.token == Token.OPEN ? 1 : ahead.token == Token.CLOSE ? -1 : 0;
        } while (open > 0 && ahead.token != Token.END);
        return "(.[".indexOf(ahead.peek()) >= 0;
    }

    boolean accept(Token expected) {
        boolean found = token == expected;
        if (found) {
            advance();
        }
        return found;
    }

    boolean acceptWord(String word) {
        return isWord(word) && accept(Token.NAME);
    }

    void expect(Token expected, String description) {
        if (!accept(expected)) {
            throw expected(description);
        }
    }

    /** Takes a token of that kind, and returns its text. */
    String take(Token expected, String description) {
        String text = text();
        expect(expected, description);
        return text;
    }

    InvalidCondition expected(String description) {
        String found = source.substring(start, Math.min(end, start + 30));
        return error(
                start,
                "expected " + description + ", but "
                        + (token == Token.END
                                ? "the filter ends"
                                : "found " + (token == Token.TEXT ? found : "'" + found + "'")));
    }

    InvalidCondition error(int position, String reason) {
        return new InvalidCondition(Language.FILTER, source, position, reason);
    }

    /** Refuses what has a meaning but is surely a slip, unless the filter is stored already and so must load. */
    void refuseIfNew(int position, String reason) {
        if (standing == Standing.NEW) {
            throw error(position, reason);
        }
    }

    Standing standing() {
        return standing;
    }

    void advance() {
        start = afterBlanks(end);
        end = start;
        if (start == source.length()) {
            token = Token.END;
            return;
        }
        int c = source.codePointAt(start);
        if (Character.isLetter(c) || c == '_') {
            token = word();
        } else if (isDigit(start) || (c == '.' && isDigit(start + 1) && !endsPath())) {
            token = number();
        } else {
            end++;
            token = symbol(c);
        }
    }

    private boolean endsPath() {
        return token == Token.NAME || token == Token.QUOTED_NAME || token == Token.CLOSE_INDEX;
    }

    private Token symbol(int c) {
        return switch (c) {
            case '\'', '"' -> quoted(Token.TEXT, "text");
            case '`' -> quoted(Token.QUOTED_NAME, "name");
            case '(' -> Token.OPEN;
            case ')' -> Token.CLOSE;
            case '[' -> Token.OPEN_INDEX;
            case ']' -> Token.CLOSE_INDEX;
            case ',' -> Token.COMMA;
            case '.' -> Token.DOT;
            case '@' -> Token.AT;
            case '$' -> Token.DOLLAR;
            case '+' -> Token.PLUS;
            case '-' -> Token.MINUS;
            case '*' -> Token.TIMES;
            case '/' -> Token.DIVIDED;
            case '%' -> Token.PERCENT;
            case '=' -> equality();
            case '<' -> skip('=') ? Token.AT_MOST : skip('>') ? Token.UNEQUAL : Token.LESS;
            case '>' -> skip('=') ? Token.AT_LEAST : Token.GREATER;
            default -> {
                if (c == '!' && skip('=')) {
                    yield Token.UNEQUAL;
                }
                throw error(start, "unexpected '" + Character.toString(c) + "'" + hint(c));
            }
        };
    }

    private static String hint(int c) {
        return switch (c) {
            case '&' -> "; did you mean AND?";
            case '|' -> "; did you mean OR?";
            case '!' -> "; did you mean NOT?";
            case ':' -> "; XML names take no prefix here, and a JSON key with a colon goes in backticks";
            case '\u2018', '\u2019', '\u201C', '\u201D' -> "; text goes in straight quotes";
            default -> "";
        };
    }

    private Token equality() {
        if (skip('>') || skip('<')) {
            throw error(start, "unknown operator; did you mean '" + source.charAt(end - 1) + "='?");
        }
        skip('=');
        return Token.EQUAL;
    }

    private Token quoted(Token kind, String noun) {
        char quote = source.charAt(start);
        do {
            end = source.indexOf(quote, end) + 1;
            if (end == 0) {
                throw error(start, "the " + noun + " that starts here has no closing " + quote);
            }
        } while (skip(quote));
        return kind;
    }

    private Token word() {
        int at = end;
        while (at < source.length() && isAsciiLetter(source.charAt(at))) {
            at++;
        }
        end = at;
        while (end < source.length() && source.charAt(end) != ' ' && continuesName(source.codePointAt(end))) {
            end += Character.charCount(source.codePointAt(end));
        }
        return Token.ofWord(source, start, end);
    }

    private static boolean isAsciiLetter(char c) {
        return (char) ((c | 0x20) - 'a') < 26;
    }

    private boolean continuesName(int c) {
        if (c == '-') {
            return end + 1 < source.length() && Character.isLetter(source.codePointAt(end + 1));
        }
        return Character.isLetterOrDigit(c)
                || c == '_'
                || Character.getType(c) == Character.NON_SPACING_MARK
                || Character.getType(c) == Character.COMBINING_SPACING_MARK;
    }

    private Token number() {
        skipDigits();
        if (skip('.')) {
            skipDigits();
        }
        int mantissaEnd = end;
        if (skip('e') || skip('E')) {
            int digits = skip('-') || skip('+') ? end : mantissaEnd + 1;
            skipDigits();
            end = end > digits ? end : mantissaEnd;
        }
        if (end < source.length() && (Character.isLetter(source.charAt(end)) || source.charAt(end) == '_')) {
            throw error(
                    start, "malformed number; text goes in quotes, and a name that starts with a digit in backticks");
        }
        return Token.NUMBER;
    }

    private void skipDigits() {
        while (isDigit(end)) {
            end++;
        }
    }

    private boolean skip(char c) {
        boolean found = end < source.length() && source.charAt(end) == c;
        end += found ? 1 : 0;
        return found;
    }

    private boolean isDigit(int at) {
        return at < source.length() && source.charAt(at) >= '0' && source.charAt(at) <= '9';
    }

    /** A no-break space counts too: filters get pasted from web pages. */
    private int afterBlanks(int from) {
        int at = from;
        while (at < source.length() && isBlank(source.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(char c) {
        return c == ' ' || ((c < ' ' || c >= 0x80) && (Character.isWhitespace(c) || Character.isSpaceChar(c)));
    }
}
